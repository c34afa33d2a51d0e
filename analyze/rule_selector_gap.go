package analyze

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/graph"
)

var selectorGap = &rule{
	Rule: Rule{
		ID: "selector-gap", Severity: Warning,
		Summary: "A Service has no endpoints until new pods are ready",
		Description: "The Service's new selector takes effect at once, and matches only pods of the new template, " +
			"which have yet to start.",
		Remedy: "Take two steps: first give the pods the new labels beside the old ones, then change the selector.",
	},
	checkScene: checkGap,
}

func checkGap(s *scene) []finding {
	r := s.relations()
	var findings []finding
	for _, selected := range r.selections {
		if selected.owner.GroupKind != graph.Service || selected.same ||
			len(selected.was) == 0 || len(selected.now) == 0 || len(r.before.Select(selected.Selector)) > 0 {
			continue
		}
		f := r.reselection(selected).finding(r.object(selected.owner), place{})
		f.also(r.at(selected.now[0], selected.now[0].LabelsPath), "the new pods get their labels here")
		findings = append(findings, f.saying(
			fmt.Sprintf("%s has no endpoints until new pods of %s are ready: no running pod matches its new selector",
				named(selected.owner.ID), namedSeries(idsOf(selected.now))),
			"take two steps: first roll out pods that both selectors match, then change the selector"))
	}
	return findings
}
