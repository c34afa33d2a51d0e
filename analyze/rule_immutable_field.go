package analyze

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/apply"
)

var immutableField = &rule{
	Rule: Rule{
		ID: "immutable-field", Severity: Error,
		Summary: "The server refuses the update, but would accept the object as a new one",
		Description: "Some fields are fixed when an object is created: a selector, a StatefulSet's claim templates, a Job's " +
			"pod template. An apply that changes one fails. So does one that leaves an old value behind which clashes with " +
			"the new ones. The finding is a note where the applier recreates the object by itself and no data is lost, and " +
			"a warning for a Job that may have been cleaned up already, or where only some releases refuse and no version was given.",
		Remedy: "Undo the edit, or recreate the object as the finding describes. A value left behind is cleared with an explicit null.",
	},
	checkEdit: checkImmutable,
}

func checkImmutable(e *edit) []finding {
	if e.impact != Replace {
		return nil
	}
	var findings []finding
	area := func(fault apply.Fault) string {
		return when(e.handling.recreatedBy == "", fault.Path[:min(2, len(fault.Path))].String())
	}
	for _, faults := range groupBy(e.causingFaults(), area) {
		findings = append(findings, e.refusedUpdate(faults))
	}
	if len(findings) > 0 {
		return findings
	}
	raised := e.refusedChanges()
	if len(raised) == 0 {
		return one(e.recreation(e.about(e.changes...), "the applier never updates it in place"))
	}
	return one(e.about(raised...).saying(
		fmt.Sprintf("%s will be replaced: %s", named(e.id), raised[0].reason),
		"undo the edit or, if the replacement is planned, accept this finding"))
}

func (e *edit) refusedUpdate(faults []apply.Fault) finding {
	fault := faults[0]
	f, changes := e.aboutFaults(faults)
	why := fault.Path.String() + " " + fault.Message
	if len(changes) > 0 && e.inClaimTemplates(fault.Path) {
		why = changes[0].Path.String() + " changes, and claim templates cannot"
	}
	if len(faults) > 1 {
		why += fmt.Sprintf(" (and %s)", counted(len(faults)-1, "more field"))
	}
	if e.handling.recreatedBy != "" {
		return e.recreation(f, why)
	}
	f = f.saying(fmt.Sprintf("this apply will be refused for %s: %s", named(e.id), why), e.replaceRemedy(fault, changes)...)
	if applier := e.applierThatRecreates(); applier != "" {
		f.fix = append(f.fix, fmt.Sprintf("its annotations make %s recreate it; if that is what applies it, give kdiff --applier %[1]s", applier))
	}
	if e.expires() {
		f.severity = Warning
		f.message += "; that is, unless ttlSecondsAfterFinished has removed the Job by then"
	}
	return e.hedge(f)
}

func (e *edit) recreation(f finding, why string) finding {
	message := fmt.Sprintf("%s will be deleted and recreated, because of %s: %s", named(e.id), e.handling.recreatedBy, why)
	if loss, loses := e.loss(); loses {
		return f.saying(message+"; that loses data", "undo the edit, or back the data up first").withSeverity(loss.severity)
	}
	return f.saying(message, e.afterRecreation()...).withSeverity(Note)
}

// aboutFaults starts a finding at the field that the server names.
func (e *edit) aboutFaults(faults []apply.Fault) (finding, []change) {
	var changes []change
	seen := map[*change]bool{}
	for _, fault := range faults {
		for _, c := range e.blamed(fault) {
			if !seen[c] {
				seen[c], changes = true, append(changes, *c)
			}
		}
	}
	f := e.about(changes...)
	f.evidence = append(f.evidence, evidence{Field: faults[0].Path.String()})
	// A missing field has no line, and neither has one that only the stored object holds.
	if path := e.written(faults[0].Path); len(changes) == 0 || has(e.now, path) && !f.at.path.HasPrefix(path) {
		f.at = e.at(path)
	}
	return f, changes
}

// hedge softens a refusal that depends on a release which the user did not name.
func (e *edit) hedge(f finding) finding {
	if e.acceptedIn != 0 {
		f.severity = Warning
		f.message += fmt.Sprintf(" (in Kubernetes %s, which is assumed; %s accepts it)", e.scene.release, e.acceptedIn)
		f.fix = append(f.fix, "give the cluster's version with --kube-version for a firm answer")
	}
	return f
}
