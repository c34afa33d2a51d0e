// Package labelindex finds the selectors that match a set of labels, without trying each.
package labelindex

import (
	"iter"
	"maps"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/kdiff/kdiff/internal/lists"
)

// Index has one value for each distinct selector. The zero value is empty. Once filled, it is safe for concurrent use.
type Index[T any] struct {
	entries []*entry[T]
	byText  map[string]*entry[T]
	// Each entry is posted under the labels of one requirement. One that needs no label is under the zero label.
	postings map[label][]*entry[T]
}

type entry[T any] struct {
	selector labels.Selector
	value    T
}

// label stands for a key with any value if isOpen.
type label struct {
	key, value string
	isOpen     bool
}

// At returns the value of a selector, which is zero at first.
func (x *Index[T]) At(selector labels.Selector) *T {
	text := selector.String()
	if x.byText == nil {
		x.byText, x.postings = map[string]*entry[T]{}, map[label][]*entry[T]{}
	}
	if x.byText[text] == nil {
		e := &entry[T]{selector: selector}
		x.byText[text], x.entries = e, append(x.entries, e)
		for _, l := range x.rarest(selector) {
			x.postings[l] = append(x.postings[l], e)
		}
	}
	return &x.byText[text].value
}

// rarest picks the requirement with the fewest entries so far, so that a label which all selectors share gathers few.
func (x *Index[T]) rarest(selector labels.Selector) []label {
	best, fewest := []label{{}}, math.MaxInt
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		var needed []label
		switch requirement.Operator() {
		case selection.Equals, selection.DoubleEquals, selection.In:
			needed = lists.Map(requirement.Values().List(), func(value string) label { return label{key: requirement.Key(), value: value} })
		case selection.Exists:
			needed = []label{{key: requirement.Key(), isOpen: true}}
		default:
			continue
		}
		count := 0
		for _, l := range needed {
			count += len(x.postings[l])
		}
		if count < fewest {
			best, fewest = needed, count
		}
	}
	return best
}

// Matching yields the value of each selector that matches, in a fixed order.
func (x *Index[T]) Matching(set labels.Set) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		if len(x.entries) == 0 {
			return
		}
		posted := []label{{}}
		for _, key := range slices.Sorted(maps.Keys(set)) {
			posted = append(posted, label{key: key, value: set[key]}, label{key: key, isOpen: true})
		}
		for _, l := range lists.Distinct(posted) {
			for _, e := range x.postings[l] {
				if e.selector.Matches(set) && !yield(&e.value) {
					return
				}
			}
		}
	}
}

// All yields every selector with its value, in the order in which they were added.
func (x *Index[T]) All() iter.Seq2[labels.Selector, *T] {
	return func(yield func(labels.Selector, *T) bool) {
		for _, e := range x.entries {
			if !yield(e.selector, &e.value) {
				return
			}
		}
	}
}
