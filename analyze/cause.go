package analyze

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// cause is the edit behind a finding about several objects.
type cause struct {
	edit    *edit
	changes []change
}

// relabelling returns the edit that made a selector choose a node, or stop choosing it.
func (r *relations) relabelling(selector graph.Selector, node *graph.Node) cause {
	relevant := func(e *edit, labelsPath manifest.Path, tested labels.Selector) cause {
		if e == nil {
			return cause{}
		}
		changes := slices.DeleteFunc(e.changesAt(labelsPath), func(c change) bool {
			return !graph.Tests(tested, c.Path[len(c.Path)-1].Field)
		})
		if len(changes) == 0 && e.id.GroupKind == graph.StatefulSet {
			changes = append(e.changesAt(replicasPath), e.changesAt(ordinalsPath)...)
		}
		if len(changes) == 0 && e.updates() {
			return cause{}
		}
		return cause{e, changes}
	}
	if own := relevant(r.object(node).edit, node.LabelsPath, selector.Labels); own.edit != nil || selector.Scope.Labels == nil {
		return own
	}
	namespace := r.scene.byID()[graph.ID{GroupKind: graph.Namespace, Name: node.Namespace}]
	return relevant(namespace.edit, tree.Path("metadata", "labels"), selector.Scope.Labels)
}

// finding starts a finding about subject, at the line that changed. A deletion leaves no such
// line, so the finding is then at fallback, and the deleted object is its other end.
func (c cause) finding(subject object, fallback place) finding {
	f := finding{subject: subject, at: fallback}
	if c.edit == nil {
		return f
	}
	caused := c.edit.about(c.changes...)
	f.evidence, f.causedBy = caused.evidence, c.edit.object()
	if c.edit.new == nil {
		f.others = []related{{c.edit.at(nil), named(c.edit.id) + " was defined here, before this change"}}
	} else {
		f.at = caused.at
	}
	return f
}

// also adds another end to a finding, unless the finding is there itself.
func (f *finding) also(at place, message string) {
	if at.object.id == f.at.object.id && at.path.HasPrefix(f.at.path) {
		message = ""
	}
	f.others = append(f.others, related{at, message})
}

func idsOf(nodes []*graph.Node) []graph.ID {
	ids := make([]graph.ID, len(nodes))
	for i, node := range nodes {
		ids[i] = node.ID
	}
	return ids
}

// chosen gives nodes as a selector sees them, as in "the pods of Deployment shop/web".
func chosen(nodes []*graph.Node) string {
	if nodes[0].Class == graph.Pods && nodes[0].GroupKind != graph.Pod {
		return "the pods of " + namedSeries(idsOf(nodes))
	}
	return namedSeries(idsOf(nodes))
}

// title gives a selector as in "Service shop/web" or "an ingress peer of NetworkPolicy shop/db".
func (s selection) title() string {
	if s.Role == graph.IngressPeer || s.Role == graph.EgressPeer {
		return "an " + string(s.Role) + " of " + named(s.owner.ID)
	}
	return named(s.owner.ID)
}
