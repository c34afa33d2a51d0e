package analyze

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/diff"
	"github.com/kdiff/kdiff/analyze/internal/tree"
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
	if isSecret(p.object.Kind) {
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
	was, now := mask(e.id.Kind, d.Path, d.Old, d.New)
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
	return digest(f.rule.ID, id.Group, id.Kind, id.Namespace, id.Name, f.evidence)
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

// sighting is a finding in one target.
type sighting struct{ target, fingerprint string }

// origin is equal for the findings that one line causes in several targets.
type origin struct {
	rule        RuleID
	severity    Severity
	at, subject manifest.Location
	evidence    string
}

// publish adds the findings to the result: filtered, merged across targets, and worst first.
func (r *run) publish(findings []finding, result *Result) {
	findings = slices.DeleteFunc(findings, func(f finding) bool {
		return r.Severities[f.rule.ID] == Off || !r.filter.keepsFinding(f)
	})
	exported, origins := make([]Finding, len(findings)), make([]origin, len(findings))
	eachIndex(len(findings), func(i int) {
		f := findings[i]
		exported[i] = f.export()
		origins[i] = origin{rule: f.rule.ID, severity: exported[i].Severity, evidence: digest(f.evidence)}
		if !f.sweeping && len(r.scenes) > 1 {
			origins[i].at, origins[i].subject = exported[i].Location, place{object: f.subject}.locate()
		}
	})
	var merged []*Finding
	byOrigin, accepted := map[origin]*Finding{}, map[*Finding]bool{}
	result.sightings = map[sighting]bool{}
	for i := range exported {
		f := &exported[i]
		seen := sighting{f.Targets[0], f.Fingerprint}
		if result.sightings[seen] = true; r.Baseline != nil && r.Baseline.sightings[seen] {
			continue
		}
		if first := byOrigin[origins[i]]; first != nil && first.Targets[len(first.Targets)-1] != seen.target {
			first.Targets, f = append(first.Targets, seen.target), first
		} else {
			byOrigin[origins[i]], merged = f, append(merged, f)
		}
		accepted[f] = accepted[f] || slices.Contains(r.Accept, seen.fingerprint)
	}
	slices.SortStableFunc(merged, func(a, b *Finding) int {
		return cmp.Or(b.Severity.rank()-a.Severity.rank(), compareLocations(a.Location, b.Location))
	})
	result.Findings, result.Accepted = []Finding{}, []Finding{}
	for _, f := range merged {
		if accepted[f] {
			result.Accepted = append(result.Accepted, *f)
		} else {
			result.Findings = append(result.Findings, *f)
		}
	}
}

func compareLocations(a, b manifest.Location) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
}
