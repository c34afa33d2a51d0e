package analyze

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

var dataLoss = &rule{
	Rule: Rule{
		ID: "data-loss", Severity: Error,
		Summary: "The change deletes something that holds data",
		Description: "A claim, volume, Namespace or CRD is deleted or must be replaced, or a StatefulSet whose retention policy " +
			"says Delete is deleted or scaled down. The finding is a warning where the manifests show that the volume is " +
			"retained, or where a whole target is retired and another has the same object. An object that the applier keeps loses nothing.",
		Remedy: "Keep the object or back its data up. If the loss is planned, accept the finding by its fingerprint.",
	},
	checkEdit: func(e *edit) []finding {
		if f, loses := e.loss(); loses {
			return one(f)
		}
		return nil
	},
}

// loss returns the finding for an edit that destroys data.
func (e *edit) loss() (finding, bool) {
	if e.id.GroupKind == graph.StatefulSet {
		return e.claimsLost()
	}
	if !e.removes() && !e.needsDeletion() {
		return finding{}, false
	}
	what := map[schema.GroupKind]string{
		graph.Claim:     "the data on its volume",
		graph.Volume:    "the data that it holds",
		graph.Namespace: "everything in it, claims included",
		graph.CRD:       "every " + tree.String(e.Before, "spec", "names", "kind") + " in the cluster",
	}[e.id.GroupKind]
	if what == "" {
		return finding{}, false
	}
	f, fate, fix := e.about(), "is deleted", "keep it in the manifests"
	if e.new != nil {
		f, fate, fix = e.about(e.refusedChanges()...), "must be deleted to take this change", "undo the edit"
	}
	if keeper, retained := e.scene.retainer(e.object(), e.Before); retained {
		f.also(keeper, "the reclaim policy is Retain")
		return f.saying(fmt.Sprintf("%s %s; the storage is retained, but nothing will use its data until it is bound again", named(e.id), fate),
			fix+", or bind the retained storage again afterwards").withSeverity(Warning), true
	}
	if other := e.survivesIn(); other != "" {
		return f.saying(fmt.Sprintf("%s goes with its whole target, though %s still has it; a cluster that prunes the removed target loses %s", named(e.id), other, what),
			"move any cluster that uses the removed target to another one first").withSeverity(Warning), true
	}
	return f.saying(fmt.Sprintf("%s %s, and with it %s", named(e.id), fate, what), fix+", or take a backup first").withSeverity(Error), true
}

// survivesIn names another target that has the object, if its own is a retired variant that nothing is known to apply.
func (e *edit) survivesIn() string {
	if len(e.scene.target.New) > 0 || isController(e.scene.delivery.Applier) {
		return ""
	}
	for _, s := range e.scene.run.scenes {
		if o := s.byID()[e.id]; len(s.target.New) > 0 && o.Object != nil && (o.edit == nil || o.edit.new != nil) {
			return s.target.Name
		}
	}
	return ""
}

func (e *edit) refusedChanges() []change {
	return slices.DeleteFunc(slices.Clone(e.changes), func(c change) bool { return c.impact != Replace })
}

func (e *edit) claimsLost() (finding, bool) {
	before, after := e.workloads()
	var f finding
	switch scaled := e.updates() && e.impact != Invalid && after.deletesClaims("whenScaled"); {
	case before.deletesClaims("whenDeleted") && (e.removes() || e.impact == Replace && e.handling.recreatedBy != ""):
		f = e.about(e.refusedChanges()...).saying(named(e.id)+" is deleted, and its retention policy (whenDeleted: Delete) deletes its claims",
			"first apply whenDeleted: Retain on its own, or take a backup")
	case scaled && before.podsOutside(after) > 0:
		f = e.about(append(e.changesAt(replicasPath), e.changesAt(ordinalsPath)...)...).saying(
			fmt.Sprintf("%s loses %s, and its retention policy (whenScaled: Delete) deletes %s claims",
				named(e.id), counted(before.podsOutside(after), "pod"), plural(before.podsOutside(after), "that pod's", "their")),
			"set whenScaled to Retain, or take a backup first")
	default:
		return f, false
	}
	atRisk := slices.ContainsFunc(before.claimTemplates(), func(template tree.Value) bool {
		_, retained := e.scene.retainer(object{}, tree.Map(template))
		return !retained
	})
	if !atRisk {
		f.message += "; their StorageClass retains the volumes"
		return f.withSeverity(Warning), true
	}
	return f.withSeverity(Error), true
}

// podsOutside counts the pods of w whose ordinals the other workload does not have.
func (w workload) podsOutside(other workload) int64 {
	shared := min(w.firstOrdinal()+w.replicas(), other.firstOrdinal()+other.replicas()) - max(w.firstOrdinal(), other.firstOrdinal())
	return w.replicas() - max(shared, 0)
}

// retainer returns the field that says Retain for a volume, a claim or a claim template. It reads
// the old side, since a volume keeps the policy that it was made with.
func (s *scene) retainer(o object, stored manifest.Fields) (place, bool) {
	retains := func(holder object, fields ...string) (place, bool) {
		before, after := s.stored(holder)
		if after == nil || holder.id.GroupKind == graph.StorageClass || holder.edit != nil && holder.edit.impact == Replace {
			after = before
		}
		return place{object: holder, path: tree.Path(fields...)}, tree.String(after, fields...) == "Retain"
	}
	const volumePolicy = "persistentVolumeReclaimPolicy"
	switch o.id.GroupKind {
	case graph.Namespace, graph.CRD:
		return place{}, false
	case graph.Volume:
		return retains(o, "spec", volumePolicy)
	}
	for _, volume := range s.ofKind(graph.Volume) {
		before, _ := s.stored(volume)
		claim := tree.Map(before, "spec", "claimRef")
		if volume.id.Name == tree.String(stored, "spec", "volumeName") || claim["name"] == o.id.Name && claim["namespace"] == o.id.Namespace {
			return retains(volume, "spec", volumePolicy)
		}
	}
	return retains(s.classOf(stored), "reclaimPolicy")
}
