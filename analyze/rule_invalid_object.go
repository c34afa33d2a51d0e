package analyze

import (
	"cmp"
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
)

var invalidObject = &rule{
	Rule: Rule{
		ID: "invalid-object", Severity: Error,
		Summary: "The server refuses the object, as an update and as a new one",
		Description: "A field is unknown, has the wrong type, is missing, or has a value that validation refuses. " +
			"The finding is a note where the old manifest had the same fault, and a warning where only some " +
			"releases refuse and no version was given, or where a Service needs a cluster with IPv6.",
		Remedy: "Correct the field that the finding names.",
	},
	checkEdit: checkInvalid,
}

func checkInvalid(e *edit) []finding {
	if e.impact != Invalid {
		return nil
	}
	// One bad value, such as a label that is also in the selector, can be refused in several places.
	type reason struct {
		message, value, field string
		old                   bool
	}
	var findings []finding
	for _, faults := range groupBy(e.Faults, func(fault apply.Fault) reason {
		value, _ := tree.At(e.now, fault.Path)
		return reason{fault.Message, compactJSON(value), fault.Path[max(len(fault.Path)-1, 0):].String(), e.hadAlready(fault)}
	}) {
		if faults[0].Cause != apply.NotServed {
			findings = append(findings, e.refusedObject(faults))
		}
	}
	return findings
}

func (e *edit) refusedObject(faults []apply.Fault) finding {
	fault := faults[0]
	f, _ := e.aboutFaults(faults)
	for _, other := range faults[1:] {
		f.also(e.at(other.Path), "the same holds for "+other.Path.String())
	}
	why := cmp.Or(fault.Path.String(), "it") + " " + fault.Message
	f = f.saying(fmt.Sprintf("%s will be refused: %s", named(e.id), why), advice(cmp.Or(fault.Fix, e.correction(fault)))...)
	if e.hadAlready(fault) {
		f.message += " (as before this change)"
		return f.withSeverity(Note)
	}
	// Dual-stack clusters are common, and a manifest that asks for one is seldom a slip.
	if fault.Assumption != "" && e.id.GroupKind == graph.Service && !fault.Path.HasPrefix(tree.Path("spec", "ports")) {
		f.severity, f.fix = Warning, append(f.fix, fault.Assumption)
	}
	return e.hedge(f)
}

func (e *edit) correction(fault apply.Fault) string {
	was, hadValue := tree.At(e.was, fault.Path)
	now, hasValue := tree.At(e.now, fault.Path)
	isScalar := func(value tree.Value) bool { return value != nil && tree.Map(value) == nil && tree.List(value) == nil }
	switch {
	case fault.Cause == apply.UnknownField:
		return "check the field's spelling and indentation, or remove it"
	case fault.Cause == apply.WrongType:
		return "write the value in the form that the field takes"
	case fault.Cause == apply.TooLarge:
		return "apply it with --server-side, which needs no annotation"
	case hadValue && !hasValue:
		return "put the field back"
	case !hasValue:
		return "set " + fault.Path.String()
	case e.old != nil && isScalar(was) && !tree.Equal(was, now) && !mayHoldSecret(e.old):
		return "correct the value, or put " + shown(was) + " back"
	}
	return "change the field to meet that rule, or undo the edit"
}
