package main

const (
	roles     = "Role RoleBinding ClusterRole ClusterRoleBinding"
	claims    = "ResourceClaim ResourceClaimTemplate"
	flowKinds = "FlowSchema PriorityLevelConfiguration"
)

// supplement takes precedence over the lifecycle methods of k8s.io/api.
var supplement = []struct {
	apiVersion, kinds string
	span
}{
	// Kept in other modules.
	{"apiextensions.k8s.io/v1", "CustomResourceDefinition", span{16, 0, 0}},
	{"apiextensions.k8s.io/v1beta1", "CustomResourceDefinition", span{7, 16, 22}},
	{"apiregistration.k8s.io/v1", "APIService", span{10, 0, 0}},
	{"apiregistration.k8s.io/v1beta1", "APIService", span{7, 19, 22}},

	// Deleted from k8s.io/api.
	{"auditregistration.k8s.io/v1alpha1", "AuditSink", span{13, 0, 19}},
	{"autoscaling/v2beta1", "HorizontalPodAutoscaler", span{8, 22, 25}},
	{"autoscaling/v2beta2", "HorizontalPodAutoscaler", span{12, 23, 26}},
	{"batch/v2alpha1", "CronJob", span{5, 0, 21}},
	{"certificates.k8s.io/v1alpha1", "PodCertificateRequest", span{34, 0, 35}},
	{"coordination.k8s.io/v1alpha1", "LeaseCandidate", span{31, 0, 32}},
	{"discovery.k8s.io/v1alpha1", "EndpointSlice", span{16, 0, 21}},
	{"extensions/v1beta1", "PodSecurityPolicy", span{2, 11, 16}},
	{"flowcontrol.apiserver.k8s.io/v1alpha1", flowKinds, span{18, 20, 21}},
	{"networking.k8s.io/v1alpha1", "ClusterCIDR", span{25, 0, 29}},
	{"networking.k8s.io/v1alpha1", "IPAddress", span{27, 0, 31}},
	{"networking.k8s.io/v1alpha1", "ServiceCIDR", span{29, 0, 31}},
	{"policy/v1beta1", "PodSecurityPolicy", span{10, 21, 25}},
	{"resource.k8s.io/v1alpha1", claims + " ResourceClass PodScheduling", span{26, 0, 27}},
	{"resource.k8s.io/v1alpha2", claims + " ResourceClass PodSchedulingContext", span{27, 0, 31}},
	{"resource.k8s.io/v1alpha2", "ResourceSlice ResourceClaimParameters ResourceClassParameters", span{30, 0, 31}},
	{"resource.k8s.io/v1alpha3", "PodSchedulingContext", span{31, 0, 32}},
	{"resource.k8s.io/v1alpha3", claims + " DeviceClass ResourceSlice", span{31, 0, 34}},
	{"scheduling.k8s.io/v1alpha1", "PriorityClass", span{8, 14, 23}},
	{"scheduling.k8s.io/v1alpha1", "Workload", span{35, 0, 36}},
	{"scheduling.k8s.io/v1alpha2", "Workload PodGroup", span{36, 0, 37}},
	{"settings.k8s.io/v1alpha1", "PodPreset", span{6, 0, 20}},
	{"storagemigration.k8s.io/v1alpha1", "StorageVersionMigration", span{30, 0, 35}},

	// Without lifecycle methods, or without a client.
	{"v1", "Binding", span{}},
	{"internal.apiserver.k8s.io/v1alpha1", "StorageVersion", span{20, 0, 0}},
	{"node.k8s.io/v1alpha1", "RuntimeClass", span{12, 0, 24}},
	{"rbac.authorization.k8s.io/v1alpha1", roles, span{3, 17, 23}},
	{"scheduling.k8s.io/v1alpha3", "Workload PodGroup CompositePodGroup", span{37, 0, 0}},

	// The methods disagree with what servers did.
	{"v1", "ComponentStatus", span{0, 19, 0}},
	{"v1", "Endpoints", span{0, 33, 0}},
	{"authorization.k8s.io/v1", "SelfSubjectAccessReview LocalSubjectAccessReview", span{6, 0, 0}},
	{"authorization.k8s.io/v1", "SelfSubjectRulesReview", span{8, 0, 0}},
	{"discovery.k8s.io/v1beta1", "EndpointSlice", span{17, 21, 25}},
	{"storage.k8s.io/v1alpha1", "VolumeAttachment", span{9, 21, 23}},
}

// clusterScopedElsewhere gives the scope of the versions that k8s.io/api does not hold.
var clusterScopedElsewhere = []string{
	"APIService", "AuditSink", "ClusterCIDR", "CustomResourceDefinition", "DeviceClass", "FlowSchema", "IPAddress",
	"PodSecurityPolicy", "PriorityClass", "PriorityLevelConfiguration", "ResourceClass", "ResourceSlice", "ServiceCIDR",
	"StorageVersionMigration",
}
