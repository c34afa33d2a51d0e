package graph

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/parallel"
)

// Graph answers who selects and who refers to what, without a scan of all its nodes.
type Graph struct {
	// Nodes are in the order given to New.
	Nodes     []*Node
	byID      map[kube.ID][]*Node
	byKind    map[schema.GroupKind][]*Node
	postings  map[posting][]*Node
	referrers map[kube.ID][]Edge
	// chosen has the answers to selectors with many candidates, since many policies often have the same one.
	chosen parallel.Memo[string, []*Node]
}

// Edge is a reference with the node that holds it.
type Edge struct {
	From *Node
	Reference
}

// posting names a list of the nodes that have a label. Each part can be left open.
type posting struct {
	class                 Class
	namespace, key, value string
}

// open is no legal namespace, label key or label value.
const open = "*"

// New indexes nodes.
func New(nodes []*Node) *Graph {
	g := &Graph{
		Nodes: nodes, byID: map[kube.ID][]*Node{}, postings: map[posting][]*Node{},
		referrers: map[kube.ID][]Edge{}, byKind: map[schema.GroupKind][]*Node{},
	}
	for _, node := range nodes {
		g.byID[node.ID], g.byKind[node.GroupKind] = append(g.byID[node.ID], node), append(g.byKind[node.GroupKind], node)
		for _, reference := range node.References {
			g.referrers[reference.To] = append(g.referrers[reference.To], Edge{node, reference})
		}
		if node.Class != Unselectable {
			g.post(node, node.Namespace)
			g.post(node, open)
		}
	}
	return g
}

func (g *Graph) post(node *Node, namespace string) {
	add := func(key, value string) {
		at := posting{node.Class, namespace, key, value}
		g.postings[at] = append(g.postings[at], node)
	}
	add(open, open)
	for key, value := range node.Labels {
		add(key, open)
		add(key, value)
	}
}

// Node returns the first node that defines an object, or nil.
func (g *Graph) Node(id kube.ID) *Node {
	for _, node := range g.byID[id] {
		if node.Provision == nil || !node.Provision.Adds {
			return node
		}
	}
	return nil
}

// OfKind returns the nodes of one kind.
func (g *Graph) OfKind(kind schema.GroupKind) []*Node { return g.byKind[kind] }

// Definitions returns the manifest of an object, and all that provide it or add to it.
func (g *Graph) Definitions(id kube.ID) []*Node { return g.byID[id] }

// MayHave reports whether an object has the part that a reference names, or may have it for all that the manifests show.
func (g *Graph) MayHave(id kube.ID, r Reference) bool {
	return g.Node(id) == nil || slices.ContainsFunc(g.byID[id], func(node *Node) bool { return node.MayHave(r) })
}

// Referrers returns the references to an object, whether or not it exists.
func (g *Graph) Referrers(id kube.ID) []Edge { return g.referrers[id] }

// Select returns the nodes that a selector is certain to choose. The list is shared.
func (g *Graph) Select(selector Selector) []*Node { return g.choose(selector, false) }

// MaySelect also returns the nodes in namespaces whose labels the manifests do not give.
func (g *Graph) MaySelect(selector Selector) []*Node { return g.choose(selector, true) }

func (g *Graph) choose(selector Selector, ifUnknown bool) []*Node {
	namespaces := selector.Scope.Names
	if selector.Scope.Labels != nil {
		namespaces = []string{open}
	}
	if service := g.Node(selector.Within); service != nil && len(service.Selectors) > 0 {
		requirements, _ := service.Selectors[0].Labels.Requirements()
		selector.Labels = selector.Labels.Add(requirements...)
	}
	candidates := lists.Map(namespaces, func(namespace string) []*Node { return g.candidates(selector, namespace) })
	filter := func() []*Node {
		return slices.Clip(lists.Filter(slices.Concat(candidates...), func(node *Node) bool {
			return node.matches(selector.Labels, ifUnknown) && g.InScope(selector.Scope, node.Namespace, ifUnknown)
		}))
	}
	if slices.ContainsFunc(candidates, func(nodes []*Node) bool { return len(nodes) > manyCandidates }) {
		return g.chosen.Get(fmt.Sprint(selector.Key(), ifUnknown), filter)
	}
	return filter()
}

// manyCandidates is the number past which work is worth sharing between equal selectors.
const manyCandidates = 16

// candidates returns the shortest indexed list that holds every match.
func (g *Graph) candidates(selector Selector, namespace string) []*Node {
	list := func(key, value string) []*Node { return g.postings[posting{selector.Class, namespace, key, value}] }
	shortest := list(open, open)
	requirements, _ := selector.Labels.Requirements()
	for _, requirement := range requirements {
		nodes := shortest
		switch values := requirement.Values().List(); {
		case isAdded(requirement):
		case requirement.Operator() == selection.Exists:
			nodes = list(requirement.Key(), open)
		case needsValue(requirement) && len(values) == 1:
			nodes = list(requirement.Key(), values[0])
		case needsValue(requirement):
			nodes = nil
			for _, value := range values {
				nodes = append(nodes, list(requirement.Key(), value)...)
			}
		}
		if len(nodes) < len(shortest) {
			shortest = nodes
		}
	}
	return shortest
}

func needsValue(requirement labels.Requirement) bool {
	return requirement.Operator() == selection.Equals || requirement.Operator() == selection.In
}

// Required returns the label keys, and then the values, that whatever the selector chooses must have.
func (s Selector) Required() (keys, values []string) {
	requirements, _ := s.Labels.Requirements()
	for _, requirement := range requirements {
		if isAdded(requirement) {
			continue
		}
		if needsValue(requirement) || requirement.Operator() == selection.Exists {
			keys = append(keys, requirement.Key())
		}
		if allowed := requirement.ValuesUnsorted(); needsValue(requirement) && len(allowed) == 1 {
			values = append(values, allowed[0])
		}
	}
	return keys, values
}

// InScope reports whether a namespace is in scope, and ifUnknown where that depends on labels
// of a Namespace that the manifests do not hold.
func (g *Graph) InScope(scope Scope, namespace string, ifUnknown bool) bool {
	if scope.Labels == nil {
		return slices.Contains(scope.Names, namespace)
	}
	if node := g.Node(kube.ID{GroupKind: kube.Namespace, Name: namespace}); node != nil {
		return scope.Labels.Matches(node.Labels)
	}
	verdict := true
	requirements, _ := scope.Labels.Requirements()
	for _, requirement := range requirements {
		if requirement.Key() != corev1.LabelMetadataName {
			verdict = ifUnknown
		} else if !requirement.Matches(labels.Set{corev1.LabelMetadataName: namespace}) {
			return false
		}
	}
	return verdict
}
