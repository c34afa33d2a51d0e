package analyze

import (
	"bytes"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/mention"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// relations are the selectors and references of a target, before and after. The graphs hold only
// the objects that the change can affect, with everything that the affected selectors can choose.
type relations struct {
	scene         *scene
	before, after *graph.Graph
	// selections are the affected selectors of the new side.
	selections []selection
	// losses are those of them that are left with nothing.
	losses []loss
}

// selection is one selector with what it chooses.
type selection struct {
	owner *graph.Node
	graph.Selector
	// old is the selector that this one continues, or nil, and same says that it is unchanged.
	old  *graph.Selector
	same bool
	// was and now are what old and the selector itself are certain to choose.
	was, now []*graph.Node
}

// states are an object's nodes on both sides. They are one node if it is steady.
type states struct{ before, after *graph.Node }

// keepsLabel reports whether selectors on a label alone see no difference between the states.
func (s states) keepsLabel(key string) bool {
	return s.before != nil && s.after != nil && s.before.Ordinals == s.after.Ordinals &&
		s.before.Labels.Has(key) == s.after.Labels.Has(key) && s.before.Labels[key] == s.after.Labels[key] &&
		graph.SameNames(s.before.PortNames, s.after.PortNames)
}

// gathering is the work of finding the objects that matter.
type gathering struct {
	scene   *scene
	loaded  []states
	waiting []object
	// moved are the nodes, of both sides, whose labels, ports or selectors the change alters.
	moved          []*graph.Node
	movesNamespace bool
	// lostLabels are clues that matter to no workload, since a selector cannot overlap by matching less.
	lostLabels mention.Clues
}

func (s *scene) relate() *relations {
	g := &gathering{scene: s}
	clues := g.describeEdits()
	if clues.Empty() {
		return &relations{scene: s, before: graph.New(nil), after: graph.New(nil)}
	}
	g.waiting = slices.DeleteFunc(slices.Concat(s.steady, s.context), func(o object) bool { return !graph.Relates(o.id.GroupKind) })
	g.load(clues)
	affected := g.affectedSelectors()
	g.load(g.cluesToCandidates(affected))

	var before, after []*graph.Node
	for _, pair := range g.loaded {
		before, after = append(before, pair.before), append(after, pair.after)
	}
	r := &relations{scene: s, before: graph.New(inOrder(before)), after: graph.New(inOrder(after))}
	for _, owner := range r.after.Nodes {
		if affected[owner.ID] {
			r.addSelections(owner)
		}
	}
	r.losses = r.findLosses()
	return r
}

func inOrder(nodes []*graph.Node) []*graph.Node {
	nodes = slices.DeleteFunc(nodes, func(node *graph.Node) bool { return node == nil })
	slices.SortStableFunc(nodes, func(a, b *graph.Node) int { return compareIDs(a.ID, b.ID) })
	return nodes
}

func describe(id graph.ID, stored manifest.Fields) *graph.Node {
	if stored == nil || !graph.Relates(id.GroupKind) {
		return nil
	}
	return graph.Describe(id, stored)
}

// describeEdits returns the clues to the steady objects that select or refer to what changed.
func (g *gathering) describeEdits() *mention.Clues {
	edits := g.scene.edits
	g.loaded = make([]states, len(edits))
	moves := make([]bool, len(edits))
	eachIndex(len(edits), func(i int) {
		e := edits[i]
		g.loaded[i] = states{describe(e.oldID(), e.Before), describe(e.id, e.settled())}
		moves[i] = !g.loaded[i].before.SelectsLike(g.loaded[i].after)
	})
	clues, countsPods := &mention.Clues{}, sync.OnceValue(g.scene.selectsByOrdinal)
	for i, e := range edits {
		if e.Before != nil && (e.removes() || e.previousName != "" || len(e.changedParts()) > 0) {
			clues.Add(e.oldID().Name)
		}
		if before, after := g.loaded[i].before, g.loaded[i].after; before != nil && after != nil && before.Ordinals != after.Ordinals {
			moves[i] = moves[i] || countsPods()
		}
		for _, node := range []*graph.Node{g.loaded[i].before, g.loaded[i].after} {
			if node == nil || !moves[i] {
				continue
			}
			g.moved = append(g.moved, node)
			clues.Add("matchExpressions")
			for _, key := range node.AddedKeys() {
				clues.Add(key)
			}
			for key, value := range node.Labels {
				switch {
				case g.loaded[i].keepsLabel(key):
				case node == g.loaded[i].before:
					g.lostLabels.Add(key, value)
				default:
					clues.Add(key, value)
				}
			}
			if node.Class == graph.Namespaces {
				g.movesNamespace = true
				clues.Add("namespaceSelector")
			}
		}
	}
	if g.scene.run.exhaustive {
		clues.Add()
	}
	return clues
}

// selectsByOrdinal reports whether scaling a StatefulSet can matter to any selector.
func (s *scene) selectsByOrdinal() bool {
	return slices.ContainsFunc(slices.Concat(s.target.New, s.target.Context), func(o *manifest.Object) bool {
		_, runsPods := graph.PodTemplate(kindOf(o).GroupKind())
		return !runsPods && o.Kind != graph.ConfigMap.Kind && (bytes.Contains(o.Text, []byte("/pod-")) || bytes.IndexByte(o.Text, '\\') >= 0)
	})
}

// load describes the waiting objects that match. Namespaces always do, since scopes depend on them.
func (g *gathering) load(clues *mention.Clues) {
	nodes := make([]*graph.Node, len(g.waiting))
	eachIndex(len(g.waiting), func(i int) {
		o := g.waiting[i]
		if _, runsPods := graph.PodTemplate(o.id.GroupKind); o.id.GroupKind == graph.Namespace || clues.In(o.Text) || !runsPods && g.lostLabels.In(o.Text) {
			_, stored := g.scene.stored(o)
			nodes[i] = describe(o.id, stored)
		}
	})
	waiting := g.waiting[:0]
	for i, node := range nodes {
		if node == nil {
			waiting = append(waiting, g.waiting[i])
		} else {
			g.loaded = append(g.loaded, states{node, node})
		}
	}
	g.waiting, g.lostLabels = waiting, mention.Clues{}
}

// affectedSelectors returns the owners of the selectors that may choose differently after the change.
func (g *gathering) affectedSelectors() map[graph.ID]bool {
	affected := map[graph.ID]bool{}
	for _, node := range g.moved {
		affected[node.ID] = true
	}
	moved := graph.New(g.moved)
	for _, pair := range g.loaded {
		if pair.after == nil {
			continue
		}
		for _, selector := range pair.after.Selectors {
			spansNamespaces := selector.Scope.Labels != nil || selector.Class == graph.Namespaces
			if g.scene.run.exhaustive || g.movesNamespace && spansNamespaces || len(moved.MaySelect(selector)) > 0 {
				affected[pair.after.ID] = true
			}
		}
	}
	return affected
}

func (g *gathering) cluesToCandidates(affected map[graph.ID]bool) *mention.Clues {
	clues := &mention.Clues{}
	for _, pair := range g.loaded {
		for _, node := range []*graph.Node{pair.before, pair.after} {
			if node == nil || !affected[node.ID] {
				continue
			}
			for _, selector := range node.Selectors {
				keys, values := selector.Required()
				clues.Add(append(keys, values...)...)
			}
		}
	}
	return clues
}

func (r *relations) addSelections(owner *graph.Node) {
	var old []graph.Selector
	if before := r.before.Node(owner.ID); before != nil {
		old = before.Selectors
	}
	for _, selector := range owner.Selectors {
		s := selection{owner: owner, Selector: selector, now: r.after.Select(selector)}
		index := slices.IndexFunc(old, selector.Equal)
		if s.same = index >= 0; !s.same {
			// An edited selector continues the one in its place, unless that one has only moved.
			index = slices.IndexFunc(old, func(was graph.Selector) bool {
				return was.Path.HasPrefix(selector.Path) && !slices.ContainsFunc(owner.Selectors, was.Equal)
			})
		}
		if index >= 0 {
			s.old, s.was = &old[index], r.before.Select(old[index])
		}
		r.selections = append(r.selections, s)
	}
}

func (r *relations) object(node *graph.Node) object { return r.scene.byID()[node.ID] }

func (r *relations) at(node *graph.Node, path manifest.Path) place {
	return place{object: r.object(node), path: path}
}

// changedParts returns the keys or ports, of an updated object, that are added, removed or changed.
func (e *edit) changedParts() []string {
	if !e.updates() || !slices.Contains([]schema.GroupKind{graph.ConfigMap, graph.Secret, graph.Service}, e.id.GroupKind) {
		return nil
	}
	before, after := graph.Parts(e.id.GroupKind, e.Before), graph.Parts(e.id.GroupKind, e.settled())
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
