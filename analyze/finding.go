package analyze

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/diff"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// finding is what a rule returns. Nothing in it has been located yet.
type finding struct {
	// severity is set where it is not the rule's own.
	severity Severity
	subject  object
	at       place
	message  string
	// fix is the lines of the remedy.
	fix []string
	// evidence is what the fingerprint covers, beside the rule and the subject.
	evidence []evidence
	// causedBy is the edited object, where the subject may be another.
	causedBy object
	// others are the further objects that the finding is about.
	others []related
	// sweeping says that the evidence alone makes it the same finding in another target.
	sweeping bool

	rule  *rule
	scene *scene
}

// evidence is a field with its values, masked.
type evidence struct {
	Field    string
	Old, New tree.Value
}

type related struct {
	place
	message string
}

// place is a field of an object or, without an object, a location that the loader gave.
type place struct {
	object object
	path   manifest.Path
	given  manifest.Location
}

func (p place) locate() manifest.Location {
	if p.object.Object == nil {
		return p.given
	}
	location := p.object.Source.Locate(p.path)
	if location.Excerpt != "" && mayHoldSecret(p.object.Object) {
		location.Excerpt = ""
	}
	return location
}

// about starts a finding that the given changes cause, at the first that a user wrote.
func (e *edit) about(changes ...change) finding {
	f := finding{subject: e.object(), at: e.at(nil)}
	for _, c := range changes {
		f.evidence = append(f.evidence, e.evidence(c.Difference))
	}
	if len(changes) > 0 {
		written := slices.IndexFunc(changes, func(c change) bool { return !e.isDefaulted(c) })
		f.at = e.at(changes[max(written, 0)].Path)
	}
	return f
}

func (e *edit) evidence(d diff.Difference) evidence {
	was, now := e.mask(d.Path, d.Old, d.New)
	return evidence{d.Path.String(), was, now}
}

// saying completes a finding.
func (f finding) saying(message string, fix ...string) finding {
	f.message, f.fix = message, slices.DeleteFunc(fix, func(line string) bool { return line == "" })
	return f
}

func (f finding) withSeverity(severity Severity) finding {
	f.severity = severity
	return f
}

func digest(parts ...tree.Value) string {
	sum := sha256.Sum256([]byte(compactJSON(parts)))
	return hex.EncodeToString(sum[:6])
}

// Users store fingerprints, so what goes into one must stay as it is.
func (f finding) fingerprint() string {
	id := f.subject.id
	return digest(f.rule.ID, id.Group, id.Kind, id.Namespace, id.Name, f.evidence, when(f.causedBy.Object != nil, named(f.causedBy.id)))
}

func (f finding) export() Finding {
	id := f.subject.id
	exported := Finding{
		Rule: f.rule.ID, Severity: cmp.Or(f.scene.run.Severities[f.rule.ID], f.severity, f.rule.Severity),
		Fingerprint: f.fingerprint(), Message: oneLine(f.message), Targets: []string{f.scene.target.Name},
		Kind: id.Kind, Namespace: id.Namespace, Name: id.Name, Location: f.at.locate(), Related: []Related{},
	}
	lines := make([]string, len(f.fix))
	for i, line := range f.fix {
		lines[i] = oneLine(line)
	}
	exported.Fix = strings.Join(lines, "\n")
	const mostRelated = 20
	for _, other := range f.others {
		if other.message != "" && len(exported.Related) < mostRelated {
			exported.Related = append(exported.Related, Related{oneLine(other.message), other.locate()})
		}
	}
	return exported
}
