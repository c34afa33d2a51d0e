package storage

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/kdiff/kdiff/analyze/internal/applier"
	"github.com/kdiff/kdiff/analyze/internal/kinds"
	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/analyze/internal/operators"
	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/tree"
)

// Cause is the way in which an edit destroys data.
type Cause int

// The causes of a loss.
const (
	// Deleted is a claim, volume, Namespace, CRD or resource with data that is deleted, or that must be to take the edit.
	Deleted Cause = iota
	// SetDeleted and SetScaledDown are a StatefulSet whose retention policy deletes claims.
	SetDeleted
	SetScaledDown
)

// Loss is data that an edit destroys.
type Loss struct {
	Cause Cause
	// ByOperator is what an operator deletes with its resource.
	ByOperator []*operators.Deletion
	// Retained says that the manifests show the storage to outlive its claim, and RetainedAt where, for Deleted.
	Retained   bool
	RetainedAt model.Place
	// SurvivesIn names another target that has the object, if the edit retires a whole variant that nothing is known to apply.
	SurvivesIn string
	// AbsentBy names a marker for which the object may never have been created.
	AbsentBy string
}

// IsCertain reports whether nothing suggests that the data survives.
func (l *Loss) IsCertain() bool { return !l.Retained && l.SurvivesIn == "" && l.AbsentBy == "" }

// LossOf returns the data that an edit destroys, or nil.
func LossOf(e *model.Edit) *Loss {
	switch {
	case e.ID.GroupKind == kube.StatefulSet:
		return lossOfClaims(e)
	case !e.Removes() && !e.NeedsDeletion():
		return nil
	}
	loss := &Loss{Cause: Deleted}
	// A refusal by an operator's own webhook is answered by undoing the edit, unless the applier forces it.
	if e.IsCustom() && (e.Removes() || e.Handling.RecreatedBy != "") {
		loss.ByOperator = e.Operator().Losses(e.ID, e.Before)
	}
	if kind := e.ID.GroupKind; !kube.HoldsData(kind) && kind != kube.CRD && len(loss.ByOperator) == 0 {
		return nil
	}
	loss.SurvivesIn, loss.AbsentBy = survivesIn(e), applier.MayNeverHaveExisted(e.Target.Delivery, e.ForApplier())
	switch e.ID.GroupKind {
	case kube.Volume:
		loss.RetainedAt, loss.Retained = volumeRetains(e.Target, e.Object())
	case kube.Claim:
		loss.RetainedAt, loss.Retained = retains(e.Target, e.ID, Claim(e.Before))
	}
	return loss
}

func lossOfClaims(e *model.Edit) *Loss {
	const deletes = appsv1.DeletePersistentVolumeClaimRetentionPolicyType
	before, after := e.Workloads()
	loss := &Loss{}
	switch {
	case before.Retention.WhenDeleted == deletes && (e.Removes() || e.NeedsDeletion() && e.Handling.RecreatedBy != ""):
		loss.Cause = SetDeleted
	case e.Updates() && e.Impact != model.Invalid && after.Retention.WhenScaled == deletes && before.PodsMissingFrom(after) > 0:
		loss.Cause = SetScaledDown
	default:
		return nil
	}
	loss.Retained = !slices.ContainsFunc(before.ClaimTemplates, func(template corev1.PersistentVolumeClaim) bool {
		_, retained := retains(e.Target, kube.ID{}, &template)
		return !retained
	})
	return loss
}

func survivesIn(e *model.Edit) string {
	if len(e.Target.New) > 0 || applier.IsController(e.Target.Delivery.Applier) || e.Target.Cluster.Name != "" {
		return ""
	}
	for _, other := range e.Target.Comparison.Targets {
		if o := other.Find(e.ID); len(other.New) > 0 && o.Exists() && (o.Edit == nil || o.Edit.New != nil) {
			return other.Name
		}
	}
	return ""
}

// retains finds the reclaim policy of a claim's volume, or else of its class. A claim template has no ID.
func retains(target *model.Target, id kube.ID, claim *corev1.PersistentVolumeClaim) (model.Place, bool) {
	for _, volume := range target.Cluster.OfKind(kube.Volume, false) {
		before, _ := target.Stored(volume)
		bound := kinds.As[corev1.PersistentVolume](before).Spec.ClaimRef
		if volume.ID.Name == claim.Spec.VolumeName || bound != nil && id.Name != "" && bound.Name == id.Name && bound.Namespace == id.Namespace {
			return volumeRetains(target, volume)
		}
	}
	// The old class counts, since a volume keeps the policy that it was made with.
	class := ClassOf(target, claim)
	before, _ := target.Stored(class)
	policy := kinds.As[storagev1.StorageClass](before).ReclaimPolicy
	return class.At(tree.Path("reclaimPolicy")), policy != nil && *policy == corev1.PersistentVolumeReclaimRetain
}

// volumeRetains goes by the new policy only where the volume takes it in place.
func volumeRetains(target *model.Target, volume model.Object) (model.Place, bool) {
	before, stored := target.Stored(volume)
	if stored == nil || volume.Edit != nil && volume.Edit.Impact == model.Replace {
		stored = before
	}
	policy := kinds.As[corev1.PersistentVolume](stored).Spec.PersistentVolumeReclaimPolicy
	return volume.At(tree.Path("spec", "persistentVolumeReclaimPolicy")), policy == corev1.PersistentVolumeReclaimRetain
}
