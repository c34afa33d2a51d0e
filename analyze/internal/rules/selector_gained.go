package rules

import (
	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/analyze/internal/relations"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
)

func init() {
	register(Rule{
		ID: "selector-gained", Severity: Warning,
		Summary: "An unchanged selector starts to match a workload that was there before",
		Description: "A change of labels brings existing pods under a Service, PodDisruptionBudget, NetworkPolicy or monitor: " +
			"they start to get its traffic, count against its budget or fall under its policy. New workloads and edited " +
			"selectors are taken to be meant.",
		Remedy:       "Use a label that the selector does not match, or narrow the selector.",
		CheckCluster: checkGained,
	})
}

func checkGained(p *Pass) {
	r := p.Relations()
	var all []relations.Gain
	for _, s := range r.Selections {
		if s.Role == graph.Owner || s.Role == graph.Managed || !s.Same {
			continue
		}
		for _, node := range r.Gained(s) {
			// The pods that scaling adds to a StatefulSet are new, and so are meant to be selected.
			if before := r.Before.Node(node.ID); before != nil && node.Provision == nil && (before.Ordinals == node.Ordinals || !before.SelectsLike(node)) {
				all = append(all, relations.Gain{Selection: s, Cause: r.LabelEdit(s.Selector, node), Node: node})
			}
		}
	}
	for _, group := range lists.GroupBy(all, func(g relations.Gain) *model.Edit { return g.Edit }) {
		f := aboutSelector(r, group[0].Selection, group[0].Cause)
		var titles []string
		for _, gains := range lists.GroupBy(group, relations.Gain.Title) {
			g := gains[0]
			titles = append(titles, g.Title())
			f.seeAlso(r.At(g.Owner, g.Path), "%s selects %s", g.Title(), g.Labels)
		}
		nodes := lists.Map(group, func(g relations.Gain) *graph.Node { return g.Node })
		p.Report(f.saying("%s %s to select %s", phrase.Series(titles), phrase.Plural(len(titles), "starts", "start"), relations.Describe(nodes)).
			advising("if that is not meant, use a label that the selector does not match, or narrow the selector"))
	}
}
