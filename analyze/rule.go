package analyze

import "slices"

// RuleID names a rule in reports and in the config.
type RuleID string

// Rule describes one kind of finding.
type Rule struct {
	ID RuleID `json:"id"`
	// Severity is the usual one. Description says where a finding gets another.
	Severity Severity `json:"severity"`
	// Summary is one line.
	Summary     string `json:"summary"`
	Description string `json:"description"`
	Remedy      string `json:"remedy"`
}

// rule is a Rule with its checks, either of which may be nil.
type rule struct {
	Rule
	checkEdit  func(*edit) []finding
	checkScene func(*scene) []finding
}

var rules = []*rule{
	immutableField, invalidObject, changeIgnored,
	rollout, rolloutHeld, rolloutReleased, rolloutDowntime, rolloutStuck, replicasReset,
	dataLoss, expansionUnsupported, volumeOrphaned,
	labelOverwritten, selectorLost, selectorGained, selectorGap, selectorOverlap, referenceBroken, staleConfig,
	crdBreaking, apiRemoved, apiDeprecated, storageVersion, versionSkew, notAnalysed,
}

// Rules describes every rule.
func Rules() []Rule {
	described := make([]Rule, len(rules))
	for i, r := range rules {
		described[i] = r.Rule
	}
	return described
}

func (s *scene) check() []finding {
	perRule := make([][]finding, len(rules))
	for i, r := range rules {
		if r.checkEdit != nil {
			for _, e := range s.edits {
				perRule[i] = append(perRule[i], r.checkEdit(e)...)
			}
		}
		if r.checkScene != nil {
			perRule[i] = append(perRule[i], r.checkScene(s)...)
		}
		s.attribute(r, perRule[i])
	}
	return slices.Concat(perRule...)
}

func (s *scene) attribute(r *rule, findings []finding) []finding {
	for i := range findings {
		findings[i].rule, findings[i].scene = r, s
	}
	return findings
}

func one(f finding) []finding { return []finding{f} }

// groupBy keeps the order in which the keys first occur.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	indexes := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := indexes[k]; !seen {
			indexes[k], groups = len(groups), append(groups, nil)
		}
		groups[indexes[k]] = append(groups[indexes[k]], item)
	}
	return groups
}
