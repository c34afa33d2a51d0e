package analyze

import (
	"regexp"
	"slices"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/internal/tree"
)

// classify turns the server's outcome into the impact of the object and of each changed field.
func (e *edit) classify() {
	switch {
	case e.Verdict == apply.Refused:
		e.impact = Invalid
	case e.Verdict == apply.NeedsReplace:
		e.impact = Replace
	case !e.updates():
		e.impact = Create
	case !tree.Equal(e.Before, e.After):
		e.impact = Update
	case len(e.Dropped) > 0:
		e.impact = Ignored
	default:
		e.impact = Unchanged
	}
	e.listChanges()
	e.blameFaults()
	if e.impact == Update || e.impact == Replace {
		e.raiseConfigured()
	}
	if e.impact == Update && e.handling.alwaysRecreated {
		e.impact = Replace
	}
	e.restarts = e.Verdict == apply.Accepted && slices.ContainsFunc(e.changes, func(c change) bool { return c.restarts })
	if e.impact == Update && e.restarts {
		e.impact = Rollout
	}
	e.noteAssumptions()
}

// blameFaults gives the refusal's impact to the changes that cause it.
func (e *edit) blameFaults() {
	for _, fault := range e.causingFaults() {
		for _, c := range e.blamed(fault) {
			if c.impact != e.impact {
				c.impact, c.reason = e.impact, fault.Message
				if !c.Path.HasPrefix(fault.Path) {
					c.reason = fault.Path.String() + " " + fault.Message
				}
			}
		}
	}
}

// causingFaults leaves out the faults on unedited fields, where an edited one forces a replacement anyway.
func (e *edit) causingFaults() []apply.Fault {
	edited := slices.DeleteFunc(slices.Clone(e.Faults), func(fault apply.Fault) bool {
		return !slices.ContainsFunc(e.changes, func(c change) bool { return tree.Crosses(c.Path, fault.Path) })
	})
	if e.impact == Replace && slices.ContainsFunc(edited, func(fault apply.Fault) bool { return fault.Cause == apply.Immutable }) {
		return edited
	}
	return e.Faults
}

// blamed returns the changes to a fault's field or, if it has none, the nearest ones.
func (e *edit) blamed(fault apply.Fault) []*change {
	var found []*change
	for depth := len(fault.Path); depth >= 0 && len(found) == 0; depth-- {
		for i := range e.changes {
			if c := &e.changes[i]; c.impact != Ignored && tree.Crosses(c.Path, fault.Path[:depth]) {
				found = append(found, c)
			}
		}
		if e.hadAlready(fault) || fault.Cause == apply.TooLarge {
			break
		}
	}
	return found
}

// hadAlready reports whether OLD was refused for the same reason.
func (e *edit) hadAlready(fault apply.Fault) bool {
	return slices.ContainsFunc(e.OldFaults, func(old apply.Fault) bool {
		return old.Cause == fault.Cause && old.Path.String() == fault.Path.String() &&
			numbers.ReplaceAllString(old.Message, "") == numbers.ReplaceAllString(fault.Message, "")
	})
}

// numbers are the sizes and lengths in a message, which can differ while the fault stays.
var numbers = regexp.MustCompile(`\d+`)

// raiseConfigured applies Options.Impacts.
func (e *edit) raiseConfigured() {
	for _, field := range e.scene.run.impacts {
		for i := range e.changes {
			c := &e.changes[i]
			if !field.appliesTo(e.id.Kind) || c.impact == Ignored || !field.touches(*c) || field.impact.rank() <= c.impact.rank() {
				continue
			}
			c.impact, c.raised = field.impact, true
			c.restarts = field.impact == Rollout || e.inTemplate(c.Path)
			c.reason = e.topic(*c) + ", which the configuration counts as a " + string(field.impact)
			if field.impact == Replace {
				e.impact = Replace
			}
		}
	}
}

// touches also holds for a list item that comes or goes with the field inside it.
func (m fieldMatcher) touches(c change) bool {
	if m.pattern.Covers(c.Path) {
		return true
	}
	if !m.pattern.Crosses(c.Path) {
		return false
	}
	rest := m.pattern[len(c.Path):]
	return c.Reordered || len(rest.Find(c.Old))+len(rest.Find(c.New)) > 0
}

func (e *edit) noteAssumptions() {
	if e.impact == Create && e.new.Name == "" {
		e.assume("It has only a generateName, so it is taken to be sent with kubectl create or as a hook; kubectl apply refuses it.")
	}
	if len(e.obscured) > 0 && e.impact != Invalid {
		if e.impact == Unchanged || e.impact == Ignored {
			e.impact = Update
		}
		e.assume("The value of " + e.obscured[0].Path.String() + " is not known; it is taken to be one that the server accepts.")
	}
}

func (e *edit) assume(sentence string) {
	if e.Assumption != "" {
		e.Assumption += " "
	}
	e.Assumption += sentence
}
