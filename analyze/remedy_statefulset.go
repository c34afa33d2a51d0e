package analyze

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
)

var (
	selectorPath = tree.Path("spec", "selector")
	storagePath  = tree.Path("spec", "resources", "requests", "storage")
)

func (e *edit) statefulSetRemedy(fault apply.Fault, changes []change) []string {
	switch {
	case fault.Path.HasPrefix(claimTemplates):
		return e.claimTemplateRemedy(changes)
	case fault.Path.HasPrefix(selectorPath):
		return e.selectorRemedy()
	case fault.Path.HasPrefix(tree.Path("spec", "serviceName")):
		return []string{
			"recreate the StatefulSet and leave its pods running:", e.orphan(),
			thenApply + ". Pods keep their old DNS names until they restart:", kubectlOn(e.id, "rollout restart"),
		}
	}
	return []string{"recreate the StatefulSet and leave its pods running:", e.orphan(), thenApply}
}

func (e *edit) orphan() string { return kubectlOn(e.id, "delete", "--cascade=orphan") }

// selectorRemedy relabels the running pods where it must, so that the new set adopts them.
func (e *edit) selectorRemedy() []string {
	old := graph.LabelSelector(tree.Get(e.Before, "spec", "selector"))
	selector := graph.LabelSelector(tree.Get(e.After, "spec", "selector"))
	was, now := tree.Strings(e.Before, "spec", "template", "metadata", "labels"), tree.Strings(e.After, "spec", "template", "metadata", "labels")
	if old == nil || selector == nil || selector.Matches(labels.Set(was)) {
		return []string{"undo the edit, or recreate the StatefulSet; the new selector matches the running pods, so it adopts them:", e.orphan(), thenApply}
	}
	relabel := []string{"label", "pods", "--overwrite", "-l", old.String()}
	both := labels.Merge(was, now)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if value, kept := now[key]; !graph.Tests(selector, key) || kept && value == was[key] {
			continue
		} else if kept {
			relabel = append(relabel, key+"="+value)
		} else {
			relabel = append(relabel, key+"-")
		}
	}
	return []string{
		"undo the edit, or recreate the StatefulSet and relabel its running pods, so that the new one adopts them:",
		e.orphan(), kubectl(e.id, relabel...), thenApply,
	}
}

// claimTemplateRemedy gives the remedy for the gravest of the changes.
func (e *edit) claimTemplateRemedy(changes []change) []string {
	before, after := e.workloads()
	if gone := e.lostClaimTemplates(); len(gone) > 0 {
		return []string{
			fmt.Sprintf("put the claim template %s back. Without it the pods NO LONGER SEE THEIR DATA, which stays in the old claims. "+
				"If that is meant, recreate the StatefulSet:", series(gone)),
			e.orphan(), thenApply,
		}
	}
	var patches, otherSpecs []string
	for _, old := range before.claimTemplates() {
		name := tree.ItemName(old, "name")
		template, _ := tree.At(e.After, claimTemplates.NamedItem(0, "name", name))
		switch was, now, order := compareStorage(old, template); {
		case order > 0:
			return e.startEmpty(name, "a volume cannot shrink, so put "+was+" back")
		case order < 0 && e.scene.forbidsExpansion(tree.Map(old)):
			return e.startEmpty(name, "the claims' StorageClass does not allow expansion, so set allowVolumeExpansion on it first, if its driver can resize")
		case order < 0:
			patches = append(patches, e.growClaims(name, now))
		}
		sizeless := func(claim tree.Value) tree.Value { return tree.With(tree.Map(claim), storagePath, nil)["spec"] }
		if !tree.Equal(sizeless(old), sizeless(template)) {
			otherSpecs = append(otherSpecs, name)
		}
	}
	switch {
	case len(otherSpecs) > 0:
		return append([]string{"existing claims cannot take this change. To give it to new claims only, recreate the StatefulSet:", e.orphan()},
			e.startEmpty(otherSpecs[0], thenApply)...)
	case len(patches) > 0 && !before.idle():
		grow := "grow the claims (their StorageClass must allow expansion), then recreate the StatefulSet and leave its pods running:"
		return slices.Concat([]string{grow}, patches, []string{e.orphan(), thenApply})
	case len(after.claimTemplates()) > len(before.claimTemplates()):
		return []string{"recreate the StatefulSet and leave its pods running; each gets the new claim as it is replaced:", e.orphan(), thenApply}
	case slices.ContainsFunc(changes, func(c change) bool { return e.labelChange(c) != nil }):
		return []string{"keep labels that change, such as versions, out of claim templates. For this once, recreate the StatefulSet and leave its pods running:", e.orphan(), thenApply}
	}
	return []string{"recreate the StatefulSet and leave its pods running; existing claims stay as they are:", e.orphan(), thenApply}
}

func (e *edit) growClaims(template, size string) string {
	return e.onClaims("patch", template, "-p", compactJSON(tree.With(nil, storagePath, size)))
}

// afterRecreation says what is still to do once an applier has recreated a StatefulSet.
func (e *edit) afterRecreation() []string {
	before, _ := e.workloads()
	var lines []string
	for _, old := range before.claimTemplates() {
		name := tree.ItemName(old, "name")
		template, _ := tree.At(e.After, claimTemplates.NamedItem(0, "name", name))
		if was, now, order := compareStorage(old, template); order < 0 {
			lines = append(lines, "the existing claims stay at "+was+" until you grow them:", e.growClaims(name, now))
		}
	}
	return lines
}

// startEmpty is the way to new claims for the existing pods.
func (e *edit) startEmpty(template, opening string) []string {
	return []string{
		opening + ". To start on new volumes, which LOSES THE DATA, take a backup and then:",
		kubectlOn(e.id, "delete"), e.onClaims("delete", template), thenApply + ", and restore the backup",
	}
}

// onClaims gives a command for the claims that a template has made so far.
func (e *edit) onClaims(verb, template string, flags ...string) string {
	const mostSpeltOut = 8
	before, _ := e.workloads()
	stem := template + "-" + e.id.Name + "-"
	first, count := before.firstOrdinal(), max(before.replicas(), 1)
	names := []string{fmt.Sprintf("%s{%d..%d}", shellWord(stem), first, first+count-1)}
	if count <= mostSpeltOut {
		names = nil
		for ordinal := range count {
			names = append(names, shellWord(fmt.Sprint(stem, first+ordinal)))
		}
	}
	for _, flag := range flags {
		names = append(names, shellWord(flag))
	}
	return kubectl(e.id, verb, "pvc") + " " + strings.Join(names, " ")
}

// lostClaimTemplates returns the names that only the old StatefulSet has.
func (e *edit) lostClaimTemplates() []string {
	before, _ := e.workloads()
	var names []string
	for _, template := range before.claimTemplates() {
		if name := tree.ItemName(template, "name"); !has(e.After, claimTemplates.NamedItem(0, "name", name)) {
			names = append(names, name)
		}
	}
	return names
}

// compareStorage compares what two claims request. The order is zero if either size is not known.
func compareStorage(before, after tree.Value) (was, now string, order int) {
	size := func(claim tree.Value) string {
		value, _ := tree.At(claim, storagePath)
		return tree.String(value)
	}
	was, now = size(before), size(after)
	oldSize, oldErr := resource.ParseQuantity(was)
	newSize, newErr := resource.ParseQuantity(now)
	if oldErr != nil || newErr != nil {
		return was, now, 0
	}
	return was, now, oldSize.Cmp(newSize)
}
