// Package graph indexes the selectors and references among the stored objects of one side.
package graph

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// ID identifies an object within a cluster.
type ID struct {
	schema.GroupKind
	Namespace, Name string
}

// The kinds that take part in relations.
var (
	ConfigMap             = schema.GroupKind{Kind: "ConfigMap"}
	Secret                = schema.GroupKind{Kind: "Secret"}
	Service               = schema.GroupKind{Kind: "Service"}
	ServiceAccount        = schema.GroupKind{Kind: "ServiceAccount"}
	Namespace             = schema.GroupKind{Kind: "Namespace"}
	Claim                 = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	Volume                = schema.GroupKind{Kind: "PersistentVolume"}
	Pod                   = schema.GroupKind{Kind: "Pod"}
	ReplicationController = schema.GroupKind{Kind: "ReplicationController"}
	Deployment            = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	StatefulSet           = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}
	DaemonSet             = schema.GroupKind{Group: "apps", Kind: "DaemonSet"}
	ReplicaSet            = schema.GroupKind{Group: "apps", Kind: "ReplicaSet"}
	Job                   = schema.GroupKind{Group: "batch", Kind: "Job"}
	CronJob               = schema.GroupKind{Group: "batch", Kind: "CronJob"}
	StorageClass          = schema.GroupKind{Group: "storage.k8s.io", Kind: "StorageClass"}
	Ingress               = schema.GroupKind{Group: "networking.k8s.io", Kind: "Ingress"}
	NetworkPolicy         = schema.GroupKind{Group: "networking.k8s.io", Kind: "NetworkPolicy"}
	DisruptionBudget      = schema.GroupKind{Group: "policy", Kind: "PodDisruptionBudget"}
	Autoscaler            = schema.GroupKind{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}
	RoleBinding           = schema.GroupKind{Group: "rbac.authorization.k8s.io", Kind: "RoleBinding"}
	ClusterRoleBinding    = schema.GroupKind{Group: "rbac.authorization.k8s.io", Kind: "ClusterRoleBinding"}
	CRD                   = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	ServiceMonitor        = schema.GroupKind{Group: "monitoring.coreos.com", Kind: "ServiceMonitor"}
	PodMonitor            = schema.GroupKind{Group: "monitoring.coreos.com", Kind: "PodMonitor"}
	argoRollout           = schema.GroupKind{Group: "argoproj.io", Kind: "Rollout"}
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
	ID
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

// PodTemplate returns the path to the pod template of a kind that runs pods. A Pod is its own.
func PodTemplate(kind schema.GroupKind) (manifest.Path, bool) {
	switch kind {
	case Pod:
		return nil, true
	case Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, argoRollout:
		return tree.Path("spec", "template"), true
	case CronJob:
		return tree.Path("spec", "jobTemplate", "spec", "template"), true
	}
	return nil, false
}

// Relates reports whether objects of a kind can select, be selected or hold references.
func Relates(kind schema.GroupKind) bool {
	_, runsPods := PodTemplate(kind)
	return runsPods || slices.Contains([]schema.GroupKind{
		Service, ServiceAccount, Namespace, Ingress, NetworkPolicy, DisruptionBudget, Autoscaler,
		RoleBinding, ClusterRoleBinding, ServiceMonitor, PodMonitor,
	}, kind)
}

// Describe reads the relations out of a stored object.
func Describe(id ID, stored manifest.Fields) *Node {
	node := &Node{ID: id, LabelsPath: tree.Path("metadata", "labels")}
	root := cursor{value: stored}
	switch path, runsPods := PodTemplate(id.GroupKind); {
	case runsPods:
		template, _ := tree.At(stored, path)
		node.Class, node.LabelsPath = Pods, path.Field("metadata", "labels")
		node.readPod(cursor{template, path}.field("spec"))
	case id.GroupKind == Service:
		node.Class, node.TargetPorts = Services, map[string]manifest.Path{}
		for _, port := range root.items("spec", "ports") {
			if name := port.field("targetPort"); name.text() != "" {
				node.TargetPorts[name.text()] = name.path
			}
		}
	case id.GroupKind == Namespace:
		node.Class = Namespaces
	}
	written, _ := tree.At(stored, node.LabelsPath)
	node.Labels = tree.Strings(written)
	if id.GroupKind == StatefulSet {
		node.Ordinals = Ordinals{tree.Int(stored, "spec", "ordinals", "start"), tree.Int(stored, "spec", "replicas")}
	}
	node.readSelectors(root)
	node.readReferences(root)
	return node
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

// cursor is a value that remembers where it is.
type cursor struct {
	value tree.Value
	path  manifest.Path
}

func (c cursor) field(names ...string) cursor {
	return cursor{tree.Get(c.value, names...), c.path.Field(names...)}
}

func (c cursor) items(names ...string) []cursor {
	list := tree.List(c.value, names...)
	if len(list) == 0 {
		return nil
	}
	path, key := c.path.Field(names...), tree.ListKey(list)
	items := make([]cursor, len(list))
	for index, item := range list {
		items[index] = cursor{item, path.NamedItem(index, key, tree.ItemName(item, key))}
	}
	return items
}

func (c cursor) text(names ...string) string { return tree.String(c.value, names...) }
