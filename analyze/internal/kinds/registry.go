package kinds

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/internal/release"
)

// kindRules lists the kinds that have rules of their own, which are those of version v1 or a later one.
// Any other built-in kind is only decoded, and has its metadata checked.
var kindRules = map[string]func() rules{
	"Pod":                   podRules,
	"PodTemplate":           podTemplateRules,
	"ReplicationController": replicationControllerRules,
	"Deployment.apps":       deploymentRules,
	"DaemonSet.apps":        daemonSetRules,
	"ReplicaSet.apps":       replicaSetRules,
	"StatefulSet.apps":      statefulSetRules,
	"Job.batch":             jobRules,
	"CronJob.batch":         cronJobRules,
	"PersistentVolumeClaim": claimRules,
	"PersistentVolume":      volumeRules,
	"Service":               serviceRules,
	"Endpoints":             endpointsRules,
	"ConfigMap":             configMapRules,
	"Secret":                secretRules,
	"Namespace":             namespaceRules,
	"ServiceAccount":        serviceAccountRules,
	"ResourceQuota":         quotaRules,
	"LimitRange":            limitRangeRules,

	"StorageClass.storage.k8s.io":          storageClassRules,
	"CSIDriver.storage.k8s.io":             driverRules,
	"VolumeAttributesClass.storage.k8s.io": attributesClassRules,
	"Ingress.networking.k8s.io":            ingressRules,
	"IngressClass.networking.k8s.io":       ingressClassRules,
	"NetworkPolicy.networking.k8s.io":      networkPolicyRules,
	"EndpointSlice.discovery.k8s.io":       endpointSliceRules,
	"PodDisruptionBudget.policy":           budgetRules,
	"HorizontalPodAutoscaler.autoscaling":  autoscalerRules,
	"PriorityClass.scheduling.k8s.io":      priorityClassRules,
	"RuntimeClass.node.k8s.io":             runtimeClassRules,

	"Role.rbac.authorization.k8s.io":                roleRules,
	"ClusterRole.rbac.authorization.k8s.io":         roleRules,
	"RoleBinding.rbac.authorization.k8s.io":         bindingRules,
	"ClusterRoleBinding.rbac.authorization.k8s.io":  bindingRules,
	"CertificateSigningRequest.certificates.k8s.io": signingRequestRules,

	"MutatingWebhookConfiguration.admissionregistration.k8s.io":   webhookRules,
	"ValidatingWebhookConfiguration.admissionregistration.k8s.io": webhookRules,
	"APIService.apiregistration.k8s.io":                           apiServiceRules,
	"CustomResourceDefinition.apiextensions.k8s.io":               definitionRules,
}

func rulesFor(gvk schema.GroupVersionKind) rules {
	if own := kindRules[gvk.GroupKind().String()]; own != nil {
		return own()
	}
	return otherRules(gvk.Kind)
}

// Modelled returns the version of a built-in kind whose rules stand for gvk, and those rules.
// An alpha or beta version of a kind that has rules is judged as its stable successor.
func Modelled(gvk schema.GroupVersionKind) (schema.GroupVersionKind, *Kind, bool) {
	name := release.Canonical(gvk.GroupKind())
	if _, builtIn := release.ClusterScoped(name); !builtIn {
		return gvk, nil, false
	}
	if kindRules[name.String()] != nil {
		version := "v1"
		if name.Kind == "HorizontalPodAutoscaler" && gvk.Version != "v1" {
			version = "v2"
		}
		gvk = name.WithVersion(version)
	}
	kind, ok := kindOf(gvk)
	return gvk, kind, ok
}
