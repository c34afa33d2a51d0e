package analyze

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/graph"
)

var rollout = &rule{
	Rule: Rule{
		ID: "rollout", Severity: Note,
		Summary: "Pods restart",
		Description: "The stored pod template of a Deployment, StatefulSet or DaemonSet changes, so its controller replaces " +
			"the pods. The finding says how many and why, and whether version or chart labels are the only cause.",
		Remedy: "None is needed. To spare restarts on each chart release, keep chart labels out of pod templates.",
	},
	checkEdit: checkRollout,
}

var versionLabels = []string{"helm.sh/chart", "chart", "app.kubernetes.io/version", "version"}

// restarting returns the changes for which pods are replaced, images first.
func (e *edit) restarting() []change {
	if !e.restarts {
		return nil
	}
	var images, others []change
	for _, c := range e.changes {
		if c.restarts && c.Path[len(c.Path)-1].Field == "image" {
			images = append(images, c)
		} else if c.restarts {
			others = append(others, c)
		}
	}
	return append(images, others...)
}

func checkRollout(e *edit) []finding {
	changes := e.restarting()
	if len(changes) == 0 {
		return nil
	}
	var topics, labels []string
	for _, c := range changes {
		if label := e.labelChange(c); label != nil && slices.Contains(versionLabels, label.Key) {
			labels = append(labels, label.Key)
		}
		if topic := e.topic(c); !e.isDefaulted(c) && !slices.Contains(topics, topic) {
			topics = append(topics, topic)
		}
	}
	f := e.about(changes...)
	switch {
	case len(labels) == len(changes):
		return one(f.saying(fmt.Sprintf("%s, only because %s %s", e.restartPhrase(), series(labels), plural(len(labels), "changes", "change")),
			"to spare such restarts, keep version and chart labels out of the pod template"))
	case len(topics) == 0:
		topics = []string{e.topic(changes[0])}
	}
	if len(topics) > 2 {
		topics = []string{topics[0], "there are " + counted(len(topics)-1, "more change")}
	}
	return one(f.saying(e.restartPhrase() + ": " + strings.Join(topics, ", and ")))
}

func (e *edit) restartPhrase() string {
	_, after := e.workloads()
	count := after.replicas() - after.partition()
	switch {
	case !after.canRoll() || count <= 0 && e.id.GroupKind != graph.DaemonSet:
		return "the pods of " + named(e.id) + " restart"
	case e.id.GroupKind == graph.DaemonSet:
		return named(e.id) + " restarts its pod on every node"
	case count < after.replicas():
		return fmt.Sprintf("%s restarts %d of its %d pods", named(e.id), count, after.replicas())
	case !has(e.now, replicasPath) && e.scene.autoscaled()[e.id]:
		return named(e.id) + " restarts all its pods"
	}
	return named(e.id) + " restarts " + counted(count, "pod")
}

// findAutoscaled returns the workloads whose replica count an autoscaler sets.
func (s *scene) findAutoscaled() map[graph.ID]bool {
	scaled := map[graph.ID]bool{}
	for _, autoscaler := range s.ofKind(graph.Autoscaler) {
		if _, stored := s.stored(autoscaler); stored != nil {
			for _, reference := range graph.Describe(autoscaler.id, stored).References {
				scaled[reference.To] = true
			}
		}
	}
	return scaled
}
