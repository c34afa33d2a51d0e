package relations

import (
	"slices"
	"strings"
	"sync"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/mention"
	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/release"
)

// Loss is a selector that chose something, and is left with nothing.
type Loss struct {
	Selection
	Cause
	// Operator is a custom resource whose operator may make the pods instead, or the zero Object.
	Operator model.Object
}

func (r *Relations) findLosses() []Loss {
	var losses []Loss
	candidates := sync.OnceValue(r.operatorResources)
	for _, s := range r.Selections {
		if s.Role == graph.Owner || len(s.Was) == 0 || len(r.After.MaySelect(s.Selector)) > 0 {
			continue
		}
		loss := Loss{Selection: s, Cause: r.LabelEdit(s.Selector, s.Was[0])}
		if !s.Same {
			// A selector that turns to other namespaces may find there what the manifests do not show.
			if s.Class == graph.Namespaces || s.Scope.String() != s.Old.Scope.String() {
				continue
			}
			loss.Cause = r.SelectorEdit(s)
		}
		loss.Operator = r.operatorFor(loss, candidates())
		losses = append(losses, loss)
	}
	return losses
}

// podlessGroups hold well-known custom kinds that never stand in for a workload.
var podlessGroups = []string{
	"cert-manager.io", "external-secrets.io", "bitnami.com", "keda.sh", "autoscaling.k8s.io", "gateway.networking.k8s.io",
	"networking.istio.io", "security.istio.io", "traefik.io", "route.openshift.io", "cloud.google.com", "cilium.io",
}

// operatorResources returns the custom resources that may make pods, in a fixed order.
func (r *Relations) operatorResources() []model.Object {
	objects := lists.Filter(slices.Concat(r.Target.Unchanged, lists.Map(r.Target.Edits, (*model.Edit).Object)), func(o model.Object) bool {
		return !release.BuiltInGroup(o.ID.Group) && !graph.Relates(o.ID.GroupKind) && !slices.Contains(podlessGroups, o.ID.Group) &&
			o.ID.Kind != "PrometheusRule" && (o.Edit == nil || !o.Edit.Removes())
	})
	model.SortByID(objects)
	return objects
}

// operatorFor finds a custom resource that arrives as the workload leaves, or that the selector turns to.
func (r *Relations) operatorFor(loss Loss, candidates []model.Object) model.Object {
	keys, values := loss.Required()
	terms, old := &mention.Terms{}, loss.Was[0]
	terms.Add(slices.Concat(keys, values)...)
	// Operators label pods with their resource's name. The workload's own name under its old keys is a typo instead.
	namedAfter := func(name string) bool {
		newKey := slices.ContainsFunc(keys, func(key string) bool { return !old.Labels.Has(key) })
		return (newKey || name != old.Name) &&
			slices.ContainsFunc(values, func(value string) bool { return strings.HasPrefix(value+"-", name+"-") })
	}
	workloadLeft := r.After.Node(old.ID) == nil
	for _, o := range candidates {
		if o.ID.Namespace != "" && o.ID.Namespace != old.Namespace {
			continue
		}
		arrives := o.Edit != nil && o.Edit.Old == nil
		matches := namedAfter(o.ID.Name) || len(values) > 0 && terms.SpeltIn(o.Manifest.Text)
		if loss.Class != graph.Namespaces && (arrives && workloadLeft || matches && !loss.Same) {
			return o
		}
	}
	return model.Object{}
}
