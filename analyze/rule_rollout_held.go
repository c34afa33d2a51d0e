package analyze

import (
	"fmt"
	"slices"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/internal/tree"
)

var rolloutHeld = &rule{
	Rule: Rule{
		ID: "rollout-held", Severity: Warning,
		Summary: "The pod template changes, but some or all pods stay as they are",
		Description: "The OnDelete strategy, a paused Deployment or a StatefulSet's partition keeps running pods on the old " +
			"template. The apply succeeds and the change is not live.",
		Remedy: "Delete the pods one at a time, resume the Deployment, or lower the partition.",
	},
	checkEdit: checkHeld,
}

func checkHeld(e *edit) []finding {
	_, after := e.workloads()
	if !e.updates() || e.Verdict != apply.Accepted || !after.canRoll() || after.idle() {
		return nil
	}
	changes := e.changesAt(tree.Path("spec", "template"))
	// An operator that the config knows of replaces the pods itself.
	if len(changes) == 0 || e.restarts && slices.ContainsFunc(changes, func(c change) bool { return c.raised }) {
		return nil
	}
	held := func(which, why string, fix ...string) []finding {
		return one(e.about(changes...).saying(fmt.Sprintf("the pod template of %s changes, but %s: %s", named(e.id), which, why), fix...))
	}
	const all = "its pods stay as they are"
	switch partition := after.partition(); {
	case after.paused():
		return held(all, "it is paused", "set spec.paused to false when the pods should follow")
	case after.onDelete():
		return held(all, "its update strategy is OnDelete",
			"after the apply, delete its pods one at a time, or set spec.updateStrategy.type to RollingUpdate")
	case partition > 0:
		which := all
		if partition < after.replicas() {
			which = fmt.Sprintf("%d of its %d pods %s", partition, after.replicas(), plural(partition, "stays as it is", "stay as they are"))
		}
		return held(which, fmt.Sprint("its partition is ", partition), "lower "+partitionPath.String()+" to 0 when the rest should follow")
	}
	return nil
}
