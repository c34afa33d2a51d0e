package graph

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Reading is how a pod gets at a ConfigMap or Secret only once, when it starts.
// It is empty for every other reference.
type Reading string

// The ways of reading that a running pod never repeats.
const (
	Env     Reading = "env"
	EnvFrom Reading = "envFrom"
	SubPath Reading = "subPath"
)

// Reference is a field that names another object.
type Reference struct {
	Path manifest.Path
	To   ID
	// Part is a key of a ConfigMap or Secret, or a Service's port. Empty means the whole object.
	Part     string
	Optional bool
	Reading  Reading
}

// Part is something in an object that a reference can name.
type Part struct {
	Path  manifest.Path
	Value tree.Value
}

// Parts returns the keys of a ConfigMap or Secret, or the names and numbers of a Service's ports.
func Parts(kind schema.GroupKind, stored manifest.Fields) map[string]Part {
	parts := map[string]Part{}
	switch kind {
	case ConfigMap, Secret:
		for _, section := range []string{"data", "binaryData"} {
			for key, value := range tree.Map(stored, section) {
				parts[key] = Part{tree.Path(section, key), value}
			}
		}
	case Service:
		for _, port := range (cursor{value: stored}).items("spec", "ports") {
			for _, field := range []string{"name", "port"} {
				if name := tree.ItemName(port.value, field); name != "" {
					parts[name] = Part{Path: tree.Path("spec", "ports").Item(port.path[2].Index).Field(field)}
				}
			}
		}
	}
	return parts
}

// refer records that the string at name is the name of an object in the node's namespace.
func (n *Node) refer(kind schema.GroupKind, name cursor, details Reference) {
	if name.text() != "" {
		details.Path, details.To = name.path, ID{kind, n.Namespace, name.text()}
		n.References = append(n.References, details)
	}
}

func (n *Node) readReferences(root cursor) {
	switch n.GroupKind {
	case StatefulSet:
		n.refer(Service, root.field("spec", "serviceName"), Reference{})
	case ServiceAccount:
		for _, secret := range root.items("imagePullSecrets") {
			n.refer(Secret, secret.field("name"), Reference{})
		}
	case Ingress:
		n.readIngress(root.field("spec"))
	case Autoscaler:
		target := root.field("spec", "scaleTargetRef")
		kind := schema.FromAPIVersionAndKind(target.text("apiVersion"), target.text("kind")).GroupKind()
		n.refer(kind, target.field("name"), Reference{})
	case RoleBinding, ClusterRoleBinding:
		name := root.field("roleRef", "name")
		role := ID{schema.GroupKind{Group: n.Group, Kind: root.text("roleRef", "kind")}, n.Namespace, name.text()}
		if role.Kind == "ClusterRole" {
			role.Namespace = ""
		}
		n.References = append(n.References, Reference{Path: name.path, To: role})
	}
}

func (n *Node) readIngress(spec cursor) {
	backends := []cursor{spec.field("defaultBackend")}
	for _, rule := range spec.items("rules") {
		for _, path := range rule.items("http", "paths") {
			backends = append(backends, path.field("backend"))
		}
	}
	for _, backend := range backends {
		port := tree.Get(backend.value, "service", "port")
		n.refer(Service, backend.field("service", "name"),
			Reference{Part: cmp.Or(tree.ItemName(port, "name"), tree.ItemName(port, "number"))})
	}
	for _, tls := range spec.items("tls") {
		n.refer(Secret, tls.field("secretName"), Reference{})
	}
}

func (n *Node) readPod(spec cursor) {
	// A namespace gets its default account back by itself.
	if account := spec.field("serviceAccountName"); account.text() != "default" {
		n.refer(ServiceAccount, account, Reference{})
	}
	for _, secret := range spec.items("imagePullSecrets") {
		n.refer(Secret, secret.field("name"), Reference{})
	}
	n.PortNames = map[string]manifest.Path{}
	subPaths := map[string][]string{}
	for _, container := range slices.Concat(spec.items("initContainers"), spec.items("containers")) {
		n.readEnvironment(container)
		for index, port := range tree.List(container.value, "ports") {
			if name := tree.String(port, "name"); name != "" {
				n.PortNames[name] = container.path.Field("ports").Item(index).Field("name")
			}
		}
		for _, mount := range tree.List(container.value, "volumeMounts") {
			if subPath, volume := tree.String(mount, "subPath"), tree.String(mount, "name"); subPath != "" {
				subPaths[volume] = append(subPaths[volume], subPath)
			}
		}
	}
	for _, volume := range spec.items("volumes") {
		mounted := subPaths[volume.text("name")]
		n.refer(Claim, volume.field("persistentVolumeClaim", "claimName"), Reference{})
		n.refer(Secret, volume.field("csi", "nodePublishSecretRef", "name"), Reference{})
		n.readFiles(ConfigMap, volume.field("configMap"), "name", mounted)
		n.readFiles(Secret, volume.field("secret"), "secretName", mounted)
		for _, source := range volume.items("projected", "sources") {
			n.readFiles(ConfigMap, source.field("configMap"), "name", mounted)
			n.readFiles(Secret, source.field("secret"), "name", mounted)
		}
	}
}

func (n *Node) readEnvironment(container cursor) {
	read := func(kind schema.GroupKind, source cursor, reading Reading) {
		n.refer(kind, source.field("name"),
			Reference{Part: source.text("key"), Optional: tree.Bool(source.value, "optional"), Reading: reading})
	}
	if slices.ContainsFunc(tree.List(container.value, "env"), func(variable tree.Value) bool { return tree.Get(variable, "valueFrom") != nil }) {
		for _, variable := range container.items("env") {
			read(ConfigMap, variable.field("valueFrom", "configMapKeyRef"), Env)
			read(Secret, variable.field("valueFrom", "secretKeyRef"), Env)
		}
	}
	for _, source := range container.items("envFrom") {
		read(ConfigMap, source.field("configMapRef"), EnvFrom)
		read(Secret, source.field("secretRef"), EnvFrom)
	}
}

// readFiles reads a volume source whose files are the keys of a ConfigMap or Secret.
func (n *Node) readFiles(kind schema.GroupKind, source cursor, nameField string, subPaths []string) {
	name, optional, items := source.field(nameField), tree.Bool(source.value, "optional"), source.items("items")
	n.refer(kind, name, Reference{Optional: optional})
	for _, item := range items {
		reference := Reference{Part: item.text("key"), Optional: optional}
		if slices.ContainsFunc(subPaths, func(subPath string) bool { return strings.HasPrefix(item.text("path")+"/", subPath+"/") }) {
			reference.Reading = SubPath
		}
		n.refer(kind, name, reference)
	}
	if len(items) == 0 {
		for _, subPath := range subPaths {
			n.refer(kind, name, Reference{Part: subPath, Optional: optional, Reading: SubPath})
		}
	}
}
