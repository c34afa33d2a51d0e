package graph

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/loader/manifest"
)

// readPod reads the ports and references of a pod's spec, which is at path.
func (n *Node) readPod(path manifest.Path, spec *corev1.PodSpec) {
	// A namespace gets its default account back by itself.
	if spec.ServiceAccountName != "default" {
		n.refer(kube.ServiceAccount, spec.ServiceAccountName, Reference{Path: path.Field("serviceAccountName")})
	}
	n.readPullSecrets(path, spec.ImagePullSecrets)
	n.PortNames = map[string]manifest.Path{}
	subPaths := map[string][]string{}
	readContainers := func(field string, containers []corev1.Container) {
		for i := range containers {
			n.readContainer(item(path.Field(field), i, containers[i].Name), &containers[i])
			for _, mount := range containers[i].VolumeMounts {
				if mount.SubPath != "" {
					subPaths[mount.Name] = append(subPaths[mount.Name], mount.SubPath)
				}
			}
		}
	}
	readContainers("initContainers", spec.InitContainers)
	readContainers("containers", spec.Containers)
	for i, volume := range spec.Volumes {
		n.readVolume(item(path.Field("volumes"), i, volume.Name), &spec.Volumes[i], subPaths[volume.Name])
	}
}

func (n *Node) readContainer(path manifest.Path, container *corev1.Container) {
	for i, port := range container.Ports {
		if port.Name != "" {
			n.PortNames[port.Name] = path.Field("ports").Item(i).Field("name")
		}
	}
	for i, variable := range container.Env {
		if variable.ValueFrom == nil {
			continue
		}
		from := item(path.Field("env"), i, variable.Name).Field("valueFrom")
		if key := variable.ValueFrom.ConfigMapKeyRef; key != nil {
			n.refer(kube.ConfigMap, key.Name, Reference{Path: from.Field("configMapKeyRef", "name"), Part: key.Key, Optional: isTrue(key.Optional), Reading: Env})
		}
		if key := variable.ValueFrom.SecretKeyRef; key != nil {
			n.refer(kube.Secret, key.Name, Reference{Path: from.Field("secretKeyRef", "name"), Part: key.Key, Optional: isTrue(key.Optional), Reading: Env})
		}
	}
	for i, source := range container.EnvFrom {
		from := path.Field("envFrom").Item(i)
		if whole := source.ConfigMapRef; whole != nil {
			n.refer(kube.ConfigMap, whole.Name, Reference{Path: from.Field("configMapRef", "name"), Optional: isTrue(whole.Optional), Reading: EnvFrom})
		}
		if whole := source.SecretRef; whole != nil {
			n.refer(kube.Secret, whole.Name, Reference{Path: from.Field("secretRef", "name"), Optional: isTrue(whole.Optional), Reading: EnvFrom})
		}
	}
}

func (n *Node) readVolume(path manifest.Path, volume *corev1.Volume, subPaths []string) {
	if claim := volume.PersistentVolumeClaim; claim != nil {
		n.refer(kube.Claim, claim.ClaimName, Reference{Path: path.Field("persistentVolumeClaim", "claimName")})
	}
	if csi := volume.CSI; csi != nil && csi.NodePublishSecretRef != nil {
		n.refer(kube.Secret, csi.NodePublishSecretRef.Name, Reference{Path: path.Field("csi", "nodePublishSecretRef", "name")})
	}
	if source := volume.ConfigMap; source != nil {
		n.readFiles(files{kube.ConfigMap, source.Name, path.Field("configMap", "name"), source.Items, isTrue(source.Optional)}, subPaths)
	}
	if source := volume.Secret; source != nil {
		n.readFiles(files{kube.Secret, source.SecretName, path.Field("secret", "secretName"), source.Items, isTrue(source.Optional)}, subPaths)
	}
	for i, projection := range ptr.Deref(volume.Projected, corev1.ProjectedVolumeSource{}).Sources {
		at := path.Field("projected", "sources").Item(i)
		if source := projection.ConfigMap; source != nil {
			n.readFiles(files{kube.ConfigMap, source.Name, at.Field("configMap", "name"), source.Items, isTrue(source.Optional)}, subPaths)
		}
		if source := projection.Secret; source != nil {
			n.readFiles(files{kube.Secret, source.Name, at.Field("secret", "name"), source.Items, isTrue(source.Optional)}, subPaths)
		}
	}
}

// files is a volume source whose files are the keys of a ConfigMap or Secret.
type files struct {
	kind     schema.GroupKind
	name     string
	namePath manifest.Path
	items    []corev1.KeyToPath
	optional bool
}

func (n *Node) readFiles(source files, subPaths []string) {
	refer := func(key string, reading Reading) {
		n.refer(source.kind, source.name, Reference{Path: source.namePath, Part: key, Optional: source.optional, Reading: reading})
	}
	refer("", "")
	for _, file := range source.items {
		if slices.ContainsFunc(subPaths, func(subPath string) bool { return strings.HasPrefix(file.Path+"/", subPath+"/") }) {
			refer(file.Key, SubPath)
		} else {
			refer(file.Key, "")
		}
	}
	if len(source.items) == 0 {
		for _, subPath := range subPaths {
			refer(subPath, SubPath)
		}
	}
}

func isTrue(flag *bool) bool { return flag != nil && *flag }
