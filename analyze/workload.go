package analyze

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

var (
	replicasPath   = tree.Path("spec", "replicas")
	claimTemplates = tree.Path("spec", "volumeClaimTemplates")
	partitionPath  = tree.Path("spec", "updateStrategy", "rollingUpdate", "partition")
	ordinalsPath   = tree.Path("spec", "ordinals", "start")
)

// workload reads a stored object as its controller does.
type workload struct {
	kind schema.GroupKind
	spec manifest.Fields
}

func workloadOf(kind schema.GroupKind, stored manifest.Fields) workload {
	return workload{kind, tree.Map(stored, "spec")}
}

func (e *edit) workloads() (before, after workload) {
	return workloadOf(e.id.GroupKind, e.Before), workloadOf(e.id.GroupKind, e.After)
}

// canRoll reports whether the kind's controller replaces pods when the template changes.
func (w workload) canRoll() bool {
	return w.kind == graph.Deployment || w.kind == graph.StatefulSet || w.kind == graph.DaemonSet
}

func (w workload) replicas() int64  { return tree.Int(w.spec, "replicas") }
func (w workload) paused() bool     { return tree.Bool(w.spec, "paused") }
func (w workload) onDelete() bool   { return tree.String(w.strategy(), "type") == "OnDelete" }
func (w workload) recreates() bool  { return tree.String(w.strategy(), "type") == "Recreate" }
func (w workload) partition() int64 { return tree.Int(w.strategy(), "rollingUpdate", "partition") }

// firstOrdinal is the number in the name of a StatefulSet's first pod.
func (w workload) firstOrdinal() int64 { return tree.Int(w.spec, "ordinals", "start") }

// idle reports whether the workload is scaled to zero.
func (w workload) idle() bool { return w.spec["replicas"] != nil && w.replicas() == 0 }

func (w workload) strategyPath() manifest.Path {
	if w.kind == graph.Deployment {
		return tree.Path("spec", "strategy")
	}
	return tree.Path("spec", "updateStrategy")
}

func (w workload) strategy() manifest.Fields { return tree.Map(w.spec, w.strategyPath()[1].Field) }

// rolls reports whether a new template would replace any pod now.
func (w workload) rolls() bool {
	return w.canRoll() && !w.paused() && !w.onDelete() && !w.idle() && (w.partition() == 0 || w.partition() < w.replicas())
}

// size is the number of pods. A DaemonSet's is unknown, and a hundred makes its percentages whole.
func (w workload) size() int64 {
	if w.kind == graph.DaemonSet {
		return 100
	}
	return w.replicas()
}

// surge and unavailable are the limits of a rolling update, in pods.
func (w workload) surge() int64 { return w.limit("maxSurge", true) }

func (w workload) unavailable() int64 {
	limit := w.limit("maxUnavailable", w.kind == graph.DaemonSet)
	if limit == 0 && w.surge() == 0 {
		return 1
	}
	return limit
}

func (w workload) limit(field string, roundUp bool) int64 {
	written := intstr.Parse(tree.ItemName(w.strategy()["rollingUpdate"], field))
	pods, _ := intstr.GetScaledValueFromIntOrPercent(&written, int(w.size()), roundUp)
	return int64(pods)
}

// deletesClaims reports whether a StatefulSet's retention policy says Delete for whenDeleted or whenScaled.
func (w workload) deletesClaims(event string) bool {
	return len(w.claimTemplates()) > 0 && tree.String(w.spec, "persistentVolumeClaimRetentionPolicy", event) == "Delete"
}

func (w workload) claimTemplates() []tree.Value {
	if w.kind != graph.StatefulSet {
		return nil
	}
	return tree.List(w.spec, "volumeClaimTemplates")
}

// labelsPath returns where a kind keeps one of its label sets, if it has that set.
func labelsPath(kind schema.GroupKind, set LabelSet) (manifest.Path, bool) {
	template, _ := graph.PodTemplate(kind)
	switch {
	case set == MetadataLabels:
		return tree.Path("metadata", "labels"), true
	case set == TemplateLabels:
		return template.Field("metadata", "labels"), len(template) > 0
	case set != SelectorLabels || kind == graph.CronJob:
		return nil, false
	case kind == graph.Service || kind == graph.ReplicationController:
		return tree.Path("spec", "selector"), true
	case kind == graph.NetworkPolicy:
		return tree.Path("spec", "podSelector", "matchLabels"), true
	}
	selects := len(template) > 0 || kind == graph.DisruptionBudget || kind == graph.ServiceMonitor || kind == graph.PodMonitor
	return tree.Path("spec", "selector", "matchLabels"), selects
}
