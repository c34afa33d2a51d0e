package analyze

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/fingerprint"
	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/analyze/internal/redact"
	"github.com/kdiff/kdiff/analyze/internal/remedy"
	"github.com/kdiff/kdiff/analyze/internal/rules"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// clusterTarget is the target of the findings that are about the cluster itself.
const clusterTarget = "cluster"

// mostRelated bounds the other places that a finding lists.
const mostRelated = 20

// occurrence is a finding in one target.
type occurrence struct {
	Finding
	origin origin
	// accepted says that the config lists its fingerprint.
	accepted    bool
	hasCommands bool
}

// origin is equal for the findings that one line causes in several targets.
type origin struct {
	rule               RuleID
	severity           Severity
	at, subject, cause manifest.Location
	evidence           string
	needsPull          bool
}

// findings filters what the rules found, merges it across targets, and puts the worst first.
func (a *analysis) findings(found []rules.Finding) (open, accepted []Finding) {
	found = lists.Filter(found, func(f rules.Finding) bool { return a.options.Severities[RuleID(f.Rule)] != Off && a.keeps(f) })
	baseline := newBaseline(a.options.Baseline)
	open, accepted = []Finding{}, []Finding{}
	var unpulled []Finding
	for _, group := range groupByOrigin(parallel.Map(found, a.occurrence)) {
		switch group = baseline.subtract(group); {
		case len(group) == 0:
		case slices.ContainsFunc(group, func(o occurrence) bool { return o.accepted }):
			accepted = append(accepted, a.merge(group))
		case group[0].origin.needsPull:
			unpulled = append(unpulled, a.merge(group))
		default:
			open = append(open, a.merge(group))
		}
	}
	if len(unpulled) > 0 {
		open = append(open, a.asOnePull(unpulled))
	}
	worstFirst := func(a, b Finding) int {
		return cmp.Or(b.Severity.rank()-a.Severity.rank(), compareLocations(a.Location, b.Location))
	}
	slices.SortStableFunc(open, worstFirst)
	slices.SortStableFunc(accepted, worstFirst)
	return open, accepted
}

// keeps applies the selectors. A finding about no object stays, since what it stands for may hold any.
func (a *analysis) keeps(f rules.Finding) bool {
	matches := func(o model.Object) bool { return o.Exists() && a.options.filter.Keeps(f.Target, o) }
	return !f.Subject.Exists() || matches(f.Subject) || matches(f.At.Object) ||
		slices.ContainsFunc(f.Related, func(other rules.Related) bool { return matches(other.Object) })
}

func (a *analysis) occurrence(f rules.Finding) occurrence {
	id, target := f.Subject.ID, clusterTarget
	if f.Target != nil {
		target = f.Target.Name
	}
	evidence := a.evidence(f, a.redactor.Values)
	o := occurrence{Finding: Finding{
		Rule: RuleID(f.Rule), Severity: cmp.Or(a.options.Severities[RuleID(f.Rule)], Severity(f.Severity)),
		Fingerprint: fingerprint.Of(string(f.Rule), id, evidence, f.CausedBy.ID),
		Message:     a.line(f.Message), Targets: []string{target},
		Kind: id.Kind, Namespace: id.Namespace, Name: id.Name, Location: a.redactor.Locate(f.At), Related: []Related{},
	}}
	o.Fix = strings.Join(lists.Map(f.Fix, func(line remedy.Line) string {
		o.hasCommands = o.hasCommands || line.IsCommand
		return phrase.When(line.IsCommand, "  ") + a.line(line.Text)
	}), "\n")
	for _, other := range f.Related {
		if other.Message != "" && len(o.Related) < mostRelated {
			o.Related = append(o.Related, Related{a.line(other.Message), a.redactor.Locate(other.Place)})
		}
	}
	o.accepted = len(a.options.Accept) > 0 && (slices.Contains(a.options.Accept, o.Fingerprint) || a.acceptedUnredacted(f))
	o.origin = origin{rule: o.Rule, severity: o.Severity, needsPull: f.NeedsPull}
	if len(a.Targets) > 1 {
		if o.origin.evidence = tree.JSON(evidence); !f.SameEverywhere {
			o.origin.at, o.origin.subject, o.origin.cause = o.Location, f.Subject.At(nil).Locate(), f.CausedBy.At(nil).Locate()
		}
	}
	return o
}

func (a *analysis) evidence(f rules.Finding, hide func(redact.Field) (was, now tree.Value)) []fingerprint.Evidence {
	return lists.Map(f.Evidence, func(e rules.Evidence) fingerprint.Evidence {
		was, now := hide(e.Field)
		return fingerprint.Evidence{Field: a.redactor.Text(e.Name), Old: was, New: now}
	})
}

// acceptedUnredacted honours a fingerprint that covers a value which some Secret has too. Stored
// fingerprints must keep working, and the first release hid values by their place alone.
func (a *analysis) acceptedUnredacted(f rules.Finding) bool {
	evidence := a.evidence(f, redact.ByPlace)
	for i := range evidence {
		evidence[i].Field = f.Evidence[i].Name
	}
	return slices.Contains(a.options.Accept, fingerprint.Of(string(f.Rule), f.Subject.ID, evidence, f.CausedBy.ID))
}

// groupByOrigin puts together the occurrences of one finding, at most one from each target.
func groupByOrigin(all []occurrence) (groups [][]occurrence) {
	indexes := map[origin]int{}
	for _, o := range all {
		if i, known := indexes[o.origin]; known && o.origin.evidence != "" && groups[i][len(groups[i])-1].Targets[0] != o.Targets[0] {
			groups[i] = append(groups[i], o)
		} else {
			indexes[o.origin], groups = len(groups), append(groups, []occurrence{o})
		}
	}
	return groups
}

// merge gives a finding the first target's names, and lists every target.
func (a *analysis) merge(group []occurrence) Finding {
	merged := group[0].Finding
	var otherNames []string
	for _, o := range group[1:] {
		merged.Targets = append(merged.Targets, o.Targets[0])
		if o.Fingerprint != merged.Fingerprint {
			merged.OtherFingerprints = append(merged.OtherFingerprints, o.Fingerprint)
		}
		if o.hasCommands && o.Fix != merged.Fix {
			otherNames = append(otherNames, a.line(strings.TrimPrefix(o.Namespace+"/"+o.Name, "/")+" in "+o.Targets[0]))
		}
	}
	merged.OtherFingerprints = lists.Distinct(merged.OtherFingerprints)
	if len(otherNames) > 0 {
		merged.Fix += "\ndo the same, with their own names, for " + phrase.Series(otherNames)
	}
	return merged
}

// baseline has, for each fingerprint of an earlier result, the sets of targets that it was found in.
type baseline map[string][]map[string]bool

func newBaseline(result *Result) baseline {
	if result == nil {
		return nil
	}
	known := baseline{}
	for _, f := range slices.Concat(result.Findings, result.Accepted) {
		targets := map[string]bool{}
		for _, target := range f.Targets {
			targets[target] = true
		}
		for _, stored := range append([]string{f.Fingerprint}, f.OtherFingerprints...) {
			known[stored] = append(known[stored], targets)
		}
	}
	return known
}

// subtract takes out the occurrences that the earlier result had. A stored result may give only the
// first target's fingerprint, so that one counts for all of a group.
func (b baseline) subtract(group []occurrence) []occurrence {
	first := b[group[0].Fingerprint]
	return slices.DeleteFunc(group, func(o occurrence) bool {
		return slices.ContainsFunc(slices.Concat(first, b[o.Fingerprint]), func(targets map[string]bool) bool { return targets[o.Targets[0]] })
	})
}
