package analyze

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/loader/manifest"
)

// sighting is a finding in one target.
type sighting struct{ target, fingerprint string }

// origin is equal for the findings that one line causes in several targets.
type origin struct {
	rule               RuleID
	severity           Severity
	at, subject, cause manifest.Location
	evidence           string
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
			origins[i].at = exported[i].Location
			origins[i].subject, origins[i].cause = place{object: f.subject}.locate(), place{object: f.causedBy}.locate()
		}
	})
	var merged []*Finding
	byOrigin, accepted, likewise := map[origin]*Finding{}, map[*Finding]bool{}, map[*Finding][]string{}
	result.sightings = map[sighting]bool{}
	for i := range exported {
		f := &exported[i]
		seen := sighting{f.Targets[0], f.Fingerprint}
		if result.sightings[seen] = true; r.Baseline != nil && r.Baseline.sightings[seen] {
			continue
		}
		if first := byOrigin[origins[i]]; first != nil && first.Targets[len(first.Targets)-1] != seen.target {
			if f.Fix != first.Fix && strings.Contains(f.Fix, "\n"+paste("")) {
				likewise[first] = append(likewise[first], oneLine(strings.TrimPrefix(f.Namespace+"/"+f.Name, "/")+" in "+seen.target))
			}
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
		if others := likewise[f]; len(others) > 0 {
			f.Fix += "\ndo the same, with their own names, for " + series(others)
		}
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
