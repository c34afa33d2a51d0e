package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/tree"
)

var notAnalysed = &rule{
	Rule: Rule{
		ID: "not-analysed", Severity: Note,
		Summary: "Something changed that kdiff cannot see into",
		Description: "A remote base, a chart that is not on disk, a plugin, an encrypted value or an unresolved variable is part " +
			"of the change. kdiff analyses the rest, and does not call this part safe.",
		Remedy: "Render the missing part yourself and give kdiff the result, as the finding describes.",
	},
	checkEdit:  func(e *edit) []finding { return slices.Concat(checkObscured(e), checkRemoteChart(e)) },
	checkScene: func(s *scene) []finding { return slices.Concat(checkGaps(s), checkOperatorPods(s)) },
}

func checkGaps(s *scene) []finding {
	var findings []finding
	for _, gap := range s.target.Gaps {
		f := finding{at: place{given: gap.Location}, evidence: []evidence{{Field: gap.Location.File, New: gap.Message}}}
		findings = append(findings, f.saying(gap.Message, advice(gap.Fix)...))
	}
	return findings
}

func checkObscured(e *edit) []finding {
	if len(e.obscured) == 0 {
		return nil
	}
	f, paths := e.about(), make([]string, len(e.obscured))
	for i, path := range e.obscured {
		was, _ := tree.At(e.was, path)
		now, _ := tree.At(e.now, path)
		was, now = mask(e.id.Kind, path, was, now)
		paths[i], f.evidence = path.String(), append(f.evidence, evidence{path.String(), was, now})
	}
	f.at = e.at(e.obscured[0])
	was, _ := tree.At(e.was, e.obscured[0])
	if now, _ := tree.At(e.now, e.obscured[0]); isEncrypted(was) || isEncrypted(now) {
		return one(f.saying(fmt.Sprintf("%s has new ciphertext in %s, and kdiff cannot tell whether the value changes", named(e.id), series(paths)),
			"compare the decrypted files:", paste("kdiff <(sops -d OLD.yaml) <(sops -d NEW.yaml)")))
	}
	return one(f.saying(fmt.Sprintf("%s of %s %s on a variable whose value kdiff does not know", series(paths), named(e.id), plural(len(paths), "depends", "depend")),
		"define the variable in the repository, or substitute it first:", paste("kdiff <(envsubst <OLD.yaml) <(envsubst <NEW.yaml)")))
}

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
		// The loader follows a local path, and reports what it cannot render there.
		changes = slices.DeleteFunc(changes, func(c change) bool { return c.Path[len(c.Path)-1].Field == "path" })
	}
	return changes, "what it installs is not analysed"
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

func checkOperatorPods(s *scene) []finding {
	r := s.relations()
	var findings []finding
	for _, l := range r.losses() {
		if l.maker.Object != nil {
			f := l.finding(r.object(l.owner), r.at(l.owner, l.Path))
			f.also(place{object: l.maker}, named(l.maker.id)+" is defined here")
			findings = append(findings, f.saying(
				fmt.Sprintf("%s selects nothing in the manifests any more; it may select pods that %s makes", l.title(), named(l.maker.id)),
				"after the apply, check that it does:", kubectl(l.owner.ID, "get", "pods", "-l", l.Labels.String())))
		}
	}
	return findings
}
