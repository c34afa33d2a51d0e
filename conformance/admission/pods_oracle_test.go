package admission

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kdiff/kdiff/analyze/conformance/internal/cluster"
	"github.com/kdiff/kdiff/analyze/internal/fixture"
)

const podRefused = "pod-refused"

func startPodOracle(t *testing.T) func([]*change) {
	s := start(t, "", cluster.Admission("PodSecurity", "LimitRanger", "ResourceQuota", "Priority"))
	s.create(parse(document("scheduling.k8s.io/v1", "PriorityClass", named("", "high"), "value", "1000"),
		document("scheduling.k8s.io/v1", "PriorityClass", named("", "low"), "value", "10")))
	s.create(parse(document("v1", "Namespace", named("", markers)), document("v1", "ResourceQuota", named(markers, markers)),
		document("v1", "LimitRange", named(markers, markers), "spec", "{limits: []}")))
	// The first request may bypass the cache of ranges, so it proves nothing about a batch.
	s.awaitConstraints("marker")
	return func(batch []*change) {
		each(batch, func(c *change) {
			before, after := c.onServer()
			s.constrain(c, slices.Concat(before, after))
			if c.unjudged == "" {
				s.createGauge(c, after)
			}
		})
		s.awaitConstraints(markerOf(batch))
		each(batch, func(c *change) {
			if c.unjudged == "" {
				s.judgePods(c)
			}
		})
	}
}

// constrain creates all but the workloads.
func (s server) constrain(c *change, objects state) {
	for _, o := range objects.without(workloadKinds...) {
		err := s.creation(o).Do(s.ctx).Error()
		if apierrors.IsInvalid(err) {
			c.unjudged = "a " + o.GetKind() + " is invalid"
			return
		}
		check(err)
		if o.GetKind() == "ResourceQuota" {
			s.enforce(o.GetNamespace(), o.GetName(), typed[corev1.ResourceQuota](o).Spec.Hard)
		}
	}
}

// enforce gives a quota the status that its controller would in an empty namespace. Admission reads the limits from there.
func (s server) enforce(namespace, name string, hard corev1.ResourceList) {
	status := corev1.ResourceQuotaStatus{Hard: hard, Used: corev1.ResourceList{}}
	for key := range hard {
		status.Used[key] = resource.Quantity{}
	}
	patch := must(json.Marshal(map[string]any{"status": status}))
	must(s.CoreV1().ResourceQuotas(namespace).Patch(s.ctx, name, types.MergePatchType, patch, metav1.PatchOptions{}, "status"))
}

const markers = "markers"

// awaitConstraints makes a range hand out a resource that a quota forbids. Once both are in force, so are all the earlier ones.
func (s server) awaitConstraints(name string) {
	name = "example.com/" + name
	patch := fmt.Appendf(nil, `{"spec": {"limits": [{"type": "Container", "default": {%q: 1}}]}}`, name)
	must(s.CoreV1().LimitRanges(markers).Patch(s.ctx, markers, types.MergePatchType, patch, metav1.PatchOptions{}))
	s.enforce(markers, markers, corev1.ResourceList{corev1.ResourceName("requests." + name): resource.Quantity{}})
	pod := parse(workload{kind: "Pod", namespace: markers, name: markers, podSpec: "{priorityClassName: low, " + plainPod[1:]}.String())[0]
	await("the ranges and quotas", func() bool {
		err := s.dryRun(s.creation(pod)).Error()
		return err != nil && strings.Contains(err.Error(), "requested: requests."+name+"=")
	})
}

// admitted is what became of a workload's pods.
type admitted struct {
	// stored is the workload with its defaults. It is nil where the state does not have it.
	stored object
	// refusal is the answer to the first pod that was refused.
	refusal string
	// pod is one that was accepted, with the defaults of its LimitRange.
	pod object
}

func (a admitted) exceedsQuota() bool { return strings.Contains(a.refusal, "exceeded quota") }

