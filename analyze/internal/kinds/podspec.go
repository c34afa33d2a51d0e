package kinds

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kdiff/kdiff/internal/tree"
)

func checkPodTemplate(template *node) {
	checkTemplateMetadata(template)
	checkTemplateSpec(template.at("spec"), nil)
}

func checkTemplateMetadata(template *node) {
	checkLabelsAndAnnotations(template.at("metadata"))
	checkPodAnnotations(template.down("metadata", "annotations"), template.at("spec"))
}

// checkTemplateSpec takes the names of the claim templates, which a StatefulSet's pods get as volumes.
func checkTemplateSpec(spec *node, claims []string) {
	checkPodSpec(spec, claims)
	spec.at("ephemeralContainers").forbid("in a pod template")
}

func containersOf(spec *node) []*node {
	return slices.AppendSeq(slices.Collect(spec.at("containers").items()), spec.at("initContainers").items())
}

func checkPodAnnotations(annotations, spec *node) {
	for _, key := range annotations.keys() {
		annotation := annotations.at(key)
		if name, ok := strings.CutPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix); ok {
			checkAppArmorAnnotation(annotation, spec, name)
		}
		if key == corev1.SeccompPodAnnotationKey || strings.HasPrefix(key, corev1.SeccompContainerAnnotationKeyPrefix) {
			if !strings.HasPrefix(annotation.text(), "localhost/") {
				annotation.oneOf("runtime/default", "docker/default", "unconfined", "localhost/NAME")
			}
		}
		if key == corev1.PodDeletionCost {
			_, err := strconv.ParseInt(annotation.text(), 10, 32)
			annotation.failIf(err != nil, "must be a whole number")
		}
	}
}

func checkAppArmorAnnotation(annotation, spec *node, containerName string) {
	if !strings.HasPrefix(annotation.text(), "localhost/") {
		annotation.oneOf("", "runtime/default", "unconfined", "localhost/NAME")
	}
	containers := containersOf(spec)
	index := slices.IndexFunc(containers, func(container *node) bool { return container.at("name").value == containerName })
	if index < 0 {
		annotation.fail("names a container that the pod does not have")
		return
	}
	profile := containers[index].down("securityContext", "appArmorProfile")
	// A new Pod's container gets the annotation's profile, where a template's inherits the pod's.
	if !profile.set() && spec.parent.parent != nil {
		profile = spec.down("securityContext", "appArmorProfile")
	}
	spelt := map[tree.Value]string{"RuntimeDefault": "runtime/default", "Unconfined": "unconfined", "Localhost": "localhost/" + profile.at("localhostProfile").text()}
	annotation.failIf(profile.set() && spelt[profile.at("type").value] != annotation.text(), "must name the same profile as appArmorProfile", profile)
}

func checkPodSpec(spec *node, claims []string) {
	volumes := checkVolumes(spec.at("volumes"), claims)
	checkContainers(spec, volumes)
	checkPlacement(spec)
	checkPodSecurity(spec)
	checkPodNetwork(spec)
	checkPodResources(spec)
	spec.at("restartPolicy").oneOf("Always", "OnFailure", "Never")
	spec.at("preemptionPolicy").oneOf("PreemptLowerPriority", "Never")
	spec.at("activeDeadlineSeconds").between(1, math.MaxInt32)
	for _, name := range []string{"serviceAccountName", "nodeName", "priorityClassName", "runtimeClassName"} {
		spec.at(name).is(dnsSubdomain)
	}
	for gate := range spec.at("readinessGates").items() {
		gate.at("conditionType").is(labelKey)
	}
	for gate := range spec.at("schedulingGates").items() {
		gate.at("name").is(labelKey)
	}
	spec.at("schedulingGates").unique("name")
	for claim := range spec.at("resourceClaims").items() {
		claim.at("name").required().is(dnsLabel)
		claim.exactlyOne("resourceClaimName", "resourceClaimTemplateName")
		claim.at("resourceClaimName").is(dnsSubdomain)
		claim.at("resourceClaimTemplateName").is(dnsSubdomain)
	}
	spec.at("resourceClaims").unique("name")
	checkOperatingSystem(spec)
}

func checkPodNetwork(spec *node) {
	spec.at("hostname").is(dnsLabel)
	spec.at("subdomain").is(dnsLabel)
	policy, config := spec.at("dnsPolicy"), spec.at("dnsConfig")
	policy.oneOf("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None")
	servers := config.at("nameservers")
	servers.failIf(policy.value == "None" && !servers.set(), "is required with dnsPolicy None")
	servers.atMostItems(3)
	servers.each(ipAddress)
	checkStrictIPs(servers)
	config.at("searches").atMostItems(32)
	config.at("searches").each(func(domain string) string {
		name := strings.TrimSuffix(domain, ".")
		if spec.since(33) && (domain == "." || len(validation.IsDNS1123SubdomainWithUnderscore(name)) == 0) {
			return ""
		}
		return dnsSubdomain(name)
	})
	for option := range config.at("options").items() {
		option.requires("name")
	}
	for alias := range spec.at("hostAliases").items() {
		alias.at("ip").is(ipAddress)
		alias.at("hostnames").each(dnsSubdomain)
	}
}

