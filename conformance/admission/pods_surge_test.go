package admission

import (
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// needsSurge reports whether a Deployment must start a further pod before it may stop one.
func needsSurge(w object) bool {
	if w.GetKind() != "Deployment" {
		return false
	}
	spec := typed[appsv1.Deployment](w).Spec
	rolling, replicas := spec.Strategy.RollingUpdate, int(*spec.Replicas)
	return rolling != nil && replicas > 0 && must(intstr.GetScaledValueFromIntOrPercent(rolling.MaxUnavailable, replicas, false)) == 0 &&
		must(intstr.GetScaledValueFromIntOrPercent(rolling.MaxSurge, replicas, true)) > 0
}

func (c *change) gauge() string { return c.newPrefix() + "gauge" }

// createGauge copies the new quotas into a namespace where nothing exceeds them, so that the server can say what a pod costs.
func (s server) createGauge(c *change, objects state) {
	for i, o := range objects.of("ResourceQuota") {
		if i == 0 {
			s.create(parse(document("v1", "Namespace", named("", c.gauge()))))
		}
		quota, endless := o.DeepCopy(), corev1.ResourceList{}
		quota.SetNamespace(c.gauge())
		for key := range typed[corev1.ResourceQuota](o).Spec.Hard {
			endless[key] = resource.MustParse("1P")
		}
		s.create(state{quota})
		s.enforce(c.gauge(), quota.GetName(), endless)
	}
}

// amounts has thousandths, by quota and resource.
type amounts map[string]int64

func (s server) quotasOf(namespace string) (hard, used amounts) {
	hard, used = amounts{}, amounts{}
	for _, quota := range must(s.CoreV1().ResourceQuotas(namespace).List(s.ctx, metav1.ListOptions{})).Items {
		for key, limit := range quota.Spec.Hard {
			name := quota.Name + " " + string(key)
			hard[name], used[name] = limit.MilliValue(), new(quota.Status.Used[key]).MilliValue()
		}
	}
	return hard, used
}

// costOf is nil for a pod that lacks a request or limit which a quota demands.
func (s server) costOf(c *change, pod object) amounts {
	_, before := s.quotasOf(c.gauge())
	pod = pod.DeepCopy()
	pod.Object["metadata"] = map[string]any{"namespace": c.gauge(), "generateName": "pod-"}
	if podRefusal(s.creation(pod).Do(s.ctx).Error()) != "" {
		return nil
	}
	_, cost := s.quotasOf(c.gauge())
	for name := range cost {
		cost[name] -= before[name]
	}
	return cost
}

// judgeSurge checks each step of a rollout, in which one more pod runs than the Deployment asks for. It returns any doubt.
func (s server) judgeSurge(c *change, w object, old, current admitted) (doubt string) {
	hard, used := s.quotasOf(w.GetNamespace())
	if len(hard) == 0 || old.pod == nil {
		return ""
	}
	oldCost, newCost := s.costOf(c, old.pod), s.costOf(c, current.pod)
	if oldCost == nil {
		return "the old pods of a rollout lack a request that a quota now demands, so admission cannot count them"
	}
	for _, name := range slices.Sorted(maps.Keys(hard)) {
		// The namespace holds all the new pods, of which fewer run while old ones are left.
		for left := int64(countOf(w)); left > 0 && newCost[name] > 0; left-- {
			if used[name]+left*oldCost[name]-(left-1)*newCost[name] <= hard[name] {
				continue
			}
			if old.refusal != "" {
				return "a rollout starts with only some of its old pods"
			}
			c.expect(podRefused, warning, idOf(w), fmt.Sprintf("%s has no room for a surge pod beside %d old pods", name, left))
			return ""
		}
	}
	return ""
}
