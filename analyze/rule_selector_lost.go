package analyze

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/mention"
	"github.com/kdiff/kdiff/analyze/internal/release"
	"github.com/kdiff/kdiff/internal/tree"
)

var selectorLost = &rule{
	Rule: Rule{
		ID: "selector-lost", Severity: Error,
		Summary: "A selector matched something, and now matches nothing",
		Description: "A Service, PodDisruptionBudget, NetworkPolicy (subject or peer), ServiceMonitor or PodMonitor is left " +
			"with nothing to select. The server accepts that without a word. Empty selectors are exempt. Where a custom " +
			"resource may make the pods instead, the finding is not-analysed.",
		Remedy: "Change the labels and the selector together, or remove the object that selects.",
	},
	checkScene: checkLost,
}

// loss is a selector that is left with nothing.
type loss struct {
	selection
	cause
	// maker is a custom resource that may make the pods, or the zero object.
	maker object
}

func (r *relations) findLosses() []loss {
	var losses []loss
	candidates := sync.OnceValue(r.scene.podMakers)
	for _, s := range r.selections {
		if s.Role == graph.Owner || len(s.was) == 0 || len(r.after.MaySelect(s.Selector)) > 0 {
			continue
		}
		l := loss{selection: s, cause: r.relabelling(s.Selector, s.was[0])}
		if !s.same {
			// A selector that turns to other namespaces looks where the manifests may not reach.
			if s.Class == graph.Namespaces || s.Scope.String() != s.old.Scope.String() {
				continue
			}
			l.cause = r.reselection(s)
		}
		l.maker = r.maker(l, candidates())
		losses = append(losses, l)
	}
	return losses
}

func (r *relations) reselection(s selection) cause {
	e := r.object(s.owner).edit
	return cause{e, slices.DeleteFunc(slices.Clone(e.changes), func(c change) bool { return !tree.Crosses(c.Path, s.Path) })}
}

// podlessGroups hold well-known custom kinds that never stand in for a workload.
var podlessGroups = []string{
	"cert-manager.io", "external-secrets.io", "bitnami.com", "keda.sh", "autoscaling.k8s.io", "gateway.networking.k8s.io",
	"networking.istio.io", "security.istio.io", "traefik.io", "route.openshift.io", "cloud.google.com", "cilium.io",
}

func mayMakePods(o object) bool {
	return !release.BuiltInGroup(o.id.Group) && !graph.Relates(o.id.GroupKind) && !slices.Contains(podlessGroups, o.id.Group) &&
		o.id.Kind != "PrometheusRule" && (o.edit == nil || !o.edit.removes())
}

// podMakers returns the custom resources that may make pods, in a fixed order.
func (s *scene) podMakers() []object {
	objects := slices.Clone(s.steady)
	for _, e := range s.edits {
		objects = append(objects, e.object())
	}
	objects = slices.DeleteFunc(objects, func(o object) bool { return !mayMakePods(o) })
	slices.SortFunc(objects, func(a, b object) int { return compareIDs(a.id, b.id) })
	return objects
}

// maker finds a custom resource that arrives as the workload leaves, or that the selector turns to.
func (r *relations) maker(l loss, candidates []object) object {
	keys, values := l.Required()
	clues := &mention.Clues{}
	clues.Add(slices.Concat(keys, values)...)
	// Operators label pods with their resource's name. The workload's own name under its old keys is a typo.
	namedAfter := func(name string) bool {
		newKey := slices.ContainsFunc(keys, func(key string) bool { return !l.was[0].Labels.Has(key) })
		return (newKey || name != l.was[0].Name) &&
			slices.ContainsFunc(values, func(value string) bool { return strings.HasPrefix(value+"-", name+"-") })
	}
	workloadLeft := r.after.Node(l.was[0].ID) == nil
	for _, o := range candidates {
		if o.id.Namespace != "" && o.id.Namespace != l.was[0].Namespace {
			continue
		}
		arrives := o.edit != nil && o.edit.old == nil
		matches := namedAfter(o.id.Name) || len(values) > 0 && clues.Among(o.Text)
		if l.Class != graph.Namespaces && (arrives && workloadLeft || matches && !l.same) {
			return o
		}
	}
	return object{}
}

func checkLost(s *scene) []finding {
	r := s.relations()
	losses := slices.DeleteFunc(slices.Clone(r.losses), func(l loss) bool { return l.maker.Object != nil })
	var findings []finding
	for _, group := range groupBy(losses, func(l loss) *edit { return l.edit }) {
		first := group[0]
		f := first.finding(r.object(first.owner), r.at(first.owner, first.Path))
		var titles []string
		for _, l := range group {
			titles = append(titles, l.title())
			f.also(r.at(l.owner, l.Path), fmt.Sprintf("%s selects %s", l.title(), l.Labels))
		}
		fix := "keep the label, or change the selector in the same step"
		switch {
		case !first.same:
			fix = fmt.Sprintf("put %s back, or give the same labels to what it should select", first.old.Labels)
			if kept := r.after.Node(first.was[0].ID); kept != nil {
				f.also(r.at(kept, kept.LabelsPath), "the labels that it matched are here")
			}
		case first.edit != nil && first.edit.new == nil:
			fix = "remove or repoint " + series(titles) + " in the same step"
		case len(first.changes) > 0 && !first.changes[0].Path.HasPrefix(first.was[0].LabelsPath) && first.edit.id == first.was[0].ID:
			fix = "keep the pod, or remove " + series(titles) + " in the same step"
		}
		findings = append(findings, f.saying(fmt.Sprintf("%s selected %s, and will select nothing", series(titles), chosen(first.was)), fix))
	}
	return findings
}
