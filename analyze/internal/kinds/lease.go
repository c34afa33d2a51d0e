package kinds

import "strings"

func leaseRules() rules {
	return rules{anyFinalizer: true, check: func(lease *place) {
		spec := lease.at("spec")
		spec.at("leaseDurationSeconds").atLeast(1)
		spec.at("leaseTransitions").atLeast(0)
		strategy := spec.at("strategy").is(func(name string) string {
			own := strings.Contains(name, "/") && labelKey(name) == ""
			return unless(own || name == "OldestEmulationVersion", "must be OldestEmulationVersion, or a name with a domain")
		})
		if !strategy.set() {
			spec.at("preferredHolder").optional().forbid("without a strategy")
		}
	}}
}
