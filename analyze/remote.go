package analyze

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

var (
	helmRelease  = schema.GroupKind{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"}
	chartHolders = []schema.GroupKind{helmRelease, {Group: "helm.cattle.io", Kind: "HelmChart"}}
	argoApp      = schema.GroupKind{Group: "argoproj.io", Kind: "Application"}
	argoAppSet   = schema.GroupKind{Group: "argoproj.io", Kind: "ApplicationSet"}
	// versionFields are where these kinds name the version of what they install.
	versionFields = []string{"version", "tag", "semver", "digest", "commit", "branch", "targetRevision"}
)

// remoteChanges returns the changes to what an object installs from outside the manifests.
func (e *edit) remoteChanges() (changes []change, what string) {
	under := func(fields ...string) {
		for _, field := range fields {
			changes = append(changes, e.changesAt(tree.Path("spec", field))...)
		}
	}
	switch kind := e.id.GroupKind; {
	case slices.Contains(chartHolders, kind):
		under("chart", "chartRef", "version", "repo", "values", "valuesFrom", "valuesContent", "set", "postRenderers", "releaseName", "targetNamespace", "commonMetadata")
		return changes, "a Helm upgrade, whose workloads are not analysed"
	case kind.Group == "source.toolkit.fluxcd.io":
		under("ref", "url", "chart", "version", "sourceRef")
	case kind == argoAppSet:
		under("generators", "template")
	case kind == argoApp:
		under("source", "sources")
		changes = slices.DeleteFunc(changes, e.isRenderedHere)
	}
	return changes, "what it installs is not analysed"
}

// isRenderedHere reports whether a change to an Application's source shows in a target of this run.
func (e *edit) isRenderedHere(c change) bool {
	depth := 2
	if c.Path[1].Field == "sources" {
		depth = 3
	}
	source, _ := tree.At(e.now, c.Path[:min(depth, len(c.Path))])
	folder, field := tree.String(source, "path"), c.Path[len(c.Path)-1].Field
	return folder != "" && field != "repoURL" && field != "targetRevision" && slices.ContainsFunc(e.scene.run.scenes, func(s *scene) bool {
		name, _, _ := strings.Cut(s.target.Name, " (")
		return s.target.Delivery.Applier == manifest.ArgoCD && strings.HasSuffix("/"+name, "/"+path.Clean(folder))
	})
}

func checkRemoteChart(e *edit) []finding {
	const compareRendered = "render both sides and compare those:"
	render := paste("kdiff <(helm template CHART --version OLD -f old.yaml) <(helm template CHART --version NEW -f new.yaml)")
	if slices.Contains(chartHolders, e.id.GroupKind) && !e.updates() && e.impact != Invalid && (e.new != nil || e.removes()) {
		action := map[bool]string{true: "uninstalled", false: "installed"}[e.new == nil]
		return one(e.about().saying(fmt.Sprintf("%s is %s, and its chart's objects are not analysed", named(e.id), action),
			"helm template shows what the chart holds"))
	}
	if user := e.valuesUser(); user.Object != nil {
		return one(e.about(e.changes...).saying(
			fmt.Sprintf("%s gives %s new values: a Helm upgrade, whose workloads are not analysed", named(e.id), named(user.id)), compareRendered, render))
	}
	changes, what := e.remoteChanges()
	if len(changes) == 0 {
		return nil
	}
	var details []string
	for _, c := range changes {
		if inValues := strings.HasPrefix(c.Path[1].Field, "values"); !inValues && slices.Contains(versionFields, c.Path[len(c.Path)-1].Field) {
			details = append(details, fmt.Sprintf("goes from %s to %s", shown(cmp.Or(c.Old, "none")), shown(cmp.Or(c.New, "none"))))
		} else {
			details = append(details, "changes its "+c.Path[1].Field)
		}
	}
	return one(e.about(changes...).saying(fmt.Sprintf("%s %s: %s", named(e.id), series(details), what), compareRendered, render))
}

// valuesUser returns an unchanged HelmRelease that takes values from the edited ConfigMap or Secret.
func (e *edit) valuesUser() object {
	if e.id.GroupKind == graph.Service || len(e.changedParts()) == 0 {
		return object{}
	}
	return e.scene.valuesUsers()[e.id]
}

func (s *scene) findValuesUsers() map[graph.ID]object {
	users := map[graph.ID]object{}
	for _, o := range s.ofKind(helmRelease) {
		for _, source := range tree.List(peek(o.Object), "spec", "valuesFrom") {
			if o.edit == nil {
				users[graph.ID{GroupKind: schema.GroupKind{Kind: tree.String(source, "kind")}, Namespace: o.id.Namespace, Name: tree.String(source, "name")}] = o
			}
		}
	}
	return users
}
