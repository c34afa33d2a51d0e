package rules

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/analyze/internal/relations"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
)

func init() {
	register(Rule{
		ID: "selector-lost", Severity: Error,
		Summary: "A selector matched something, and now matches nothing",
		Description: "A Service, PodDisruptionBudget, NetworkPolicy (subject or peer), ServiceMonitor or PodMonitor is left " +
			"with nothing to select. The server accepts that without a word. Empty selectors are exempt. Where a custom " +
			"resource may make the pods instead, the finding is not-analysed.",
		Remedy:      "Change the labels and the selector together, or remove the object that selects.",
		CheckTarget: checkLost,
	})
}

func checkLost(p *Pass) {
	r := p.Relations()
	losses := lists.Filter(r.Losses, func(loss relations.Loss) bool { return !loss.Operator.Exists() })
	for _, group := range lists.GroupBy(losses, func(loss relations.Loss) *model.Edit { return loss.Edit }) {
		first := group[0]
		f, selectors := aboutSelector(r, first.Selection, first.Cause), phrase.Series(lists.Map(group, relations.Loss.Title))
		for _, loss := range group {
			f.seeAlso(r.At(loss.Owner, loss.Path), "%s selects %s", loss.Title(), loss.Labels)
		}
		advice := "keep the label, or change the selector in the same step"
		switch was := first.Was[0]; {
		case !first.Same:
			advice = fmt.Sprintf("put %s back, or give the same labels to what it should select", first.Old.Labels)
			if kept := r.After.Node(was.ID); kept != nil {
				f.seeAlso(r.At(kept, kept.LabelsPath), "the labels that it matched are here")
			}
		case first.Edit != nil && first.Edit.New == nil:
			advice = "remove or repoint " + selectors + " in the same step"
		case len(first.Changes) > 0 && !first.Changes[0].Path.HasPrefix(was.LabelsPath) && first.Edit.ID == was.ID:
			advice = "keep the pod, or remove " + selectors + " in the same step"
		}
		p.Report(f.saying("%s selected %s, and will select nothing", selectors, relations.Describe(first.Was)).advising(advice))
	}
}
