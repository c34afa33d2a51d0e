package relations

import (
	"bytes"
	"slices"
	"sync"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/mention"
	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/manifest"
)

// nodePair is an object on both sides. The two are one node if it is unchanged.
type nodePair struct{ before, after *graph.Node }

// keepsLabel reports whether a selector on that label alone sees no difference between the sides.
func (p nodePair) keepsLabel(key string) bool {
	return p.before != nil && p.after != nil && p.before.Ordinals == p.after.Ordinals &&
		p.before.Labels.Has(key) == p.after.Labels.Has(key) && p.before.Labels[key] == p.after.Labels[key] &&
		graph.SameNames(p.before.PortNames, p.after.PortNames)
}

// search finds the objects that a change can affect. It parses an unchanged object only if its text
// mentions a name or a label that matters.
type search struct {
	target *model.Target
	found  []nodePair
	// unread are the unchanged objects that have not been parsed.
	unread []model.Object
	// relabelled are the nodes, of both sides, whose labels, ports or selectors the change alters.
	relabelled        []*graph.Node
	relabelsNamespace bool
	// lostLabels matter to no workload, since a selector cannot come to overlap by matching less.
	lostLabels mention.Terms
}

// findAffected returns the objects that matter, and the owners of the selectors that may choose differently.
func findAffected(target *model.Target) ([]nodePair, map[kube.ID]bool) {
	s := &search{target: target}
	terms := s.readEdits()
	if terms.Empty() {
		return nil, nil
	}
	s.unread = lists.Filter(slices.Concat(target.Unchanged, target.External), func(o model.Object) bool { return graph.Relates(o.ID.GroupKind) })
	s.read(terms)
	affected := s.affectedSelectors()
	s.read(s.requiredLabels(affected))
	return s.found, affected
}

// readEdits returns the terms by which to find the unchanged objects that select or refer to what changed.
func (s *search) readEdits() *mention.Terms {
	edits := s.target.Edits
	s.found = make([]nodePair, len(edits))
	relabels := make([]bool, len(edits))
	parallel.Range(len(edits), func(i int) {
		s.found[i].before, s.found[i].after = edits[i].Nodes()
		relabels[i] = !s.found[i].before.SelectsLike(s.found[i].after)
	})
	terms, scalingMatters := &mention.Terms{}, sync.OnceValue(s.maySelectByOrdinal)
	for i, e := range edits {
		if e.Before != nil && (e.Removes() || e.PreviousName != "" || len(ChangedParts(e)) > 0) {
			terms.Add(e.OldID().Name)
		}
		pair := s.found[i]
		if relabels[i] || pair.before.Ordinals != pair.after.Ordinals && scalingMatters() {
			s.addRelabelled(pair, terms)
		}
	}
	if s.target.Comparison.Exhaustive {
		terms.Add()
	}
	return terms
}

func (s *search) addRelabelled(pair nodePair, terms *mention.Terms) {
	for _, node := range []*graph.Node{pair.before, pair.after} {
		if node == nil {
			continue
		}
		s.relabelled = append(s.relabelled, node)
		terms.Add("matchExpressions")
		for _, key := range node.AddedKeys() {
			terms.Add(key)
		}
		for key, value := range node.Labels {
			switch {
			case pair.keepsLabel(key):
			case node == pair.before:
				s.lostLabels.Add(key, value)
			default:
				terms.Add(key, value)
			}
		}
		if node.Class == graph.Namespaces {
			s.relabelsNamespace = true
			terms.Add("namespaceSelector")
		}
	}
}

// maySelectByOrdinal reports whether scaling a StatefulSet can matter to any selector.
func (s *search) maySelectByOrdinal() bool {
	return slices.ContainsFunc(slices.Concat(s.target.New, s.target.Context), func(o *manifest.Object) bool {
		_, runsPods := kube.PodTemplate(kube.KindOf(o))
		return !runsPods && o.Kind != kube.ConfigMap.Kind && (bytes.Contains(o.Text, []byte("/pod-")) || bytes.IndexByte(o.Text, '\\') >= 0)
	})
}

// read parses the unread objects that mention a term. Namespaces are always read, since scopes depend on them.
func (s *search) read(terms *mention.Terms) {
	nodes := parallel.Map(s.unread, func(o model.Object) *graph.Node {
		_, runsPods := kube.PodTemplate(o.ID.GroupKind)
		if o.ID.GroupKind == kube.Namespace || terms.MayBeIn(o.Manifest.Text) || !runsPods && s.lostLabels.MayBeIn(o.Manifest.Text) {
			return describeStored(s.target, o)
		}
		return nil
	})
	unread := s.unread[:0]
	for i, node := range nodes {
		if node == nil {
			unread = append(unread, s.unread[i])
		} else {
			s.found = append(s.found, nodePair{node, node})
		}
	}
	s.unread, s.lostLabels = unread, mention.Terms{}
}

func (s *search) affectedSelectors() map[kube.ID]bool {
	affected := map[kube.ID]bool{}
	for _, node := range s.relabelled {
		affected[node.ID] = true
	}
	relabelled := graph.New(s.relabelled)
	for _, pair := range s.found {
		if pair.after == nil {
			continue
		}
		for _, selector := range pair.after.Selectors {
			spansNamespaces := selector.Scope.Labels != nil || selector.Class == graph.Namespaces
			if s.target.Comparison.Exhaustive || s.relabelsNamespace && spansNamespaces || len(relabelled.MaySelect(selector)) > 0 {
				affected[pair.after.ID] = true
			}
		}
	}
	return affected
}

// requiredLabels returns the terms by which to find all that the affected selectors can choose.
func (s *search) requiredLabels(affected map[kube.ID]bool) *mention.Terms {
	terms := &mention.Terms{}
	for _, pair := range s.found {
		for _, node := range []*graph.Node{pair.before, pair.after} {
			if node == nil || !affected[node.ID] {
				continue
			}
			for _, selector := range node.Selectors {
				keys, values := selector.Required()
				terms.Add(append(keys, values...)...)
			}
		}
	}
	return terms
}
