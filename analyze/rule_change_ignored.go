package analyze

import (
	"cmp"
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/diff"
	"github.com/kdiff/kdiff/analyze/internal/tree"
)

var changeIgnored = &rule{
	Rule: Rule{
		ID: "change-ignored", Severity: Warning,
		Summary: "An edited field will not reach the stored object",
		Description: "The apply succeeds, and the edit has no effect: the server resets the field, keeps its old value, or " +
			"the applier's merge drops it. An edit to a copy of an object that a later copy overrides counts too.",
		Remedy: "Make the edit in the way that the finding describes, or take it out.",
	},
	checkEdit:  checkDropped,
	checkScene: checkOverridden,
}

func checkDropped(e *edit) []finding {
	var findings []finding
	for _, drops := range groupBy(e.Dropped, func(drop apply.Drop) string { return drop.Reason }) {
		changes, paths := make([]change, len(drops)), make([]string, len(drops))
		for i, drop := range drops {
			changes[i].Difference, paths[i] = diff.Difference{Path: drop.Path, Old: drop.Old, New: drop.New}, drop.Path.String()
		}
		findings = append(findings, e.about(changes...).saying(
			fmt.Sprintf("the edit to %s will not reach %s: %s", series(paths), named(e.id), drops[0].Reason),
			advice(cmp.Or(drops[0].Fix, "take the edit out, so that the manifest says what the cluster holds"))...))
	}
	return findings
}

func checkOverridden(s *scene) []finding {
	var findings []finding
	for _, o := range s.overridden {
		if tree.Equal(peek(o.loser.Object), peek(o.winner.Object)) {
			continue
		}
		f := finding{subject: o.loser, at: place{object: o.loser}, evidence: []evidence{{Field: "overridden"}}}
		f.others = []related{{place{object: o.winner}, "this copy is applied last"}}
		findings = append(findings, f.saying(named(o.loser.id)+" is defined twice, and the later copy overrides this one",
			"merge the two copies, or give one another name"))
	}
	return findings
}
