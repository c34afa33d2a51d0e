package analyze

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// handling is how the applier treats one object. Each string names the marker that decides, or is empty.
type handling struct {
	mode           apply.Mode
	forceConflicts bool
	// recreatedBy makes the applier delete and create the object where an update is refused.
	recreatedBy string
	// alwaysRecreated says that it does so without trying an update.
	alwaysRecreated bool
	// keptBy leaves the object in the cluster when it leaves the manifests.
	keptBy string
	// skippedBy leaves an existing object as it is.
	skippedBy string
	// skipIsUsual says that edits are meant for later, as with a hook that only an install runs.
	skipIsUsual bool
}

func (h handling) skips(e *edit) bool {
	return h.skippedBy != "" && e.old != nil && e.previousName == ""
}

// isController holds for the appliers that run in the cluster, and prune without being asked to.
func isController(applier manifest.Applier) bool {
	return applier == manifest.Flux || applier == manifest.ArgoCD
}

// deliveryOf lets a chosen applier override the one that the repository shows.
func deliveryOf(shown manifest.Delivery, chosen manifest.Applier) manifest.Delivery {
	if chosen == "" || chosen == shown.Applier || shown.Applier == "" {
		shown.Applier = cmp.Or(chosen, shown.Applier, manifest.ClientSide)
		return shown
	}
	return manifest.Delivery{Applier: chosen, Substitutes: shown.Substitutes}
}

// handlingOf reads the markers of the new manifest or, for a deletion, of the old one.
func handlingOf(delivery manifest.Delivery, was, now manifest.Fields) handling {
	marks := markers(tree.Map(now, "metadata"))
	if now == nil {
		marks = tree.Map(was, "metadata")
	}
	switch delivery.Applier {
	case manifest.ServerSide:
		return handling{mode: apply.ServerSide}
	case manifest.Helm, manifest.Helm3:
		return helmHandling(delivery, marks, tree.String(now, "kind"))
	case manifest.ArgoCD:
		return argoHandling(delivery, marks, tree.String(now, "kind"))
	case manifest.Flux:
		return fluxHandling(delivery, marks)
	}
	return handling{mode: apply.ClientSide}
}

// markers is an object's metadata.
type markers manifest.Fields

// list returns the comma-separated values of an annotation.
func (m markers) list(key string) []string {
	return strings.FieldsFunc(strings.ToLower(tree.String(m["annotations"], key)), func(r rune) bool { return r == ',' || r == ' ' })
}

// find returns "key: value" if the annotation lists the value, and else "".
func (m markers) find(key, value string) string {
	return when(slices.Contains(m.list(key), strings.ToLower(value)), key+": "+value)
}

