package graph

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Role is what a selector is for.
type Role string

// The roles of selectors. The text names the selector in a sentence.
const (
	// Owner is a workload's claim on its own pods.
	Owner       Role = "pod selector"
	Subject     Role = "selector"
	IngressPeer Role = "ingress peer"
	EgressPeer  Role = "egress peer"
)

// Selector chooses among the nodes of one class.
type Selector struct {
	Role   Role
	Path   manifest.Path
	Class  Class
	Labels labels.Selector
	Scope  Scope
}

// Scope is the namespaces that a selector looks in: those named, or else those that Labels matches.
type Scope struct {
	Names  []string
	Labels labels.Selector
}

// String is equal for equal scopes.
func (s Scope) String() string { return fmt.Sprint(s.Names, s.Labels) }

// Key is equal for selectors that choose the same things for the same purpose.
func (s Selector) Key() string { return fmt.Sprint(s.Role, s.Class, s.Labels, s.Scope) }

// Equal reports whether two selectors have the same Key.
func (s Selector) Equal(other Selector) bool { return s.Key() == other.Key() }

// Tests reports whether a selector looks at a label key.
func Tests(selector labels.Selector, key string) bool {
	requirements, _ := selector.Requirements()
	return slices.ContainsFunc(requirements, func(requirement labels.Requirement) bool { return requirement.Key() == key })
}

func (n *Node) readSelectors(root cursor) {
	own := Scope{Names: []string{n.Namespace}}
	selector := root.field("spec", "selector")
	switch n.GroupKind {
	case Service:
		if root.text("spec", "type") != "ExternalName" {
			n.addSelector(Subject, selector.path, Pods, plainSelector(selector), own)
		}
	case ReplicationController:
		n.addSelector(Owner, selector.path, Pods, plainSelector(selector), own)
	case Deployment, StatefulSet, DaemonSet, ReplicaSet:
		n.addSelector(Owner, selector.path, Pods, LabelSelector(selector.value), own)
	case Job:
		if tree.Bool(root.value, "spec", "manualSelector") {
			n.addSelector(Owner, selector.path, Pods, LabelSelector(selector.value), own)
		}
	case DisruptionBudget:
		n.addSelector(Subject, selector.path, Pods, LabelSelector(selector.value), own)
	case ServiceMonitor:
		n.addSelector(Subject, selector.path, Services, LabelSelector(selector.value), monitorScope(root, own))
	case PodMonitor:
		n.addSelector(Subject, selector.path, Pods, LabelSelector(selector.value), monitorScope(root, own))
	case NetworkPolicy:
		subject := root.field("spec", "podSelector")
		n.addSelector(Subject, subject.path, Pods, LabelSelector(subject.value), own)
		n.readPeers(IngressPeer, root.items("spec", "ingress"), "from", own)
		n.readPeers(EgressPeer, root.items("spec", "egress"), "to", own)
	}
}

func (n *Node) readPeers(role Role, rules []cursor, direction string, own Scope) {
	for _, rule := range rules {
		for _, peer := range rule.items(direction) {
			pods, namespaces := LabelSelector(peer.field("podSelector").value), LabelSelector(peer.field("namespaceSelector").value)
			switch {
			case namespaces == nil:
				n.addSelector(role, peer.path, Pods, pods, own)
			case pods == nil || pods.Empty():
				n.addSelector(role, peer.path, Namespaces, namespaces, Scope{Names: []string{""}})
			default:
				n.addSelector(role, peer.path, Pods, pods, Scope{Labels: namespaces})
			}
		}
	}
}

// addSelector leaves out empty selectors: they mean everything or nothing, whatever the labels.
func (n *Node) addSelector(role Role, path manifest.Path, class Class, selector labels.Selector, scope Scope) {
	if selector != nil && !selector.Empty() {
		n.Selectors = append(n.Selectors, Selector{Role: role, Path: path, Class: class, Labels: selector, Scope: scope})
	}
}

func monitorScope(root cursor, own Scope) Scope {
	namespaces := root.field("spec", "namespaceSelector")
	if tree.Bool(namespaces.value, "any") {
		return Scope{Labels: labels.Everything()}
	}
	var named Scope
	for _, name := range namespaces.items("matchNames") {
		named.Names = append(named.Names, name.text())
	}
	if len(named.Names) == 0 {
		return own
	}
	return named
}

func plainSelector(at cursor) labels.Selector {
	return labels.SelectorFromValidatedSet(tree.Strings(at.value))
}

// LabelSelector reads matchLabels and matchExpressions. It gives nil if they are absent or malformed.
func LabelSelector(value tree.Value) labels.Selector {
	var written metav1.LabelSelector
	if tree.Map(value) == nil || runtime.DefaultUnstructuredConverter.FromUnstructured(tree.Map(value), &written) != nil {
		return nil
	}
	selector, _ := metav1.LabelSelectorAsSelector(&written)
	return selector
}
