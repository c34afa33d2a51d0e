package filter

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/release"
)

var shortNames = map[string]string{
	"CertificateSigningRequest": "csr", "ConfigMap": "cm", "CronJob": "cj", "CustomResourceDefinition": "crd",
	"DaemonSet": "ds", "Deployment": "deploy", "Endpoints": "ep", "HorizontalPodAutoscaler": "hpa", "Ingress": "ing",
	"LimitRange": "limits", "Namespace": "ns", "NetworkPolicy": "netpol", "Node": "no", "PersistentVolume": "pv",
	"PersistentVolumeClaim": "pvc", "Pod": "po", "PodDisruptionBudget": "pdb", "PriorityClass": "pc", "ReplicaSet": "rs",
	"ReplicationController": "rc", "ResourceQuota": "quota", "Service": "svc", "ServiceAccount": "sa",
	"StatefulSet": "sts", "StorageClass": "sc", "VolumeAttributesClass": "vac",
}

// IsOfType takes types as kubectl does: deploy, deployments, Deployment.v1.apps, or several with commas.
func IsOfType(target *model.Target, o model.Object, types string) bool {
	gvk := kube.VersionOf(o.Manifest)
	plural, singular := meta.UnsafeGuessKindToResource(gvk)
	names := []string{plural.Resource, singular.Resource}
	if api, builtIn := release.Lookup(gvk); builtIn {
		names = append(names, api.Resource, shortNames[gvk.Kind])
	} else if definition, defined := target.NewCRDs.Lookup(gvk.GroupKind()); defined {
		names = append(names, definition.Plural)
	}
	return slices.ContainsFunc(strings.Split(strings.ToLower(types), ","), func(wanted string) bool {
		name, group, _ := strings.Cut(wanted, ".")
		return name != "" && slices.Contains(names, name) && slices.Contains([]string{"", gvk.Group, gvk.Version + "." + gvk.Group}, group)
	})
}
