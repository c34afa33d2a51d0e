package applier

import (
	"cmp"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/marker"
	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/loader/manifest"
)

const argoSyncOptions = "argocd.argoproj.io/sync-options"

var (
	argoSkip  = marker.Marker{Key: argoHooks.key, Value: "Skip"}
	argoKeep  = marker.Marker{Key: argoSyncOptions, Value: "Prune=false"}
	argoHooks = hookMarkers{key: "argocd.argoproj.io/hook", deleting: []marker.Marker{
		{Key: "argocd.argoproj.io/hook-delete-policy", Value: "BeforeHookCreation"},
		{Key: "argocd.argoproj.io/hook-delete-policy", Value: "HookSucceeded"},
	}}
)

// syncOption is a switch that an Application sets for all its objects, or an object for itself.
type syncOption string

const (
	argoForce      syncOption = "Force"
	argoReplace    syncOption = "Replace"
	argoServerSide syncOption = "ServerSideApply"
)

// find names the place that turns the option on, or returns "".
func (o syncOption) find(object Object, inApplication bool) string {
	on, off := marker.Marker{Key: argoSyncOptions, Value: string(o) + "=true"}, marker.Marker{Key: argoSyncOptions, Value: string(o) + "=false"}
	return cmp.Or(object.Find(on), phrase.When(inApplication && !object.Has(off), "the sync option "+on.Value))
}

func argoCD(delivery manifest.Delivery, object Object) Handling {
	hook, recreated := argoHooks.find(object)
	if hook == "" {
		hook, recreated = helmHooks.find(object)
	}
	h := Handling{
		SkippedBy: object.Find(argoSkip),
		KeptBy:    cmp.Or(object.Find(argoKeep), keptByDelivery(delivery, "the sync option "+argoKeep.Value)),
	}
	force := argoForce.find(object, delivery.Force)
	switch {
	case argoReplace.find(object, delivery.Replace) != "":
		// Argo CD only ever updates these two kinds, since deleting one takes everything in it along.
		force = phrase.When(object.Kind != kube.CRD && object.Kind != kube.Namespace, force)
		h.Mode, h.AlwaysRecreated = apply.Replace, force != ""
	case argoServerSide.find(object, delivery.ServerSide) != "":
		// kubectl has no --force for a server-side apply.
		h.Mode, h.ForceConflicts, force = apply.ServerSide, true, ""
	}
	h.RecreatedBy = cmp.Or(phrase.When(recreated, hook), force)
	h.AlwaysRecreated = h.AlwaysRecreated || recreated && kube.HoldsData(object.Kind)
	return h
}
