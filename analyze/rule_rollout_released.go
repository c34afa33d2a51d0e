package analyze

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

var rolloutReleased = &rule{
	Rule: Rule{
		ID: "rollout-released", Severity: Warning,
		Summary: "An update that leaves the pod template alone can still replace pods",
		Description: "Unpausing, lowering a partition and leaving OnDelete release any template change that was held back, " +
			"which the manifests cannot show. Another ordinals.start removes pods at one end and adds pods at the other.",
		Remedy: "Check that the pods are on the current template already, or apply when a restart is welcome.",
	},
	checkEdit: checkReleased,
}

func checkReleased(e *edit) []finding {
	before, after := e.workloads()
	if !e.updates() || e.Verdict != apply.Accepted || before.idle() || after.idle() {
		return nil
	}
	if before.firstOrdinal() != after.firstOrdinal() {
		return one(e.about(e.changesAt(tree.Path("spec", "ordinals"))...).saying(
			fmt.Sprintf("%s numbers its pods from %d instead of %d: pods outside the new range are deleted, and new ones start on claims of their own",
				named(e.id), after.firstOrdinal(), before.firstOrdinal()),
			"put "+ordinalsPath.String()+" back, unless the pods are meant to move"))
	}
	if e.restarts || !after.rolls() {
		return nil
	}
	released := func(path manifest.Path, how string) []finding {
		return one(e.about(e.changesAt(path)...).saying(
			fmt.Sprintf("%s %s, so pods that are still on an older template will be replaced", named(e.id), how),
			"apply when a restart is welcome, or first check that every pod is up to date:", kubectlOn(e.id, "get", "-o", "jsonpath={.status}")))
	}
	switch {
	case before.paused():
		return released(tree.Path("spec", "paused"), "is no longer paused")
	case before.onDelete():
		return released(after.strategyPath().Field("type"), "leaves OnDelete")
	case after.partition() < before.partition():
		return released(partitionPath, fmt.Sprintf("lowers its partition from %d to %d", before.partition(), after.partition()))
	}
	return nil
}
