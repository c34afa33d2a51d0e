package kinds

import (
	"strings"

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
	"Node":                  nodeRules,
	"Event":                 coreEventRules,

	"ControllerRevision.apps":               revisionRules,
	"Event.events.k8s.io":                   eventRules,
	"Lease.coordination.k8s.io":             leaseRules,
	"CSINode.storage.k8s.io":                csiNodeRules,
	"CSIStorageCapacity.storage.k8s.io":     storageCapacityRules,
	"VolumeAttachment.storage.k8s.io":       attachmentRules,
	"ServiceCIDR.networking.k8s.io":         serviceCIDRRules,
	"IPAddress.networking.k8s.io":           ipAddressRules,
	"DeviceClass.resource.k8s.io":           deviceClassRules,
	"ResourceClaim.resource.k8s.io":         resourceClaimRules,
	"ResourceClaimTemplate.resource.k8s.io": resourceClaimTemplateRules,
	"ResourceSlice.resource.k8s.io":         resourceSliceRules,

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

	"ValidatingAdmissionPolicy.admissionregistration.k8s.io":        validatingPolicyRules,
	"ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io": validatingBindingRules,
	"MutatingAdmissionPolicy.admissionregistration.k8s.io":          mutatingPolicyRules,
	"MutatingAdmissionPolicyBinding.admissionregistration.k8s.io":   mutatingBindingRules,
	"FlowSchema.flowcontrol.apiserver.k8s.io":                       flowSchemaRules,
	"PriorityLevelConfiguration.flowcontrol.apiserver.k8s.io":       priorityLevelRules,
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
	// The alpha versions of the device kinds have too little in common with their successors.
	if kindRules[name.String()] != nil && (name.Group != "resource.k8s.io" || !strings.Contains(gvk.Version, "alpha")) {
		version := "v1"
		if name.Kind == "HorizontalPodAutoscaler" && gvk.Version != "v1" {
			version = "v2"
		}
		gvk = name.WithVersion(version)
	}
	kind, ok := kindOf(gvk)
	return gvk, kind, ok
}
