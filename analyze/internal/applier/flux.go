package applier

import (
	"cmp"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/marker"
	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/loader/manifest"
)

func fluxMarker(name, value string) marker.Marker {
	return marker.Marker{Key: kube.FluxKustomization.Group + "/" + name, Value: value, OrLabel: true}
}

var (
	fluxRecreate = []marker.Marker{fluxMarker("force", "enabled")}
	fluxSkip     = []marker.Marker{fluxMarker("reconcile", "disabled"), fluxMarker("ssa", "Ignore"), fluxMarker("ssa", "IfNotPresent")}
	fluxKeep     = []marker.Marker{fluxMarker("prune", "disabled"), fluxMarker("reconcile", "disabled"), fluxMarker("ssa", "Ignore")}
)

func flux(delivery manifest.Delivery, object Object) Handling {
	return Handling{
		Mode: apply.ServerSide, ForceConflicts: true,
		RecreatedBy: cmp.Or(object.Find(fluxRecreate...), phrase.When(delivery.Force, "force: true in its Flux Kustomization")),
		SkippedBy:   object.Find(fluxSkip...),
		KeptBy:      cmp.Or(object.Find(fluxKeep...), keptByDelivery(delivery, "prune: false in its Flux Kustomization")),
	}
}
