package applier

import (
	"cmp"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/marker"
	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/loader/manifest"
)

var (
	helmKeep  = marker.Marker{Key: "helm.sh/resource-policy", Value: "keep"}
	helmHooks = hookMarkers{key: "helm.sh/hook", deleting: []marker.Marker{
		{Key: "helm.sh/hook-delete-policy", Value: "before-hook-creation"},
		{Key: "helm.sh/hook-delete-policy", Value: "hook-succeeded"},
	}}
	helmUpgradeHooks = []marker.Marker{{Key: helmHooks.key, Value: "pre-upgrade"}, {Key: helmHooks.key, Value: "post-upgrade"}}
)

func helm(delivery manifest.Delivery, object Object) Handling {
	hook, recreated := helmHooks.find(object)
	// Helm never deletes a CRD to run it as a hook.
	recreated = recreated && object.Kind != kube.CRD
	h := Handling{
		Mode: apply.ServerSide, RecreatedBy: phrase.When(recreated, hook), AlwaysRecreated: recreated && kube.HoldsData(object.Kind),
		// A release does not track its hooks, so nothing deletes one that is dropped.
		KeptBy: cmp.Or(object.Find(helmKeep), hook, keptByDelivery(delivery, "its release staying installed")),
	}
	if hook != "" && !object.Has(helmUpgradeHooks...) {
		events := strings.Join(object.Values(helmHooks.key), ",")
		h.SkippedBy, h.SkipIsUsual = helmHooks.key+": "+events+", which no upgrade runs", true
	}
	if delivery.ClientSide || delivery.Applier == manifest.Helm3 {
		h.Mode = apply.HelmMerge
	}
	return h
}
