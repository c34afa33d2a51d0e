package analyze

import (
	"testing"

	"github.com/kdiff/kdiff/loader/manifest"
)

func TestMarkers(t *testing.T) {
	const (
		argoOptions = "argocd.argoproj.io/sync-options: "
		flux        = "kustomize.toolkit.fluxcd.io/"
		refused     = "immutable-field/error"
		recreated   = "immutable-field/note"
		lost        = "data-loss/error"
	)
	type step func(annotations string) (before, after string)
	editing := func(text, from, to string) step {
		return func(annotations string) (string, string) {
			return annotated(text, annotations), annotated(edited(text, from, to), annotations)
		}
	}
	newImage, newClass, newReplicas := editing(job, "migrate:1", "migrate:2"), editing(claim, "fast", "slow"), editing(deployment, "replicas: 2", "replicas: 3")
	dropClaim := func(annotations string) (string, string) {
		return documents(annotated(claim, annotations), configMap), configMap
	}
	// Only a merge on the client drops the second port.
	twinPort := editing(edited(service, "{port: 80, targetPort: http}", "{name: a, port: 80}"), "port: 80}", "port: 80}, {name: b, port: 80, protocol: UDP}")
	helm, argo, kustomization := manifest.Delivery{Applier: manifest.Helm}, manifest.Delivery{Applier: manifest.ArgoCD}, manifest.Delivery{Applier: manifest.Flux}
	for name, tc := range map[string]struct {
		delivery    manifest.Delivery
		step        step
		annotations string
		impact      Impact
		want        string
	}{
		"kubectl knows no hooks": {manifest.Delivery{}, newImage, "helm.sh/hook: pre-upgrade", Replace, refused},
		"kubectl keeps nothing":  {manifest.Delivery{}, dropClaim, "helm.sh/resource-policy: keep", Delete, lost},

		"Helm":                 {helm, newImage, "", Replace, refused},
		"Helm hook":            {helm, newImage, "helm.sh/hook: pre-upgrade", Replace, recreated},
		"Helm hook that stays": {helm, newImage, "helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: hook-failed", Replace, refused},
		"Helm install hook":    {helm, newImage, "helm.sh/hook: pre-install", Ignored, "change-ignored/note"},
		"Helm hook on a claim": {helm, editing(claim, "1Gi", "2Gi"), "helm.sh/hook: pre-upgrade", Replace, lost + " " + refused},
		"Helm keep":            {helm, dropClaim, "helm.sh/resource-policy: keep", Delete, ""},
		"Helm 4 merge":         {helm, twinPort, "", Update, ""},
		"Helm 3 merge":         {manifest.Delivery{Applier: manifest.Helm3}, twinPort, "", Update, "change-ignored/warning"},

		"Argo hook":              {argo, newImage, "argocd.argoproj.io/hook: PreSync", Replace, recreated},
		"Argo with Helm hook":    {argo, newImage, "helm.sh/hook: pre-upgrade", Replace, recreated},
		"Argo Skip":              {argo, newImage, "argocd.argoproj.io/hook: Skip", Ignored, "change-ignored/warning"},
		"Argo Replace":           {argo, newImage, argoOptions + "Replace=true", Replace, refused},
		"Argo Force":             {argo, newImage, argoOptions + "Force=true", Replace, recreated},
		"Argo Force and Replace": {argo, newReplicas, argoOptions + `"Force=true, Replace=true"`, Replace, recreated},
		"Argo Force on a claim":  {argo, newClass, argoOptions + `"Force=true,Replace=true"`, Replace, lost + " " + refused},
		"Argo app-wide Force":    {manifest.Delivery{Applier: manifest.ArgoCD, Force: true, Replace: true}, newImage, "", Replace, recreated},
		"Argo Force on a CRD":    {argo, editing(widgetCRD, "maximum: 9", "maximum: 99"), argoOptions + `"Force=true,Replace=true"`, Update, ""},
		"Argo merge":             {argo, twinPort, "", Update, "change-ignored/warning"},
		"Argo ServerSideApply":   {argo, twinPort, argoOptions + "ServerSideApply=true", Update, ""},
		"Argo opt out":           {manifest.Delivery{Applier: manifest.ArgoCD, ServerSide: true}, twinPort, argoOptions + "ServerSideApply=false", Update, "change-ignored/warning"},
		"Argo prunes":            {argo, dropClaim, "", Delete, lost},
		"Argo Prune=false":       {argo, dropClaim, argoOptions + "Prune=false", Delete, ""},

		"Flux":                  {kustomization, newImage, "helm.sh/hook: pre-upgrade", Replace, refused},
		"Flux merge":            {kustomization, twinPort, "", Update, ""},
		"Flux force annotation": {kustomization, newImage, flux + "force: enabled", Replace, recreated},
		"Flux force field":      {manifest.Delivery{Applier: manifest.Flux, Force: true}, newImage, "", Replace, recreated},
		"Flux prune annotation": {kustomization, dropClaim, flux + "prune: disabled", Delete, ""},
		"Flux prune field":      {manifest.Delivery{Applier: manifest.Flux, KeepRemoved: true}, dropClaim, "", Delete, ""},
		"Flux IfNotPresent":     {kustomization, newImage, flux + "ssa: IfNotPresent", Ignored, "change-ignored/warning"},
		"Flux reconcile":        {kustomization, dropClaim, flux + "reconcile: disabled", Delete, ""},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := tc.step(tc.annotations)
			change := load(t, before, after)
			change.Targets[0].Delivery = tc.delivery
			if result := compare(t, change, Options{}); result.Resources[0].Impact != tc.impact || verdicts(result) != tc.want {
				t.Errorf("want %s with %q, got %s", tc.impact, tc.want, asJSON(result))
			}
		})
	}
}

func TestChosenApplierOverridesTheInferredOne(t *testing.T) {
	change := load(t, job, edited(job, "migrate:1", "migrate:2"))
	change.Targets[0].Delivery = manifest.Delivery{Applier: manifest.Flux, Force: true}
	if result := compare(t, change, Options{Settings: Settings{Applier: manifest.ClientSide}}); result.Applier != manifest.ClientSide || verdicts(result) != "immutable-field/error" {
		t.Error(asJSON(result))
	}
}
