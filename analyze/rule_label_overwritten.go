package analyze

import (
	"cmp"
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/graph"
)

var labelOverwritten = &rule{
	Rule: Rule{
		ID: "label-overwritten", Severity: Note,
		Summary: "A label gets another value, or is removed",
		Description: "Whatever selects on the old value, in these manifests or outside them, stops matching. The same change " +
			"on many objects, as in a chart version bump, is one finding, which names the workloads that it restarts.",
		Remedy: "None is needed, unless something outside the manifests selects on the label.",
	},
	checkScene: checkOverwritten,
}

func checkOverwritten(s *scene) []finding {
	type overwrite struct {
		*edit
		change
		label evidence
	}
	var all []overwrite
	for _, e := range s.edits {
		for _, c := range e.changes {
			if c.Old == nil || c.impact == Ignored || e.impact == Invalid || !e.updates() {
				continue
			}
			if label := e.labelChange(c); label != nil && (label.Set == MetadataLabels || label.Set == TemplateLabels) {
				all = append(all, overwrite{e, c, evidence{label.Key, c.Old, c.New}})
			}
		}
	}
	var findings []finding
	for _, group := range groupBy(all, func(o overwrite) string { return compactJSON(o.label) }) {
		f, label := group[0].about(group[0].change), group[0].label
		f.evidence, f.sweeping = []evidence{label}, true
		var restarted []graph.ID
		objects := map[graph.ID]bool{}
		for _, o := range group {
			objects[o.id] = true
			f.others = append(f.others, related{place: o.at(o.Path)})
			if o.edit.restarts && o.change.restarts {
				restarted = append(restarted, o.id)
			}
		}
		where, what := counted(len(objects), "object"), "is removed from"
		if len(objects) == 1 {
			where = when(group[0].inTemplate(group[0].Path), "the pod template of ") + named(group[0].id)
		}
		if label.New != nil {
			what = fmt.Sprintf("becomes %s on", shown(label.New))
		}
		message := fmt.Sprintf("the label %s=%s %s %s", label.Field, shown(label.Old), what, where)
		if len(restarted) > 0 {
			message += ", which restarts " + cmp.Or(when(len(objects) == 1, "its pods"), namedSeries(restarted))
		}
		findings = append(findings, f.saying(message))
	}
	return findings
}
