package analyze

import (
	"cmp"
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/diff"
)

var changeIgnored = &rule{
	Rule: Rule{
		ID: "change-ignored", Severity: Warning,
		Summary: "An edited field will not reach the stored object",
		Description: "The apply succeeds, and the edit has no effect: the server resets the field, keeps its old value, or " +
			"the applier's merge drops it. It is a note for a Helm hook that no upgrade runs.",
		Remedy: "Make the edit in the way that the finding describes, or take it out.",
	},
	checkEdit: checkDropped,
}

func checkDropped(e *edit) []finding {
	var findings []finding
	for _, drops := range groupBy(e.Dropped, func(drop apply.Drop) string { return drop.Reason }) {
		changes, paths := make([]change, len(drops)), make([]string, len(drops))
		for i, drop := range drops {
			changes[i].Difference, paths[i] = diff.Difference{Path: drop.Path, Old: drop.Old, New: drop.New}, drop.Path.String()
		}
		f := e.about(changes...)
		if e.handling.skipIsUsual {
			f.severity = Note
		}
		findings = append(findings, f.saying(
			fmt.Sprintf("the edit to %s will not reach %s: %s", series(paths), named(e.id), drops[0].Reason),
			advice(cmp.Or(drops[0].Fix, "take the edit out, so that the manifest says what the cluster holds"))...))
	}
	return findings
}