var sysctlName = sync.OnceValue(func() *regexp.Regexp {
	const word = `[a-z0-9]([-_a-z0-9]*[a-z0-9])?`
	return regexp.MustCompile(`^(` + word + `[./])*` + word + `$`)
})

// hostNamespaceOf returns the field by which a pod shares a kernel parameter's namespace with its node, or "".
func hostNamespaceOf(sysctl string) string {
	startsWith := func(prefix string) bool { return strings.HasPrefix(strings.ReplaceAll(sysctl, "/", "."), prefix) }
	switch {
	case startsWith("net."):
		return "hostNetwork"
	case slices.ContainsFunc([]string{"kernel.sem", "kernel.shm", "kernel.msg", "fs.mqueue."}, startsWith):
		return "hostIPC"
	}
	return ""
}

func checkPodSecurity(spec *node) {
	context := spec.at("securityContext")
	checkSecurityContext(context)
	context.at("fsGroup").between(0, math.MaxInt32)
	for group := range context.at("supplementalGroups").items() {
		group.between(0, math.MaxInt32)
	}
	context.at("fsGroupChangePolicy").oneOf("OnRootMismatch", "Always")
	context.at("supplementalGroupsPolicy").oneOf("Merge", "Strict")
	context.at("seLinuxChangePolicy").oneOf("Recursive", "MountOption")
	for sysctl := range context.at("sysctls").items() {
		name := sysctl.at("name").required().is(func(name string) string {
			return unless(sysctlName().MatchString(name), "must be a kernel parameter, such as net.core.somaxconn")
		})
		if shared := hostNamespaceOf(name.text()); spec.at(shared).bool() {
			name.fail("may not be set with "+shared+", since it would change the node", spec.at(shared))
		}
	}
	context.at("sysctls").unique("name")
	if share := spec.at("shareProcessNamespace"); share.bool() && spec.at("hostPID").bool() {
		share.fail("may not be true together with hostPID")
	}
	if spec.at("hostUsers").value == false {
		for _, name := range []string{"hostNetwork", "hostPID", "hostIPC"} {
			spec.at(name).forbid("when hostUsers is false")
		}
		for _, container := range containersOf(spec) {
			if spec.since(34) {
				container.at("volumeDevices").forbid("when hostUsers is false")
			}
		}
	}
	for _, container := range containersOf(spec) {
		hostProcess := tree.Get(container.value, "securityContext", "windowsOptions", "hostProcess")
		if hostProcess == nil {
			hostProcess = tree.Get(context.value, "windowsOptions", "hostProcess")
		}
		if hostProcess == true && !spec.at("hostNetwork").bool() {
			spec.at("hostNetwork").fail("must be true in a pod with host-process containers")
			break
		}
	}
}

// checkSecurityContext checks the fields that pods and containers share.
func checkSecurityContext(context *node) {
	if context.len() == 0 {
		return
	}
	context.at("runAsUser").between(0, math.MaxInt32)
	context.at("runAsGroup").between(0, math.MaxInt32)
	for _, name := range []string{"seccompProfile", "appArmorProfile"} {
		profile := context.at(name)
		if !profile.set() {
			continue
		}
		kind := profile.at("type").required().oneOf("Localhost", "RuntimeDefault", "Unconfined")
		switch file := profile.at("localhostProfile"); {
		case kind.value != "Localhost":
			file.failIf(file.value != nil, "may be set only with type Localhost", kind)
		case name == "seccompProfile":
			file.is(relativePath).failIf(file.value == nil, "is required")
		default:
			file.required().is(trimmed)
		}
	}
	windows := context.at("windowsOptions")
	windows.at("gmsaCredentialSpecName").is(dnsSubdomain)
	for _, name := range []string{"gmsaCredentialSpec", "runAsUserName"} {
		windows.at(name).failIf(windows.at(name).value == "", "may not be empty")
	}
}

// checkOperatingSystem refuses the settings of one system in a pod that names the other.
func checkOperatingSystem(spec *node) {
	if !spec.has("os") {
		return
	}
	system := spec.down("os", "name").required().oneOf("linux", "windows")
	var foreign []string
	switch system.value {
	case "linux":
		foreign = []string{"windowsOptions"}
	case "windows":
		foreign = []string{
			"appArmorProfile", "seLinuxOptions", "seLinuxChangePolicy", "seccompProfile", "fsGroup", "fsGroupChangePolicy",
			"sysctls", "runAsUser", "runAsGroup", "supplementalGroups", "supplementalGroupsPolicy", "capabilities",
			"readOnlyRootFilesystem", "privileged", "allowPrivilegeEscalation", "procMount",
		}
		for _, name := range []string{"hostUsers", "hostPID", "hostIPC", "shareProcessNamespace", "resources"} {
			spec.at(name).forbid("in a windows pod")
		}
	}
	for _, owner := range append(containersOf(spec), spec) {
		for _, name := range foreign {
			owner.down("securityContext", name).forbid("in a " + system.text() + " pod")
		}
	}
}
