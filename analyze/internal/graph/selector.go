package graph

import (
	"fmt"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kdiff/kdiff/analyze/internal/kinds"
	"github.com/kdiff/kdiff/internal/lists"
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

func (n *Node) ownNamespace() Scope { return Scope{Names: []string{n.Namespace}} }

func (n *Node) readBudget(budget *policyv1.PodDisruptionBudget) {
	n.addSelector(Subject, specPath.Field("selector"), Pods, LabelSelector(budget.Spec.Selector), n.ownNamespace())
}

func (n *Node) readNetworkPolicy(policy *networkingv1.NetworkPolicy) {
	n.addSelector(Subject, specPath.Field("podSelector"), Pods, LabelSelector(&policy.Spec.PodSelector), n.ownNamespace())
	for i, rule := range policy.Spec.Ingress {
		n.readPeers(IngressPeer, specPath.Field("ingress").Item(i).Field("from"), rule.From)
	}
	for i, rule := range policy.Spec.Egress {
		n.readPeers(EgressPeer, specPath.Field("egress").Item(i).Field("to"), rule.To)
	}
}

func (n *Node) readPeers(role Role, path manifest.Path, peers []networkingv1.NetworkPolicyPeer) {
	for i, peer := range peers {
		switch pods, namespaces := LabelSelector(peer.PodSelector), LabelSelector(peer.NamespaceSelector); {
		case namespaces == nil:
			n.addSelector(role, path.Item(i), Pods, pods, n.ownNamespace())
		case pods == nil || pods.Empty():
			n.addSelector(role, path.Item(i), Namespaces, namespaces, Scope{Names: []string{""}})
		default:
			n.addSelector(role, path.Item(i), Pods, pods, Scope{Labels: namespaces})
		}
	}
}

// readMonitor goes by path, since a ServiceMonitor or PodMonitor is a custom resource.
func (n *Node) readMonitor(class Class, stored manifest.Fields) {
	scope, namespaces := n.ownNamespace(), tree.Map(stored, "spec", "namespaceSelector")
	if tree.Bool(namespaces, "any") {
		scope = Scope{Labels: labels.Everything()}
	} else if names := tree.List(namespaces, "matchNames"); len(names) > 0 {
		scope.Names = lists.Map(names, func(name tree.Value) string { return tree.String(name) })
	}
	n.addSelector(Subject, specPath.Field("selector"), class, LabelSelector(kinds.As[metav1.LabelSelector](tree.Map(stored, "spec", "selector"))), scope)
}

// addSelector leaves out empty selectors: they mean everything or nothing, whatever the labels.
func (n *Node) addSelector(role Role, path manifest.Path, class Class, selector labels.Selector, scope Scope) {
	if selector != nil && !selector.Empty() {
		n.Selectors = append(n.Selectors, Selector{Role: role, Path: path, Class: class, Labels: selector, Scope: scope})
	}
}

// LabelSelector returns nil for a selector that is absent, or that is invalid and is reported as that.
func LabelSelector(written *metav1.LabelSelector) labels.Selector {
	if selector, err := metav1.LabelSelectorAsSelector(written); written != nil && err == nil {
		return selector
	}
	return nil
}
