// Package relations says what the selectors and references of a target lead to, before and after a change.
package relations

import (
	"slices"

	"github.com/kdiff/kdiff/analyze/internal/crd"
	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/analyze/internal/workload"
	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Relations are those of one target. The graphs hold only the objects that the change can affect,
// with everything that the affected selectors can choose.
type Relations struct {
	Target        *model.Target
	Before, After *graph.Graph
	// Selections are the affected selectors of the new side.
	Selections []Selection
	// Losses are those of them that are left with nothing.
	Losses []Loss
}

// Of works out the relations of a target.
func Of(target *model.Target) *Relations {
	nodes, affected := findAffected(target)
	side := func(pick func(nodePair) *graph.Node) *graph.Graph {
		present := lists.Filter(lists.Map(nodes, pick), func(node *graph.Node) bool { return node != nil })
		slices.SortStableFunc(present, func(a, b *graph.Node) int { return a.Compare(b.ID) })
		return graph.New(present)
	}
	r := &Relations{
		Target: target,
		Before: side(func(pair nodePair) *graph.Node { return pair.before }),
		After:  side(func(pair nodePair) *graph.Node { return pair.after }),
	}
	for _, owner := range r.After.Nodes {
		if affected[owner.ID] {
			r.addSelections(owner)
		}
	}
	r.Losses = r.findLosses()
	return r
}

// Object returns the object that a node describes.
func (r *Relations) Object(node *graph.Node) model.Object { return r.Target.Find(node.ID) }

// At returns the place of a field in the object that a node describes.
func (r *Relations) At(node *graph.Node, path manifest.Path) model.Place {
	return r.Object(node).At(path)
}

// ChangedParts returns the keys of a ConfigMap or Secret, or the ports of a Service, that an edit adds, removes or changes.
func ChangedParts(e *model.Edit) []string {
	if kind := e.ID.GroupKind; !e.Updates() || kind != kube.ConfigMap && kind != kube.Secret && kind != kube.Service {
		return nil
	}
	before, after := graph.Parts(e.ID.GroupKind, e.Before), graph.Parts(e.ID.GroupKind, e.Final())
	var names []string
	for name, part := range before {
		if now, kept := after[name]; !kept || !tree.Equal(part.Value, now.Value) {
			names = append(names, name)
		}
	}
	for name := range after {
		if _, had := before[name]; !had {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Autoscaled returns the workloads whose replica count an autoscaler sets.
func Autoscaled(target *model.Target) map[kube.ID]bool {
	scaled := map[kube.ID]bool{}
	for _, autoscaler := range target.OfKind(kube.Autoscaler) {
		if node := describeStored(target, autoscaler); node != nil {
			for _, reference := range node.References {
				scaled[reference.To] = true
			}
		}
	}
	return scaled
}

func describeStored(target *model.Target, o model.Object) *graph.Node {
	_, stored := target.Stored(o)
	return graph.Describe(o.ID, stored, workload.Of(o.ID.GroupKind, stored))
}

// UsersOfVersions returns the unchanged objects whose API version an edit to their CRD puts into some state.
// The version is nil where the CRD does not list it.
func UsersOfVersions(e *model.Edit, inState func(*crd.Version) bool) []model.Object {
	if e.ID.GroupKind != kube.CRD || e.Impact != model.Update {
		return nil
	}
	before, after := crd.Define(e.OldFields), crd.Define(e.NewFields)
	return lists.Filter(e.Target.OfKind(after.Kind), func(o model.Object) bool {
		was, _ := before.Version(kube.VersionOf(o.Manifest).Version)
		now, _ := after.Version(kube.VersionOf(o.Manifest).Version)
		return o.Edit == nil && !inState(was) && inState(now)
	})
}
