// Package graph indexes the selectors and references among the stored objects of one side.
package graph

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/analyze/internal/kinds"
	"github.com/kdiff/kdiff/analyze/internal/workload"
	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Class is what a selector chooses among.
type Class int

// The classes of selectable things.
const (
	Unselectable Class = iota
	Pods
	Services
	Namespaces
)

// Node is what relations need to know of one stored object.
type Node struct {
	kube.ID
	// Class and Labels are how selectors see the object: a workload counts as its pods.
	Class      Class
	Labels     labels.Set
	LabelsPath manifest.Path
	Ordinals   Ordinals
	// PortNames are the named container ports of its pods, each with its path.
	PortNames map[string]manifest.Path
	// TargetPorts are the container ports that a Service asks for by name, each with its path.
	TargetPorts map[string]manifest.Path
	Selectors   []Selector
	References  []Reference
}

var (
	specPath   = tree.Path("spec")
	labelsPath = tree.Path("metadata", "labels")
)

// readers have the kinds, other than those that run pods, whose objects select, are selected or refer to others.
var readers = map[schema.GroupKind]func(*Node, manifest.Fields){
	kube.Service:            typed((*Node).readService),
	kube.ServiceAccount:     typed((*Node).readServiceAccount),
	kube.Namespace:          typed((*Node).readNamespace),
	kube.Ingress:            typed((*Node).readIngress),
	kube.NetworkPolicy:      typed((*Node).readNetworkPolicy),
	kube.DisruptionBudget:   typed((*Node).readBudget),
	kube.Autoscaler:         typed((*Node).readAutoscaler),
	kube.RoleBinding:        typed((*Node).readBinding),
	kube.ClusterRoleBinding: typed((*Node).readBinding),
	kube.ServiceMonitor:     func(n *Node, stored manifest.Fields) { n.readMonitor(Services, stored) },
	kube.PodMonitor:         func(n *Node, stored manifest.Fields) { n.readMonitor(Pods, stored) },
}

func typed[T any](read func(*Node, *T)) func(*Node, manifest.Fields) {
	return func(n *Node, stored manifest.Fields) { read(n, kinds.As[T](stored)) }
}

// Relates reports whether objects of a kind can select, be selected or hold references.
func Relates(kind schema.GroupKind) bool {
	_, runsPods := kube.PodTemplate(kind)
	return runsPods || readers[kind] != nil
}

// Describe reads the relations out of a stored object, and out of the workload that it is.
// It returns nil where there is no object, or its kind has no relations.
func Describe(id kube.ID, stored manifest.Fields, w *workload.Workload) *Node {
	if stored == nil || !Relates(id.GroupKind) {
		return nil
	}
	node := &Node{ID: id, LabelsPath: labelsPath}
	if read := readers[id.GroupKind]; read != nil {
		read(node, stored)
	} else {
		node.readWorkload(w)
	}
	return node
}

func (n *Node) readWorkload(w *workload.Workload) {
	path, _ := kube.PodTemplate(n.GroupKind)
	n.Class, n.Labels, n.LabelsPath = Pods, w.Template().Labels, path.Field("metadata", "labels")
	n.readPod(path.Field("spec"), &w.Template().Spec)
	n.addSelector(Owner, workload.SelectorPath, Pods, LabelSelector(w.Selector), n.ownNamespace())
	if n.GroupKind == kube.StatefulSet {
		n.Ordinals = Ordinals{w.FirstOrdinal, w.Replicas}
		n.refer(kube.Service, w.ServiceName, Reference{Path: specPath.Field("serviceName")})
	}
}

func (n *Node) readNamespace(namespace *corev1.Namespace) {
	n.Class, n.Labels = Namespaces, namespace.Labels
}

func (n *Node) readService(service *corev1.Service) {
	n.Class, n.Labels, n.TargetPorts = Services, service.Labels, map[string]manifest.Path{}
	for i, port := range service.Spec.Ports {
		if name := port.TargetPort.StrVal; name != "" {
			n.TargetPorts[name] = item(specPath.Field("ports"), i, port.Name).Field("targetPort")
		}
	}
	if service.Spec.Type != corev1.ServiceTypeExternalName {
		n.addSelector(Subject, workload.SelectorPath, Pods, labels.SelectorFromValidatedSet(service.Spec.Selector), n.ownNamespace())
	}
}

// item is the path of a list item. A name finds it even where a merge has reordered the list.
func item(list manifest.Path, index int, name string) manifest.Path {
	return list.NamedItem(index, phrase.When(name != "", "name"), name)
}

// SelectsLike reports whether two states of an object select, and are selected, in the same way.
func (n *Node) SelectsLike(other *Node) bool {
	return n != nil && other != nil && maps.Equal(n.Labels, other.Labels) &&
		SameNames(n.PortNames, other.PortNames) && SameNames(n.TargetPorts, other.TargetPorts) &&
		slices.EqualFunc(n.Selectors, other.Selectors, Selector.Equal)
}

// SameNames reports whether two sets of ports have the same names, wherever those are written.
func SameNames(a, b map[string]manifest.Path) bool {
	return maps.EqualFunc(a, b, func(_, _ manifest.Path) bool { return true })
}

// IDs returns the IDs of some nodes.
func IDs(nodes []*Node) []kube.ID { return lists.Map(nodes, func(n *Node) kube.ID { return n.ID }) }
