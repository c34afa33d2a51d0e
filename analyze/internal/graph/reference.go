package graph

import (
	"cmp"
	"strconv"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/phrase"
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
	To   kube.ID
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
// It goes by path, since any of them may be a placeholder.
func Parts(kind schema.GroupKind, stored manifest.Fields) map[string]Part {
	parts := map[string]Part{}
	switch kind {
	case kube.ConfigMap, kube.Secret:
		for _, section := range []string{"data", "binaryData"} {
			for key, value := range tree.Map(stored, section) {
				parts[key] = Part{tree.Path(section, key), value}
			}
		}
	case kube.Service:
		for i, port := range tree.List(stored, "spec", "ports") {
			for _, field := range []string{"name", "port"} {
				if name := tree.ItemName(port, field); name != "" {
					parts[name] = Part{Path: specPath.Field("ports").Item(i).Field(field)}
				}
			}
		}
	}
	return parts
}

// refer records a reference to an object in the node's namespace, unless the name is empty.
func (n *Node) refer(kind schema.GroupKind, name string, reference Reference) {
	if name != "" {
		reference.To = kube.ID{GroupKind: kind, Namespace: n.Namespace, Name: name}
		n.References = append(n.References, reference)
	}
}

func (n *Node) readServiceAccount(account *corev1.ServiceAccount) {
	n.readPullSecrets(nil, account.ImagePullSecrets)
}

func (n *Node) readPullSecrets(parent manifest.Path, secrets []corev1.LocalObjectReference) {
	for i, pull := range secrets {
		n.refer(kube.Secret, pull.Name, Reference{Path: item(parent.Field("imagePullSecrets"), i, pull.Name).Field("name")})
	}
}

// readAutoscaler serves every version, since they name their target alike.
func (n *Node) readAutoscaler(autoscaler *autoscalingv1.HorizontalPodAutoscaler) {
	target := autoscaler.Spec.ScaleTargetRef
	kind := schema.FromAPIVersionAndKind(target.APIVersion, target.Kind).GroupKind()
	n.refer(kind, target.Name, Reference{Path: specPath.Field("scaleTargetRef", "name")})
}

// readBinding serves a ClusterRoleBinding too, which has the same fields.
func (n *Node) readBinding(binding *rbacv1.RoleBinding) {
	role := kube.ID{GroupKind: schema.GroupKind{Group: n.Group, Kind: binding.RoleRef.Kind}, Namespace: n.Namespace, Name: binding.RoleRef.Name}
	if role.Kind == "ClusterRole" {
		role.Namespace = ""
	}
	n.References = append(n.References, Reference{Path: tree.Path("roleRef", "name"), To: role})
}

func (n *Node) readIngress(ingress *networkingv1.Ingress) {
	if backend := ingress.Spec.DefaultBackend; backend != nil {
		n.readBackend(specPath.Field("defaultBackend"), backend.Service)
	}
	for i, rule := range ingress.Spec.Rules {
		for j, path := range ptr.Deref(rule.HTTP, networkingv1.HTTPIngressRuleValue{}).Paths {
			n.readBackend(specPath.Field("rules").Item(i).Field("http", "paths").Item(j).Field("backend"), path.Backend.Service)
		}
	}
	for i, tls := range ingress.Spec.TLS {
		n.refer(kube.Secret, tls.SecretName, Reference{Path: specPath.Field("tls").Item(i).Field("secretName")})
	}
}

func (n *Node) readBackend(path manifest.Path, service *networkingv1.IngressServiceBackend) {
	if service != nil {
		port := cmp.Or(service.Port.Name, phrase.When(service.Port.Number != 0, strconv.Itoa(int(service.Port.Number))))
		n.refer(kube.Service, service.Name, Reference{Path: path.Field("service", "name"), Part: port})
	}
}
