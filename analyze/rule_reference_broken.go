package analyze

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/mention"
	"github.com/kdiff/kdiff/internal/tree"
)

var referenceBroken = &rule{
	Rule: Rule{
		ID: "reference-broken", Severity: Error,
		Summary: "A reference points to something that this change removes",
		Description: "The old manifests defined it and the new ones do not: a ConfigMap, Secret or key (unless optional), " +
			"a ServiceAccount, a claim, a serviceName, an Ingress backend or port, a named targetPort, a Role, or an " +
			"autoscaler's target. What neither side defines is taken to exist in the cluster.",
		Remedy: "Keep what is referred to, or change the reference in the same step.",
	},
	checkScene: func(s *scene) []finding {
		r := s.relations()
		var findings []finding
		for _, e := range s.edits {
			findings = append(findings, r.brokenByRemoval(e)...)
		}
		return append(findings, r.brokenTargetPorts()...)
	},
}

func (r *relations) brokenByRemoval(e *edit) []finding {
	edges := slices.DeleteFunc(slices.Clone(r.after.Referrers(e.oldID())), func(edge graph.Edge) bool { return edge.Optional })
	if len(edges) == 0 || e.Before == nil {
		return nil
	}
	if e.removes() || e.previousName != "" && e.handling.keptBy == "" {
		if r.scene.suppliedOtherwise(e) {
			return nil
		}
		return one(r.broken(cause{edit: e}, named(e.oldID()), edges))
	}
	var findings []finding
	before, after := graph.Parts(e.id.GroupKind, e.Before), graph.Parts(e.id.GroupKind, e.settled())
	for _, name := range e.changedParts() {
		users := slices.DeleteFunc(slices.Clone(edges), func(edge graph.Edge) bool { return edge.Part != name })
		if _, kept := after[name]; kept || len(users) == 0 {
			continue
		}
		noun := map[bool]string{true: "port", false: "key"}[e.id.GroupKind == graph.Service]
		f := r.broken(cause{e, e.partChanges(before[name])}, fmt.Sprintf("the %s %s of %s", noun, name, named(e.id)), users)
		findings = append(findings, f)
	}
	return findings
}

// partChanges returns the changes that remove a key or port, with first the one that adds its successor.
func (e *edit) partChanges(part graph.Part) []change {
	var removals, additions []change
	for _, c := range e.changesAt(part.Path[:1]) {
		if tree.Crosses(c.Path, part.Path) {
			removals = append(removals, c)
		} else if c.Old == nil && len(c.Path) <= len(part.Path) {
			additions = append(additions, c)
		}
	}
	if len(additions) != 1 || len(removals) > 0 && removals[0].New != nil {
		return removals
	}
	return append(additions, removals...)
}

// suppliedOtherwise reports whether a new custom resource, such as an ExternalSecret, takes over a deleted object.
func (s *scene) suppliedOtherwise(e *edit) bool {
	name := &mention.Clues{}
	name.Add(e.id.Name)
	return (e.id.GroupKind == graph.Secret || e.id.GroupKind == graph.ConfigMap) && slices.ContainsFunc(s.edits, func(other *edit) bool {
		return other.old == nil && other.isCustom() && other.id.Namespace == e.id.Namespace && name.Among(other.new.Text)
	})
}

func (r *relations) broken(why cause, what string, edges []graph.Edge) finding {
	first := edges[0]
	f := why.finding(r.object(first.From), r.at(first.From, first.Path))
	f.evidence = append(f.evidence, evidence{Field: first.Part})
	var users []graph.ID
	for _, edge := range edges {
		if !slices.Contains(users, edge.From.ID) {
			users = append(users, edge.From.ID)
			f.also(r.at(edge.From, edge.Path), named(edge.From.ID)+" refers to it here")
		}
	}
	fix := "keep it, or change the reference in the same step"
	if holder := r.object(first.From).edit; first.To.GroupKind == graph.ServiceAccount && holder != nil {
		if written, _ := tree.At(holder.now, first.Path); tree.String(written) == "" {
			fix = "the server keeps the old name through the deprecated serviceAccount field: set serviceAccountName to default, or keep the account"
		}
	}
	return f.saying(fmt.Sprintf("%s is removed, but %s still %s to it", what, namedSeries(users), plural(len(users), "refers", "refer")), fix)
}

func (r *relations) brokenTargetPorts() []finding {
	type breakage struct {
		selection
		port string
		pods *graph.Node
	}
	var all []breakage
	for _, s := range r.selections {
		for _, port := range slices.Sorted(maps.Keys(s.owner.TargetPorts)) {
			offers := func(node *graph.Node) bool { return node.PortNames[port] != nil }
			had := r.before.Select(s.Selector)
			if had = append(had, s.was...); len(s.now) > 0 && !slices.ContainsFunc(s.now, offers) && slices.ContainsFunc(had, offers) {
				all = append(all, breakage{s, port, had[slices.IndexFunc(had, offers)]})
			}
		}
	}
	var findings []finding
	for _, group := range groupBy(all, func(b breakage) string { return named(b.pods.ID) + b.port }) {
		first := group[0]
		why := cause{edit: r.object(first.pods).edit}
		if why.edit != nil {
			why.changes = why.edit.changesAt(first.pods.PortNames[first.port][:len(first.pods.PortNames[first.port])-2])
		}
		edges := make([]graph.Edge, len(group))
		for i, b := range group {
			edges[i] = graph.Edge{From: b.owner, Reference: graph.Reference{Path: b.owner.TargetPorts[b.port], Part: b.port}}
		}
		f := r.broken(why, "", edges)
		findings = append(findings, f.saying(
			fmt.Sprintf("%s sends traffic to the port named %s, which %s will not have", named(first.owner.ID), first.port, chosen(first.now)),
			"keep the port's name, or change targetPort in the same step"))
	}
	return findings
}
