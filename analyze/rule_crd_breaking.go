package analyze

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/crd"
	"github.com/kdiff/kdiff/analyze/internal/graph"
)

var crdBreaking = &rule{
	Rule: Rule{
		ID: "crd-breaking", Severity: Warning,
		Summary: "A CRD change can refuse or prune objects that were valid",
		Description: "The server accepts a stricter schema without looking at existing objects. A removed field is then " +
			"pruned from them, and a new requirement or a narrower limit refuses them when they are next created or edited there.",
		Remedy: "Check the objects in the cluster against the new schema, or make the change in a new version.",
	},
	checkEdit: checkBreaking,
}

func checkBreaking(e *edit) []finding {
	if e.id.GroupKind != graph.CRD || e.impact != Update {
		return nil
	}
	breaks := crd.Breaking(e.was, e.now)
	if len(breaks) == 0 {
		return nil
	}
	f := e.about()
	f.at = e.at(breaks[0].Path)
	for i, b := range breaks {
		f.evidence = append(f.evidence, evidence{Field: b.Path.String()})
		if i > 0 {
			f.also(e.at(b.Path), b.Message)
		}
	}
	more := when(len(breaks) > 1, fmt.Sprintf(" (and %s)", counted(len(breaks)-1, "more such change")))
	return one(f.saying(fmt.Sprintf("%s can break existing objects: %s%s", named(e.id), breaks[0].Message, more),
		"make the change in a new version, or first check the objects in the cluster:", kubectl(graph.ID{}, "get", e.id.Name, "-A", "-o", "yaml")))
}