// findOrLabel also looks among the labels, as Flux does.
func (m markers) findOrLabel(key, value string) string {
	return cmp.Or(m.find(key, value), when(strings.EqualFold(tree.String(m["labels"], key), value), key+": "+value))
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// hook names the marker if the object is a hook, and says whether each run starts without the last one's object.
func (m markers) hook(key string, clearing ...string) (marker string, cleared bool) {
	if len(m.list(key)) == 0 {
		return "", false
	}
	policies := m.list(key + "-delete-policy")
	return "the annotation " + key, len(policies) == 0 || slices.ContainsFunc(policies, func(policy string) bool {
		return slices.Contains(clearing, policy)
	})
}

func (m markers) helmHook() (marker string, cleared bool) {
	return m.hook("helm.sh/hook", "before-hook-creation", "hook-succeeded")
}

// holdsData is for the kinds that a hook's recreation empties. For any other, it comes to an update.
func holdsData(kind string) bool {
	return kind == graph.Claim.Kind || kind == graph.Volume.Kind || kind == graph.Namespace.Kind
}

func helmHandling(delivery manifest.Delivery, marks markers, kind string) handling {
	hook, cleared := marks.helmHook()
	// Helm never deletes a CRD to run it as a hook.
	cleared = cleared && kind != graph.CRD.Kind
	h := handling{
		mode: apply.ServerSide, recreatedBy: when(cleared, hook), alwaysRecreated: cleared && holdsData(kind),
		// A release does not track its hooks, so nothing deletes one that is dropped.
		keptBy: cmp.Or(marks.find("helm.sh/resource-policy", "keep"), hook),
	}
	if events := marks.list("helm.sh/hook"); hook != "" && !slices.Contains(events, "pre-upgrade") && !slices.Contains(events, "post-upgrade") {
		h.skippedBy, h.skipIsUsual = "helm.sh/hook: "+strings.Join(events, ",")+", which no upgrade runs", true
	}
	if delivery.ClientSide || delivery.Applier == manifest.Helm3 {
		h.mode = apply.HelmMerge
	}
	return h
}

func argoHandling(delivery manifest.Delivery, marks markers, kind string) handling {
	const options = "argocd.argoproj.io/sync-options"
	option := func(name string, forApplication bool) string {
		return cmp.Or(marks.find(options, name+"=true"),
			when(forApplication && marks.find(options, name+"=false") == "", "the sync option "+name+"=true"))
	}
	hook, cleared := marks.hook("argocd.argoproj.io/hook", "beforehookcreation", "hooksucceeded")
	if hook == "" {
		hook, cleared = marks.helmHook()
	}
	h := handling{
		skippedBy: marks.find("argocd.argoproj.io/hook", "Skip"),
		keptBy: cmp.Or(marks.find(options, "Prune=false"),
			when(delivery.KeepRemoved, "the sync option Prune=false")),
	}
	force := option("Force", delivery.Force)
	switch {
	case option("Replace", delivery.Replace) != "":
		// Argo CD only ever updates these two, since deleting one takes everything in it along.
		force = when(kind != graph.CRD.Kind && kind != graph.Namespace.Kind, force)
		h.mode, h.alwaysRecreated = apply.Replace, force != ""
	case option("ServerSideApply", delivery.ServerSide) != "":
		// kubectl has no --force for a server-side apply.
		h.mode, h.forceConflicts, force = apply.ServerSide, true, ""
	}
	h.recreatedBy = cmp.Or(when(cleared, hook), force)
	h.alwaysRecreated = h.alwaysRecreated || cleared && holdsData(kind)
	return h
}

func fluxHandling(delivery manifest.Delivery, marks markers) handling {
	const prefix = "kustomize.toolkit.fluxcd.io/"
	untouched := cmp.Or(marks.findOrLabel(prefix+"reconcile", "disabled"), marks.findOrLabel(prefix+"ssa", "Ignore"))
	return handling{
		mode: apply.ServerSide, forceConflicts: true,
		recreatedBy: cmp.Or(marks.findOrLabel(prefix+"force", "enabled"), when(delivery.Force, "force: true in its Flux Kustomization")),
		skippedBy:   cmp.Or(untouched, marks.findOrLabel(prefix+"ssa", "IfNotPresent")),
		keptBy: cmp.Or(marks.findOrLabel(prefix+"prune", "disabled"), untouched,
			when(delivery.KeepRemoved, "prune: false in its Flux Kustomization")),
	}
}

// applierThatRecreates names another applier for which the object is marked to be recreated, or is empty.
func (e *edit) applierThatRecreates() manifest.Applier {
	for _, applier := range []manifest.Applier{manifest.Helm, manifest.ArgoCD, manifest.Flux} {
		if e.scene.delivery.Applier == manifest.ClientSide && handlingOf(manifest.Delivery{Applier: applier}, e.was, e.now).recreatedBy != "" {
			return applier
		}
	}
	return ""
}

// remark says where the applier departs from what the impact suggests.
func (e *edit) remark() string {
	switch {
	case e.impact == Delete && e.handling.keptBy != "":
		return "It stays in the cluster, because of " + e.handling.keptBy + "."
	case e.impact == Replace && e.handling.recreatedBy != "":
		return "The applier recreates it, because of " + e.handling.recreatedBy + "."
	}
	return ""
}
