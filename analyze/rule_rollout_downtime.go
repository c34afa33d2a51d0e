package analyze

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/graph"
)

var rolloutDowntime = &rule{
	Rule: Rule{
		ID: "rollout-downtime", Severity: Warning,
		Summary: "A rollout leaves no pod running",
		Description: "A StatefulSet with one replica, the Recreate strategy, and a maxUnavailable that covers every pod all " +
			"stop the old pods before a new one is ready. The finding is a note where the old manifest rolled that way too.",
		Remedy: "Apply in a maintenance window, or roll in a way that keeps a pod running.",
	},
	checkEdit: checkDowntime,
}

// downtime says why a rollout of w leaves no pod running, and how to avoid that. Both are empty if it does not.
func (w workload) downtime() (why, fix string) {
	switch {
	case w.idle() || !w.canRoll():
		return "", ""
	case w.kind == graph.StatefulSet && w.replicas() == 1:
		return "it has one replica", "run more replicas"
	case w.recreates():
		return "its strategy is Recreate", "use the RollingUpdate strategy"
	case w.partition() == 0 && w.unavailable() >= w.size():
		return "its maxUnavailable covers every pod", "lower maxUnavailable"
	}
	return "", ""
}

func checkDowntime(e *edit) []finding {
	before, after := e.workloads()
	why, fix := after.downtime()
	if !e.restarts || why == "" || before.idle() {
		return nil
	}
	// Without a replica count in the manifest, an autoscaler's is the real one.
	if !after.recreates() && !has(e.now, replicasPath) && after.unavailable() == 1 && e.scene.autoscaled()[e.id] {
		return nil
	}
	causes := append(e.changesAt(after.strategyPath()), e.changesAt(replicasPath)...)
	f := e.about(append(causes, e.restarting()...)...).saying(
		fmt.Sprintf("%s has no pod running during this rollout: %s", named(e.id), why), "apply in a maintenance window, or "+fix)
	if already, _ := before.downtime(); already != "" {
		f.severity, f.fix = Note, nil
	}
	return one(f)
}
