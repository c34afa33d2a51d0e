// Package applier says how the program that applies manifests treats one object. Each applier has a file.
package applier

import (
	"cmp"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/marker"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Handling is how the applier treats one object. Each string names the marker that decides, or is empty.
type Handling struct {
	Mode           apply.Mode
	ForceConflicts bool
	// RecreatedBy makes the applier delete and create the object where an update is refused.
	RecreatedBy string
	// AlwaysRecreated says that it does so without trying an update.
	AlwaysRecreated bool
	// KeptBy leaves the object in the cluster when it leaves the manifests.
	KeptBy string
	// SkippedBy leaves an existing object as it is.
	SkippedBy string
	// SkipIsUsual says that edits are meant for later, as with a hook that only an install runs.
	SkipIsUsual bool
}

// Object is what an applier looks at: the new manifest or, for a deletion, the old one.
type Object struct {
	Kind schema.GroupKind
	marker.Metadata
}

var appliers = map[manifest.Applier]func(manifest.Delivery, Object) Handling{
	manifest.ClientSide: kubectl,
	manifest.ServerSide: kubectl,
	manifest.Helm:       helm,
	manifest.Helm3:      helm,
	manifest.ArgoCD:     argoCD,
	manifest.Flux:       flux,
}

// HandlingOf says how a delivery's applier treats an object.
func HandlingOf(delivery manifest.Delivery, object Object) Handling {
	if handle, known := appliers[delivery.Applier]; known {
		return handle(delivery, object)
	}
	return kubectl(delivery, object)
}

// Choose lets an applier that the user chose override the one that the repository shows. What a controller
// installs is not applied by whatever applies its definition.
func Choose(shown manifest.Delivery, chosen manifest.Applier) manifest.Delivery {
	if shown.Controlled && chosen != manifest.Helm3 {
		return shown
	}
	if chosen == "" || chosen == shown.Applier || shown.Applier == "" {
		shown.Applier = cmp.Or(chosen, shown.Applier, manifest.ClientSide)
		return shown
	}
	return manifest.Delivery{Applier: chosen, Substitutes: shown.Substitutes, Controlled: shown.Controlled}
}

// IsController reports whether an applier runs in the cluster, and prunes without being asked to.
func IsController(applier manifest.Applier) bool {
	return applier == manifest.Flux || applier == manifest.ArgoCD
}

// ThatRecreates names an applier for which the object is marked to be recreated, or returns "".
func ThatRecreates(object Object) manifest.Applier {
	for _, applier := range []manifest.Applier{manifest.Helm, manifest.ArgoCD, manifest.Flux} {
		if HandlingOf(manifest.Delivery{Applier: applier}, object).RecreatedBy != "" {
			return applier
		}
	}
	return ""
}

// keptByDelivery says why a whole target is not pruned, or returns "". setting is the applier's usual reason.
func keptByDelivery(delivery manifest.Delivery, setting string) string {
	return phrase.When(delivery.KeepRemoved, cmp.Or(delivery.KeepReason, setting))
}

// hookMarkers are an applier's annotations for objects that it runs beside a release.
type hookMarkers struct {
	key string
	// deleting are the delete policies under which each run starts without the last run's object.
	// The same holds where no policy is given.
	deleting []marker.Marker
}

// find names the annotation if the object is a hook, and says whether each run creates it anew.
func (h hookMarkers) find(object Object) (annotation string, recreated bool) {
	if len(object.Values(h.key)) == 0 {
		return "", false
	}
	return "the annotation " + h.key, len(object.Values(h.deleting[0].Key)) == 0 || object.Has(h.deleting...)
}
