package inventory

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kdiff/kdiff/analyze/internal/graph"
)

// Verdict is an answer that the manifests may leave open.
type Verdict int

// The verdicts, in an order in which min is "and" and max is "or".
const (
	No Verdict = iota
	Unknown
	Yes
)

// Known turns a plain answer into a Verdict.
func Known(answer bool) Verdict {
	if answer {
		return Yes
	}
	return No
}

// Namespace is what selectors see of one. If no manifest defines it, only the label with its name is known.
type Namespace struct {
	Name   string
	Labels labels.Set
	IsSeen bool
}

// NamespaceOn describes a namespace by its object, which may be nil. One that a side lacks is described by the other side.
func NamespaceOn(name string, item *Item, side Side) Namespace {
	if !item.IsOn(side) {
		side = After - side
	}
	return Namespace{name, labels.Merge(item.Labels(side), labels.Set{corev1.LabelMetadataName: name}), item.IsOn(side)}
}

// Matches says whether a selector chooses the namespace.
func (n Namespace) Matches(selector labels.Selector) Verdict {
	verdict := Yes
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		if (n.IsSeen || requirement.Key() == corev1.LabelMetadataName) && !graph.IsPlaceholder(n.Labels[requirement.Key()]) {
			verdict = min(verdict, Known(requirement.Matches(n.Labels)))
		} else {
			verdict = min(verdict, Unknown)
		}
	}
	return verdict
}
