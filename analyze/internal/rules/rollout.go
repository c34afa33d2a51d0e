package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/analyze/internal/workload"
	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/tree"
)

func init() {
	register(Rule{
		ID: "rollout", Severity: Note,
		Summary: "Pods restart",
		Description: "The stored pod template of a Deployment, StatefulSet or DaemonSet changes, so its controller replaces " +
			"the pods. The finding says how many and why, and whether version or chart labels are the only cause.",
		Remedy:    "None is needed. To spare restarts on each chart release, keep chart labels out of pod templates.",
		CheckEdit: checkRollout,
	})
}

var versionLabels = []string{"helm.sh/chart", "chart", "app.kubernetes.io/version", "version"}

func checkRollout(p *Pass, e *model.Edit) {
	changes := e.RestartingChanges()
	if len(changes) == 0 {
		return
	}
	var topics, versions []string
	for _, c := range changes {
		if _, key := e.Label(c); slices.Contains(versionLabels, key) {
			versions = append(versions, key)
		}
		if !c.Defaulted {
			topics = append(topics, e.Topic(c))
		}
	}
	f := about(e, changes...)
	switch topics = lists.Distinct(topics); {
	case len(versions) == len(changes):
		p.Report(f.saying("%s, only because %s %s", restartPhrase(p, e), phrase.Series(versions), phrase.Plural(len(versions), "changes", "change")).
			advising("to spare such restarts, keep version and chart labels out of the pod template"))
		return
	case len(topics) == 0:
		topics = []string{e.Topic(changes[0])}
	case len(topics) > 2:
		topics = []string{topics[0], "there are " + phrase.Counted(len(topics)-1, "more change")}
	}
	p.Report(f.saying("%s: %s", restartPhrase(p, e), strings.Join(topics, ", and ")))
}

func restartPhrase(p *Pass, e *model.Edit) string {
	_, after := e.Workloads()
	switch count := after.Replicas - after.Partition; {
	case e.ID.GroupKind == kube.DaemonSet:
		return fmt.Sprintf("%s restarts its pod on every node", e.ID)
	case !after.CanRoll() || count <= 0:
		return fmt.Sprintf("the pods of %s restart", e.ID)
	case count < after.Replicas:
		return fmt.Sprintf("%s restarts %d of its %d pods", e.ID, count, after.Replicas)
	case !tree.Has(e.NewFields, workload.ReplicasPath) && p.Autoscaled()[e.ID]:
		return fmt.Sprintf("%s restarts all its pods", e.ID)
	}
	return fmt.Sprintf("%s restarts %s", e.ID, phrase.Counted(after.Replicas, "pod"))
}
