package analyze

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// madeByCluster spots the objects in a live export that no manifest stands for.
func (e *edit) madeByCluster() bool {
	if !apply.IsExport(e.was) || has(e.was, lastApplied) {
		return false
	}
	controlled := slices.ContainsFunc(tree.List(e.was, "metadata", "ownerReferences"), func(owner tree.Value) bool { return tree.Bool(owner, "controller") })
	switch e.id.Kind {
	case "Endpoints", "Event", "Lease":
		return true
	case graph.ConfigMap.Kind:
		return controlled || e.id.Name == "kube-root-ca.crt"
	case graph.ServiceAccount.Kind:
		return controlled || e.id.Name == "default"
	case graph.Service.Kind:
		return controlled || e.id.Name == "kubernetes" && e.id.Namespace == "default"
	case graph.Claim.Kind:
		return controlled || e.madeFromTemplate()
	}
	return controlled
}

var ordinalSuffix = regexp.MustCompile(`-\d+$`)

// madeFromTemplate reports whether a claim has the name that a StatefulSet in the export gives its own.
func (e *edit) madeFromTemplate() bool {
	stem := ordinalSuffix.ReplaceAllString(e.id.Name, "")
	return stem != e.id.Name && slices.ContainsFunc(e.scene.target.Old, func(o *manifest.Object) bool {
		template, named := strings.CutSuffix(stem, "-"+o.Name)
		return named && o.Kind == graph.StatefulSet.Kind && has(peek(o), claimTemplates.NamedItem(0, "name", template))
	})
}
