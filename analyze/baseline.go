package analyze

import "slices"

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
