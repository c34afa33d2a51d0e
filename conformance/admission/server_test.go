package admission

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/kdiff/kdiff/analyze/conformance/internal/cluster"
)

type server struct {
	kubernetes.Interface
	ctx context.Context
}

func start(t *testing.T, controllers string, flags ...string) server {
	c := cluster.New(t, flags...)
	if controllers != "" {
		check(c.Run(c.Command("kube-controller-manager", "--leader-elect=false", "--secure-port=0", "--kubeconfig="+c.Kubeconfig,
			"--kube-api-qps=2000", "--kube-api-burst=2000", "--controllers="+controllers)))
	}
	return server{kubernetes.NewForConfigOrDie(c.Config), t.Context()}
}

// collection addresses the objects of o's kind and namespace.
func collection(request *rest.Request, o object) *rest.Request {
	resource, _ := meta.UnsafeGuessKindToResource(o.GroupVersionKind())
	root := "/apis"
	if resource.Group == "" {
		root = "/api"
	}
	return request.AbsPath(root, o.GetAPIVersion()).NamespaceIfScoped(o.GetNamespace(), o.GetNamespace() != "").
		Resource(resource.Resource).SetHeader("Accept", "application/json").MaxRetries(0)
}

func (s server) creation(o object) *rest.Request {
	return collection(s.Discovery().RESTClient().Post(), o).SetHeader("Content-Type", "application/json").Body(must(o.MarshalJSON()))
}

func (s server) dryRun(request *rest.Request) rest.Result {
	return request.Param("dryRun", metav1.DryRunAll).Do(s.ctx)
}

func objectIn(result rest.Result) object {
	o := &unstructured.Unstructured{}
	check(o.UnmarshalJSON(must(result.Raw())))
	return o
}

func (s server) create(objects state) {
	for _, o := range objects {
		if err := s.creation(o).Do(s.ctx).Error(); err != nil {
			panic(fmt.Sprint(idOf(o), ": ", err))
		}
	}
}

// deleteBatch removes cluster-wide objects that would slow every later request.
func (s server) deleteBatch(apiVersion string, kinds ...string) {
	for _, kind := range kinds {
		like := parse(document(apiVersion, kind, ""))[0]
		check(collection(s.Discovery().RESTClient().Delete(), like).Param("labelSelector", batchLabel).Do(s.ctx).Error())
	}
}

// markerOf names the objects that are written after a batch, to tell when the server's caches have caught up with it.
func markerOf(batch []*change) string { return fmt.Sprint("marker-", batch[0].number) }

const batchLabel = "example.com/batch"

func inBatch(objects state) state {
	for _, o := range objects {
		check(unstructured.SetNestedField(o.Object, "true", "metadata", "labels", batchLabel))
	}
	return objects
}

var (
	rollingKinds  = []string{"Deployment", "StatefulSet", "DaemonSet"}
	workloadKinds = append([]string{"ReplicaSet", "Job", "CronJob", "Pod"}, rollingKinds...)
)

// podsOf returns a workload's pod template, and how many pods it runs. A DaemonSet is taken to have one node.
func podsOf(w object) (template map[string]any, count int) {
	spec := w.Object["spec"].(map[string]any)
	switch w.GetKind() {
	case "Pod":
		metadata := w.Object["metadata"].(map[string]any)
		return map[string]any{"metadata": map[string]any{"labels": metadata["labels"], "annotations": metadata["annotations"]}, "spec": spec}, 1
	case "CronJob":
		spec = spec["jobTemplate"].(map[string]any)["spec"].(map[string]any)
	}
	count = 1
	for _, field := range []string{"replicas", "parallelism"} {
		if number, has := spec[field].(int64); has {
			count = int(number)
		}
	}
	return spec["template"].(map[string]any), count
}

// podOf returns a pod that a workload's controller would create.
func podOf(w object, ordinal int) object {
	template, _ := podsOf(w)
	pod := (&unstructured.Unstructured{Object: template}).DeepCopy()
	pod.SetAPIVersion("v1")
	pod.SetKind("Pod")
	pod.SetNamespace(w.GetNamespace())
	pod.SetName(fmt.Sprint(w.GetName(), "-", strings.ToLower(w.GetKind()), "-", ordinal))
	return pod
}

// each works on a few items at a time, which keeps the server busy.
func each[T any](items []T, work func(T)) {
	var group sync.WaitGroup
	slots := make(chan struct{}, 6)
	for _, item := range items {
		slots <- struct{}{}
		group.Go(func() {
			work(item)
			<-slots
		})
	}
	group.Wait()
}

func await(what string, done func() bool) {
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			panic("gave up waiting for " + what)
		}
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
