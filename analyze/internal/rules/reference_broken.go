package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/mention"
	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/analyze/internal/relations"
	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/tree"
)

func init() {
	register(Rule{
		ID: "reference-broken", Severity: Error,
		Summary: "A reference points to something that this change removes",
		Description: "The old manifests defined it and the new ones do not: a ConfigMap, Secret or key (unless optional), " +
			"a ServiceAccount, a claim, a serviceName, an Ingress backend or port, a named targetPort, a Role, or an " +
			"autoscaler's target. What neither side defines is taken to exist in the cluster.",
		Remedy:      "Keep what is referred to, or change the reference in the same step.",
		CheckEdit:   checkRemovedReferent,
		CheckTarget: checkTargetPorts,
	})
}

func checkRemovedReferent(p *Pass, e *model.Edit) {
	r := p.Relations()
	edges := lists.Filter(r.After.Referrers(e.OldID()), func(edge graph.Edge) bool { return !edge.Optional })
	if len(edges) == 0 || e.Before == nil {
		return
	}
	if e.Removes() || e.PreviousName != "" && e.Handling.KeptBy == "" {
		if !isTakenOver(e) {
			p.Report(removedReferent(r, relations.Cause{Edit: e}, e.OldID().String(), edges))
		}
		return
	}
	before, after := graph.Parts(e.ID.GroupKind, e.Before), graph.Parts(e.ID.GroupKind, e.Final())
	noun := cmp.Or(phrase.When(e.ID.GroupKind == kube.Service, "port"), "key")
	for _, name := range relations.ChangedParts(e) {
		users := lists.Filter(edges, func(edge graph.Edge) bool { return edge.Part == name })
		if _, kept := after[name]; !kept && len(users) > 0 {
			cause := relations.Cause{Edit: e, Changes: changesToPart(e, before[name])}
			p.Report(removedReferent(r, cause, fmt.Sprintf("the %s %s of %s", noun, name, e.ID), users))
		}
	}
}

// changesToPart returns the changes that remove a key or port. The one that adds its successor, if any, comes first.
func changesToPart(e *model.Edit, part graph.Part) []model.Change {
	var removals, additions []model.Change
	for _, c := range e.ChangesAt(part.Path[:1]) {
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

// isTakenOver reports whether a new custom resource, such as an ExternalSecret, names a deleted ConfigMap or Secret.
func isTakenOver(e *model.Edit) bool {
	name := &mention.Terms{}
	name.Add(e.ID.Name)
	return (e.ID.GroupKind == kube.Secret || e.ID.GroupKind == kube.ConfigMap) && slices.ContainsFunc(e.Target.Edits, func(other *model.Edit) bool {
		return other.Old == nil && other.IsCustom() && other.ID.Namespace == e.ID.Namespace && name.SpeltIn(other.New.Text)
	})
}

func removedReferent(r *relations.Relations, cause relations.Cause, what string, edges []graph.Edge) Finding {
	f, users := aboutReferrers(r, cause, edges)
	advice, first := "keep it, or change the reference in the same step", edges[0]
	if holder := r.Object(first.From).Edit; first.To.GroupKind == kube.ServiceAccount && holder != nil && tree.String(tree.Lookup(holder.NewFields, first.Path)) == "" {
		advice = "the server keeps the old name through the deprecated serviceAccount field: set serviceAccountName to default, or keep the account"
	}
	return f.saying("%s is removed, but %s still %s to it", what, phrase.Series(users), phrase.Plural(len(users), "refers", "refer")).advising(advice)
}

func aboutReferrers(r *relations.Relations, cause relations.Cause, edges []graph.Edge) (f Finding, users []kube.ID) {
	f = aboutOther(r.Object(edges[0].From), cause, r.At(edges[0].From, edges[0].Path))
	f.Evidence = append(f.Evidence, fact(edges[0].Part, nil, nil))
	for _, ofOne := range lists.GroupBy(edges, func(edge graph.Edge) kube.ID { return edge.From.ID }) {
		users = append(users, ofOne[0].From.ID)
		f.seeAlso(r.At(ofOne[0].From, ofOne[0].Path), "%s refers to it here", ofOne[0].From.ID)
	}
	return f, users
}

// lostPort is a named container port that a Service asks for, and that its pods had.
type lostPort struct {
	relations.Selection
	name string
	pods *graph.Node
}

func checkTargetPorts(p *Pass) {
	r := p.Relations()
	var all []lostPort
	for _, s := range r.Selections {
		for _, name := range slices.Sorted(maps.Keys(s.Owner.TargetPorts)) {
			offers := func(node *graph.Node) bool { return node.PortNames[name] != nil }
			had := lists.Filter(append(r.Before.Select(s.Selector), s.Was...), offers)
			if len(s.Now) > 0 && !slices.ContainsFunc(s.Now, offers) && len(had) > 0 {
				all = append(all, lostPort{s, name, had[0]})
			}
		}
	}
	for _, group := range lists.GroupBy(all, func(port lostPort) string { return port.pods.String() + " " + port.name }) {
		first := group[0]
		cause := relations.Cause{Edit: r.Object(first.pods).Edit}
		if namePath := first.pods.PortNames[first.name]; cause.Edit != nil {
			cause.Changes = cause.Edit.ChangesAt(namePath[:len(namePath)-2])
		}
		f, _ := aboutReferrers(r, cause, lists.Map(group, func(port lostPort) graph.Edge {
			return graph.Edge{From: port.Owner, Reference: graph.Reference{Path: port.Owner.TargetPorts[port.name], Part: port.name}}
		}))
		p.Report(f.saying("%s sends traffic to the port named %s, which %s will not have", first.Owner.ID, first.name, relations.Describe(first.Now)).
			advising("keep the port's name, or change targetPort in the same step"))
	}
}
