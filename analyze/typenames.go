package analyze

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/kdiff/kdiff/analyze/internal/release"
)

var shortNames = map[string]string{
	"CertificateSigningRequest": "csr", "ConfigMap": "cm", "CronJob": "cj", "CustomResourceDefinition": "crd",
	"DaemonSet": "ds", "Deployment": "deploy", "Endpoints": "ep", "HorizontalPodAutoscaler": "hpa", "Ingress": "ing",
	"LimitRange": "limits", "Namespace": "ns", "NetworkPolicy": "netpol", "Node": "no", "PersistentVolume": "pv",
	"PersistentVolumeClaim": "pvc", "Pod": "po", "PodDisruptionBudget": "pdb", "PriorityClass": "pc", "ReplicaSet": "rs",
	"ReplicationController": "rc", "ResourceQuota": "quota", "Service": "svc", "ServiceAccount": "sa",
	"StatefulSet": "sts", "StorageClass": "sc", "VolumeAttributesClass": "vac",
}

// isOfType takes types as kubectl does: deploy, deployments, Deployment.v1.apps, or several with commas.
func (s *scene) isOfType(o object, types string) bool {
	gvk := kindOf(o.Object)
	plural, singular := meta.UnsafeGuessKindToResource(gvk)
	names := []string{plural.Resource, singular.Resource}
	if api, builtIn := release.Lookup(gvk); builtIn {
		names = append(names, api.Resource, shortNames[gvk.Kind])
	} else if definition, defined := s.newCRDs.Lookup(gvk.GroupKind()); defined {
		names = append(names, definition.Plural)
	}
	return slices.ContainsFunc(strings.Split(strings.ToLower(types), ","), func(wanted string) bool {
		name, group, _ := strings.Cut(wanted, ".")
		return name != "" && slices.Contains(names, name) && slices.Contains([]string{"", gvk.Group, gvk.Version + "." + gvk.Group}, group)
	})
}

// kubectlName gives an object as in deployment.apps/web.
func kubectlName(o object) string {
	return strings.ToLower(kindOf(o.Object).GroupKind().String()) + "/" + o.id.Name
}
