package analyze

import (
	"slices"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
)

const thenApply = "then apply again"

// expires reports whether the stored object is a Job that deletes itself.
func (e *edit) expires() bool {
	return e.id.GroupKind == graph.Job && tree.Get(e.Before, "spec", "ttlSecondsAfterFinished") != nil
}

// needsDeletion is false where an edit to the manifest clears every refusal.
func (e *edit) needsDeletion() bool {
	return e.impact == Replace && (e.handling.recreatedBy != "" || len(e.Faults) == 0 ||
		slices.ContainsFunc(e.Faults, func(fault apply.Fault) bool { return fault.Cause == apply.Immutable && fault.Fix == "" }))
}

// replaceRemedy says how to get past a refused update.
func (e *edit) replaceRemedy(fault apply.Fault, changes []change) []string {
	switch {
	case fault.Fix != "":
		return advice(fault.Fix)
	case fault.Cause == apply.Leftover:
		return []string{"set " + fault.Path.String() + " to null in the manifest, so that the apply clears it"}
	case fault.Cause == apply.Conflict:
		return []string{"leave the field to its other manager, or apply with --force-conflicts to take it over"}
	case e.id.GroupKind == graph.StatefulSet:
		return e.statefulSetRemedy(fault, changes)
	}
	return []string{e.deletionAdvice(), kubectlOn(e.id, "delete"), thenApply}
}

// deletionAdvice leads up to the command that deletes the object, and says what that costs.
func (e *edit) deletionAdvice() string {
	switch e.id.Kind {
	case "PersistentVolumeClaim":
		return "undo the edit, or copy the data to a claim with a new name. Deleting this one LOSES ITS DATA unless the volume is retained:"
	case "PersistentVolume":
		return "undo the edit, or add a volume with a new name. Deleting this one LOSES ITS DATA unless its reclaim policy is Retain:"
	case "CustomResourceDefinition":
		return "undo the edit, or export its objects first. Deleting a CRD DELETES EVERY OBJECT of its kind:"
	case "Deployment", "DaemonSet", "ReplicaSet":
		return "undo the edit, or deploy under a new name and remove this one afterwards. Deleting it first stops all its pods:"
	case "Job":
		return "give the Job a new name, or delete the old one; either way it runs again:"
	case "Pod":
		return "delete the Pod, which stops it:"
	case "Service":
		return "undo the edit, or delete the Service, which gives up its cluster IP, node ports and load balancer:"
	case "ConfigMap", "Secret":
		return "use a new name and point the workloads at it; or delete this one, and restart the pods that use it afterwards:"
	case "RoleBinding", "ClusterRoleBinding":
		return "add a binding with a new name, or delete this one, which withdraws its access for the moment:"
	case "StorageClass":
		return "add a class with a new name, or delete this one; existing volumes stay as they are:"
	}
	if e.isCustom() {
		return "undo the edit, or delete the object. Its controller may then delete what it manages, DATA INCLUDED:"
	}
	return "undo the edit, or delete the object:"
}
