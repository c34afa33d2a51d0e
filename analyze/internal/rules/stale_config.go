package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/marker"
	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/analyze/internal/relations"
	"github.com/kdiff/kdiff/analyze/internal/remedy"
	"github.com/kdiff/kdiff/analyze/internal/workload"
	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/tree"
)

func init() {
	register(Rule{
		ID: "stale-config", Severity: Warning,
		Summary: "Running pods will not see a changed ConfigMap or Secret",
		Description: "Values read through env, envFrom or a subPath mount are fixed when a container starts, and nothing in " +
			"this change restarts the workload. The finding is a note where Reloader's annotations will restart it.",
		Remedy:    "Restart the workload after the apply, or tie it to the content with a generated name or a checksum annotation.",
		CheckEdit: checkStale,
	})
}

func checkStale(p *Pass, e *model.Edit) {
	keys := relations.ChangedParts(e)
	if len(keys) == 0 || e.ID.GroupKind == kube.Service {
		return
	}
	r, parts := p.Relations(), graph.Parts(e.ID.GroupKind, e.Final())
	// New ciphertext need not be a new value.
	keys = slices.DeleteFunc(keys, func(key string) bool { return model.IsEncrypted(parts[key].Value) })
	stale := lists.Filter(r.After.Referrers(e.ID), func(edge graph.Edge) bool {
		_, exists := parts[edge.Part]
		reads := edge.Part == "" && len(keys) > 0 || slices.Contains(keys, edge.Part) && (exists || edge.Optional)
		return edge.Reading != "" && reads && keepsPods(r, edge.From)
	})
	for _, edges := range lists.GroupBy(stale, func(edge graph.Edge) bool { return isReloaded(r, edge.From, e) }) {
		p.Report(staleReaders(r, e, keys, edges))
	}
}

// keepsPods reports whether a workload has pods that outlive this change.
func keepsPods(r *relations.Relations, node *graph.Node) bool {
	reader := r.Object(node)
	if e := reader.Edit; e != nil {
		operatorRolls := e.IsCustom() && len(e.ChangesAt(workload.TemplatePath)) > 0
		if e.Restarts || e.Impact == model.Replace || operatorRolls {
			return false
		}
	}
	before, after := r.Target.Stored(reader)
	return before != nil && node.GroupKind != kube.Job && node.GroupKind != kube.CronJob &&
		!workload.Of(node.GroupKind, before).Idle && !workload.Of(node.GroupKind, after).Idle
}

// isReloaded reports whether Reloader restarts a workload when a ConfigMap or Secret changes.
func isReloaded(r *relations.Relations, node *graph.Node, config *model.Edit) bool {
	const prefix = "reloader.stakater.com/"
	on := func(key string) marker.Marker { return marker.Marker{Key: key, Value: "true"} }
	own, forKind := marker.Of(config.After), strings.ToLower(config.ID.Kind)+"."+prefix
	_, stored := r.Target.Stored(r.Object(node))
	// Reloader falls back on the annotations of the pod template.
	for _, reader := range []marker.Metadata{marker.Of(stored), marker.Of(tree.Lookup(stored, workload.TemplatePath))} {
		searches := reader.Has(on(prefix+"search")) && own.Has(on(prefix+"match"))
		if searches || reader.Has(on(prefix+"auto"), on(forKind+"auto"), marker.Marker{Key: forKind + "reload", Value: config.ID.Name}) {
			return !own.Has(on(prefix + "ignore"))
		}
	}
	return false
}

func staleReaders(r *relations.Relations, e *model.Edit, keys []string, edges []graph.Edge) Finding {
	keys = lists.Filter(keys, func(key string) bool {
		return slices.ContainsFunc(edges, func(edge graph.Edge) bool { return edge.Part == key || edge.Part == "" })
	})
	changes := lists.Filter(e.Changes, func(c model.Change) bool {
		return len(c.Path) == 2 && c.Path[0].Field != "metadata" && slices.Contains(keys, c.Path[1].Field)
	})
	f := aboutOther(r.Object(edges[0].From), relations.Cause{Edit: e, Changes: changes}, model.Place{})
	var readers []kube.ID
	var restarts []remedy.Command
	for _, ofOne := range lists.GroupBy(edges, func(edge graph.Edge) *graph.Node { return edge.From }) {
		reader := ofOne[0].From
		readers = append(readers, reader.ID)
		f.seeAlso(r.At(reader, ofOne[0].Path), "%s reads it through %s", reader.ID, ofOne[0].Reading)
		if _, stored := r.Target.Stored(r.Object(reader)); workload.Of(reader.GroupKind, stored).Rolls() {
			restarts = append(restarts, remedy.KubectlOn(reader.ID, "rollout restart"))
		}
	}
	what := fmt.Sprintf("%s %s in %s", phrase.Series(keys), phrase.Plural(len(keys), "changes", "change"), e.ID)
	if isReloaded(r, edges[0].From, e) {
		return f.saying("%s, so Reloader will restart the pods of %s", what, phrase.Series(readers)).withSeverity(Note)
	}
	return f.saying("%s, but the running pods of %s keep the old %s", what, phrase.Series(readers), phrase.Plural(len(keys), "value", "values")).
		advising("after the apply, restart the pods"+phrase.When(len(restarts) > 0, ":"), restarts...)
}
