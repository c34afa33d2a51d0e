package rules

import (
	"cmp"
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/diff"
	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/analyze/internal/operators"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/tree"
)

// reportEffects gives a finding for each effect that an operator's pack has for an edit. The format takes
// the object, a clause for the edit, and a clause for the reason.
func reportEffects(p *Pass, e *model.Edit, outcome operators.Outcome, format string) {
	for _, effect := range e.EffectsOf(outcome) {
		f := aboutEffect(e, effect).saying(format, e.ID, describeEffect(p, e, effect), model.Reason(effect))
		if effect.Fix != "" || cmp.Or(f.Severity, p.rule.Severity) != Note {
			f = f.advising(model.Advice(effect))
		}
		p.Report(f)
	}
}

func aboutEffect(e *model.Edit, effect operators.Effect) Finding {
	changes := e.ChangesOf(effect)
	f := about(e, changes...).withSeverity(Severity(effect.Severity))
	if f.Evidence = append(f.Evidence, fact(effect.FullID(), nil, nil)); len(changes) == 0 {
		f.At = e.At(effect.Fields[0].Path)
	}
	return f
}

// describeEffect says what changes, as in "spec.size goes from 2 to 1".
func describeEffect(p *Pass, e *model.Edit, effect operators.Effect) string {
	fields := lists.Map(e.ChangesOf(effect), func(c model.Change) diff.Difference { return c.Difference })
	// A fact about one value knows its default. One about a whole section is better told by what changes in it.
	if own := effect.Fields[0]; len(fields) == 0 || isScalar(own.Old) && isScalar(own.New) {
		fields = effect.Fields
	}
	field, more := fields[0], phrase.When(len(fields) > 1, " (with "+phrase.Counted(len(fields)-1, "more field")+")")
	switch {
	case len(field.Path) == 0:
		return "it is written so"
	case field.Old == nil && field.New == nil:
		return field.Path.String() + " is not set"
	case field.Old == nil || tree.Equal(field.Old, field.New):
		return field.Path.String() + " is set" + more
	case field.New == nil:
		return field.Path.String() + " is removed" + more
	case isScalar(field.Old) && isScalar(field.New):
		return fmt.Sprintf("%s goes from %s to %s%s", field.Path, p.Quote(e, field.Path, field.Old), p.Quote(e, field.Path, field.New), more)
	}
	return field.Path.String() + " changes" + more
}

func isScalar(value tree.Value) bool {
	return value != nil && tree.Map(value) == nil && tree.List(value) == nil
}