func (s server) judgePods(c *change) {
	before, after := c.onServer()
	was, now := s.createPods(c, before), s.createPods(c, after)
	c.expect(podRefused, fixture.Quiet)
	doubt, wasFull := "", false
	for _, old := range was {
		wasFull = wasFull || old.exceedsQuota()
	}
	for _, w := range after.of(workloadKinds...) {
		id := idOf(w)
		old, current := was[id], now[id]
		if current.stored == nil {
			continue
		}
		edited := old.stored != nil && !sameTemplate(old.stored, current.stored)
		rolls := edited && slices.Contains(rollingKinds, w.GetKind())
		switch {
		case current.refusal == "":
			if rolls && needsSurge(current.stored) {
				doubt = cmp.Or(s.judgeSurge(c, w, old, current), doubt)
			}
		case current.exceedsQuota() && wasFull && len(now)+len(was) > 2:
			doubt = "a shared quota was exceeded before, so the order of creation decides whose pods are refused"
		case old.refusal == "" && (old.stored == nil || edited || countOf(current.stored) > countOf(old.stored)):
			c.expect(podRefused, failure, id, current.refusal)
		case old.refusal == "" && !c.touches(id) && (!current.exceedsQuota() || !c.touchesAny(workloadKinds...)):
			c.expect(podRefused, warning, id, current.refusal)
		case old.refusal == "", rolls && (old.pod != nil || old.exceedsQuota() && len(was) > 1):
			// An edit outside the template may decide, or some old pods ran, or would have had they come first.
			c.expect(podRefused, fixture.Fires, id, current.refusal)
		case rolls:
			c.expect(podRefused, warning, id, "as before", current.refusal)
		case edited && (w.GetKind() == "Job" || w.GetKind() == "Pod"):
			doubt = "pods were refused before, and their Job or Pod is replaced"
		case edited && unprefixed(old.refusal) != unprefixed(current.refusal):
			doubt = "pods were refused before for another reason, in a kind that does not roll"
		}
	}
	c.doubt(podRefused, doubt)
}

// createPods creates the pods of untouched workloads first, since those are running when the others arrive.
func (s server) createPods(c *change, objects state) map[string]admitted {
	var untouched, touched state
	for _, w := range objects.of(workloadKinds...) {
		if c.touches(idOf(w)) {
			touched = append(touched, w)
		} else {
			untouched = append(untouched, w)
		}
	}
	outcomes := map[string]admitted{}
	for _, w := range slices.Concat(untouched, touched) {
		unconstrained := w.DeepCopy()
		unconstrained.SetNamespace(metav1.NamespaceDefault)
		result := s.dryRun(s.creation(unconstrained))
		if apierrors.IsInvalid(result.Error()) {
			c.unjudged = "a workload is invalid"
			continue
		}
		outcome := admitted{stored: objectIn(result)}
		_, count := podsOf(w)
		for ordinal := 0; ordinal < count && outcome.refusal == ""; ordinal++ {
			created := s.creation(podOf(w, ordinal)).Do(s.ctx)
			if outcome.refusal = podRefusal(created.Error()); outcome.refusal == "" {
				outcome.pod = objectIn(created)
			}
		}
		if outcome.refusal == "" && runsAsRootAgainstItsWord(typed[corev1.Pod](podOf(w, 0)).Spec) {
			c.unjudged = "only a kubelet refuses runAsNonRoot with user 0"
		}
		outcomes[idOf(w)] = outcome
	}
	return outcomes
}

// podRefusal counts an invalid pod too, since a LimitRange's default limit can fall below a request.
func podRefusal(err error) string {
	if err == nil {
		return ""
	}
	if !apierrors.IsForbidden(err) && !apierrors.IsInvalid(err) || strings.Contains(err.Error(), "status unknown") {
		panic(fmt.Sprint("an answer that is no verdict: ", err))
	}
	return err.Error()
}

func sameTemplate(a, b object) bool {
	first, _ := podsOf(a)
	second, _ := podsOf(b)
	if a.GetKind() == "Job" { // The server labels a Job's template with a new UID each time.
		return reflect.DeepEqual(first["spec"], second["spec"]) &&
			reflect.DeepEqual(podOf(a, 0).GetAnnotations(), podOf(b, 0).GetAnnotations())
	}
	return reflect.DeepEqual(first, second)
}

func countOf(w object) int {
	_, count := podsOf(w)
	return count
}

func runsAsRootAgainstItsWord(spec corev1.PodSpec) bool {
	pod := cmp.Or(spec.SecurityContext, &corev1.PodSecurityContext{})
	return slices.ContainsFunc(slices.Concat(spec.InitContainers, spec.Containers), func(container corev1.Container) bool {
		own := cmp.Or(container.SecurityContext, &corev1.SecurityContext{})
		nonRoot, user := cmp.Or(own.RunAsNonRoot, pod.RunAsNonRoot), cmp.Or(own.RunAsUser, pod.RunAsUser)
		return nonRoot != nil && *nonRoot && user != nil && *user == 0
	})
}
