package analyze

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/graph"
)

var selectorGained = &rule{
	Rule: Rule{
		ID: "selector-gained", Severity: Warning,
		Summary: "An unchanged selector starts to match a workload that was there before",
		Description: "A change of labels brings existing pods under a Service, PodDisruptionBudget, NetworkPolicy or monitor: " +
			"they start to get its traffic, count against its budget or fall under its policy. New workloads and edited " +
			"selectors are taken to be meant.",
		Remedy: "Use a label that the selector does not match, or narrow the selector.",
	},
	checkScene: checkGained,
}

// gain is a node that a selector starts to choose.
type gain struct {
	selection
	cause
	node *graph.Node
}

// gains returns what a selector chooses now, and could not have chosen before.
func (r *relations) gains(s selection) []*graph.Node {
	had := map[graph.ID]bool{}
	if s.old != nil {
		for _, node := range r.before.MaySelect(*s.old) {
			had[node.ID] = true
		}
	}
	var gained []*graph.Node
	for _, node := range s.now {
		if !had[node.ID] && node.ID != s.owner.ID {
			gained = append(gained, node)
		}
	}
	return gained
}

func checkGained(s *scene) []finding {
	r := s.relations()
	var all []gain
	for _, selected := range r.selections {
		if selected.Role == graph.Owner || !selected.same {
			continue
		}
		for _, node := range r.gains(selected) {
			if before := r.before.Node(node.ID); before != nil && (before.Ordinals == node.Ordinals || !before.SelectsLike(node)) {
				all = append(all, gain{selected, r.relabelling(selected.Selector, node), node})
			}
		}
	}
	var findings []finding
	for _, group := range groupBy(all, func(g gain) *edit { return g.edit }) {
		first := group[0]
		f := first.finding(r.object(first.owner), r.at(first.owner, first.Path))
		var titles []string
		var nodes []*graph.Node
		for _, gains := range groupBy(group, gain.title) {
			g := gains[0]
			titles = append(titles, g.title())
			f.also(r.at(g.owner, g.Path), fmt.Sprintf("%s selects %s", g.title(), g.Labels))
		}
		for _, g := range group {
			nodes = append(nodes, g.node)
		}
		findings = append(findings, f.saying(
			fmt.Sprintf("%s %s to select %s", series(titles), plural(len(titles), "starts", "start"), chosen(nodes)),
			"if that is not meant, use a label that the selector does not match, or narrow the selector"))
	}
	return findings
}
