package analyze

import (
	"slices"

	"github.com/kdiff/kdiff/analyze/internal/fingerprint"
	"github.com/kdiff/kdiff/analyze/internal/redact"
	"github.com/kdiff/kdiff/analyze/internal/rules"
	"github.com/kdiff/kdiff/internal/lists"
)

func (c *checkedOptions) indexAcceptances() {
	c.acceptances = map[string][]Acceptance{}
	for _, one := range slices.Concat(lists.Map(c.Accept, func(stored string) Acceptance { return Acceptance{Fingerprint: stored} }), c.Acceptances) {
		c.acceptances[one.Fingerprint] = append(c.acceptances[one.Fingerprint], one)
	}
}

// acceptancesOf also honours a fingerprint that covers a value which some Secret has too. Stored
// fingerprints must keep working, and the first release hid values by their place alone.
func (a *analysis) acceptancesOf(f rules.Finding, own string) []Acceptance {
	if len(a.options.acceptances) == 0 {
		return nil
	}
	evidence := a.evidence(f, redact.ByPlace)
	for i := range evidence {
		evidence[i].Field = f.Evidence[i].Name
	}
	if first := fingerprint.Of(string(f.Rule), f.Subject.ID, evidence, f.CausedBy.ID); first != own {
		return slices.Concat(a.options.acceptances[own], a.options.acceptances[first])
	}
	return a.options.acceptances[own]
}

// splitAccepted divides the occurrences of one finding. A report gives one fingerprint for them all, so that of any counts for each.
func splitAccepted(group []occurrence) (setAside []occurrence, by []Acceptance, rest []occurrence) {
	isPresent, isAccepted, everywhere := map[string]bool{}, map[string]bool{}, false
	for _, o := range group {
		isPresent[o.Targets[0]] = true
	}
	for _, same := range lists.GroupBy(group, func(o occurrence) string { return o.Fingerprint }) {
		for _, one := range same[0].acceptances {
			if len(one.Targets) == 0 || slices.ContainsFunc(one.Targets, func(target string) bool { return isPresent[target] }) {
				by, everywhere = append(by, one), everywhere || len(one.Targets) == 0
			}
			for _, target := range one.Targets {
				isAccepted[target] = true
			}
		}
	}
	for _, o := range group {
		if everywhere || isAccepted[o.Targets[0]] {
			setAside = append(setAside, o)
		} else {
			rest = append(rest, o)
		}
	}
	return setAside, by, rest
}
