package analyze

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/graph"
)

var selectorOverlap = &rule{
	Rule: Rule{
		ID: "selector-overlap", Severity: Warning,
		Summary: "A workload's selector newly matches another's pods",
		Description: "Owner references keep the two controllers apart, but whatever goes by the selector does not: " +
			"autoscalers, kubectl logs, and the adoption of orphaned pods.",
		Remedy: "Give each workload a label of its own, in its selector and in its pod template.",
	},
	checkScene: checkOverlap,
}

func checkOverlap(s *scene) []finding {
	r := s.relations()
	var all []gain
	for _, selected := range r.selections {
		if selected.Role != graph.Owner {
			continue
		}
		for _, node := range r.gains(selected) {
			if r.onlyRenamed(selected, node) {
				continue
			}
			why := r.relabelling(selected.Selector, node)
			if !selected.same && (why.edit == nil || selected.old != nil) {
				why = r.reselection(selected)
			}
			all = append(all, gain{selected, why, node})
		}
	}
	var findings []finding
	reported := map[[2]graph.ID]bool{}
	for _, group := range groupBy(all, func(g gain) *edit { return g.edit }) {
		first := group[0]
		if reported[[2]graph.ID{first.node.ID, first.owner.ID}] {
			continue
		}
		f := first.finding(r.object(first.owner), r.at(first.owner, first.Path))
		var nodes []*graph.Node
		for _, g := range group {
			reported[[2]graph.ID{g.owner.ID, g.node.ID}] = true
			if g.owner == first.owner {
				nodes = append(nodes, g.node)
			}
			f.also(r.at(g.owner, g.Path), fmt.Sprintf("%s selects %s", named(g.owner.ID), g.Labels))
			f.also(r.at(g.node, g.node.LabelsPath), "the pod labels of "+named(g.node.ID)+" are here")
		}
		findings = append(findings, f.saying(fmt.Sprintf("the selector of %s also matches %s", named(first.owner.ID), chosen(nodes)),
			"give each workload a label of its own, and select on it"))
	}
	return findings
}

// onlyRenamed reports whether the same selector overlapped with the same labels before, under other names.
func (r *relations) onlyRenamed(s selection, node *graph.Node) bool {
	predecessor := func(of *graph.Node) *graph.Node {
		if before := r.before.Node(of.ID); before != nil {
			return before
		}
		for _, candidate := range r.before.Select(s.Selector) {
			if r.after.Node(candidate.ID) == nil && candidate.SelectsLike(of) {
				return candidate
			}
		}
		return nil
	}
	owner, other := predecessor(s.owner), predecessor(node)
	return owner.SelectsLike(s.owner) && other.SelectsLike(node) && owner != other
}
