package analyze

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
)

var staleConfig = &rule{
	Rule: Rule{
		ID: "stale-config", Severity: Warning,
		Summary: "Running pods will not see a changed ConfigMap or Secret",
		Description: "Values read through env, envFrom or a subPath mount are fixed when a container starts, and nothing in " +
			"this change restarts the workload. The finding is a note where Reloader's annotations will restart it.",
		Remedy: "Restart the workload after the apply, or tie it to the content with a generated name or a checksum annotation.",
	},
	checkEdit: checkStale,
}

func checkStale(e *edit) []finding {
	keys := e.changedParts()
	if len(keys) == 0 || e.id.GroupKind == graph.Service {
		return nil
	}
	r, parts := e.scene.relations(), graph.Parts(e.id.GroupKind, e.settled())
	// New ciphertext need not be a new value.
	keys = slices.DeleteFunc(keys, func(key string) bool { return isEncrypted(parts[key].Value) })
	var stale []graph.Edge
	for _, edge := range r.after.Referrers(e.id) {
		_, exists := parts[edge.Part]
		reads := edge.Part == "" && len(keys) > 0 || slices.Contains(keys, edge.Part) && (exists || edge.Optional)
		if edge.Reading != "" && reads && r.keepsPods(edge.From) {
			stale = append(stale, edge)
		}
	}
	var findings []finding
	for _, edges := range groupBy(stale, func(edge graph.Edge) bool { return r.reloads(edge.From, e) }) {
		findings = append(findings, r.staleReaders(e, keys, edges))
	}
	return findings
}

// keepsPods reports whether a workload has pods that outlive this change.
func (r *relations) keepsPods(node *graph.Node) bool {
	reader := r.object(node)
	before, after := r.scene.stored(reader)
	if e := reader.edit; e != nil {
		operatorRolls := e.isCustom() && len(e.changesAt(tree.Path("spec", "template"))) > 0
		if e.restarts || e.impact == Replace || operatorRolls {
			return false
		}
	}
	return before != nil && node.GroupKind != graph.Job && node.GroupKind != graph.CronJob &&
		!workloadOf(node.GroupKind, before).idle() && !workloadOf(node.GroupKind, after).idle()
}

// reloads reports whether Reloader restarts a workload when the config changes.
func (r *relations) reloads(node *graph.Node, config *edit) bool {
	const prefix = "reloader.stakater.com/"
	_, stored := r.scene.stored(r.object(node))
	own, forKind := markers(tree.Map(config.After, "metadata")), strings.ToLower(config.id.Kind)+"."+prefix
	// Reloader falls back on the annotations of the pod template.
	for _, marks := range []markers{tree.Map(stored, "metadata"), tree.Map(stored, "spec", "template", "metadata")} {
		searches := marks.find(prefix+"search", "true") != "" && own.find(prefix+"match", "true") != ""
		if searches || marks.find(prefix+"auto", "true")+marks.find(forKind+"auto", "true")+marks.find(forKind+"reload", config.id.Name) != "" {
			return own.find(prefix+"ignore", "true") == ""
		}
	}
	return false
}

func (r *relations) staleReaders(e *edit, keys []string, edges []graph.Edge) finding {
	if !slices.ContainsFunc(edges, func(edge graph.Edge) bool { return edge.Part == "" }) {
		keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
			return !slices.ContainsFunc(edges, func(edge graph.Edge) bool { return edge.Part == key })
		})
	}
	changes := slices.DeleteFunc(slices.Clone(e.changes), func(c change) bool {
		return len(c.Path) != 2 || c.Path[0].Field == "metadata" || !slices.Contains(keys, c.Path[1].Field)
	})
	f := cause{e, changes}.finding(r.object(edges[0].From), place{})
	var readers []graph.ID
	var restarts []string
	for _, ofOne := range groupBy(edges, func(edge graph.Edge) *graph.Node { return edge.From }) {
		edge := ofOne[0]
		readers = append(readers, edge.From.ID)
		f.also(r.at(edge.From, edge.Path), fmt.Sprintf("%s reads it through %s", named(edge.From.ID), edge.Reading))
		if _, stored := r.scene.stored(r.object(edge.From)); workloadOf(edge.From.GroupKind, stored).rolls() {
			restarts = append(restarts, kubectlOn(edge.From.ID, "rollout restart"))
		}
	}
	what := fmt.Sprintf("%s %s in %s", series(keys), plural(len(keys), "changes", "change"), named(e.id))
	if r.reloads(edges[0].From, e) {
		return f.saying(fmt.Sprintf("%s, so Reloader will restart the pods of %s", what, namedSeries(readers))).withSeverity(Note)
	}
	restart := "after the apply, restart the pods" + when(len(restarts) > 0, ":")
	return f.saying(fmt.Sprintf("%s, but the running pods of %s keep the old %s", what, namedSeries(readers), plural(len(keys), "value", "values")),
		append([]string{restart}, restarts...)...)
}
