package analyze

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/internal/tree"
)

var replicasReset = &rule{
	Rule: Rule{
		ID: "replicas-reset", Severity: Warning,
		Summary: "Dropping replicas scales a workload down to one",
		Description: "An apply removes a field that it set before, and the server then fills in its default of 1. That happens " +
			"even where an autoscaler is about to take over, which then has to scale back up.",
		Remedy: "Make the applier give the field up before the manifest does.",
	},
	checkEdit: checkReplicasReset,
}

func checkReplicasReset(e *edit) []finding {
	before, after := e.workloads()
	if !e.updates() || e.impact == Invalid || tree.Get(e.now, "spec", "replicas") != nil || before.replicas() <= 1 || after.replicas() != 1 {
		return nil
	}
	fix := []string{"keep the field, or first make the applier forget it, by deleting replicas in:", kubectlOn(e.id, "apply edit-last-applied")}
	switch e.handling.mode {
	case apply.ServerSide:
		kept := tree.With(nil, replicasPath, before.replicas())
		kept["apiVersion"], kept["kind"] = e.new.APIVersion, e.id.Kind
		kept = tree.With(kept, tree.Path("metadata", "name"), e.id.Name)
		fix = []string{
			"keep the field, or first give it a second owner, unless an autoscaler has written it already:",
			paste("echo "+shellWord(compactJSON(kept))+" |") + kubectl(e.id, "apply", "--server-side", "--field-manager=handover", "-f", "-")[1:],
		}
	case apply.HelmMerge, apply.Replace:
		fix = []string{"keep the field, or scale back up straight after the apply:", kubectlOn(e.id, "scale", fmt.Sprint("--replicas=", before.replicas()))}
	}
	return one(e.about(e.changesAt(replicasPath)...).saying(
		fmt.Sprintf("without spec.replicas, %s is scaled down from %d pods to 1", named(e.id), before.replicas()), fix...))
}
