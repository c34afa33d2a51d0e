package kinds

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/diff"
	"github.com/kdiff/kdiff/internal/release"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// node is a place in an object that is being checked, whether or not it holds a value.
// Apart from required, a check passes where there is no value.
type node struct {
	value  tree.Value
	parent *node
	step   manifest.Step
	review *review
}

// review is one pass of checks over an object.
type review struct {
	release release.Minor
	// old is the object that is being replaced, if any.
	old    manifest.Fields
	faults []Fault
}

func newRoot(object, old manifest.Fields, minor release.Minor) *node {
	return &node{value: object, review: &review{release: minor, old: old}}
}

func (n *node) at(field string) *node {
	fields, _ := n.value.(manifest.Fields)
	return &node{value: fields[field], parent: n, step: manifest.Step{Field: field}, review: n.review}
}

func (n *node) down(fields ...string) *node {
	for _, field := range fields {
		n = n.at(field)
	}
	return n
}

func (n *node) item(index int) *node {
	item := &node{parent: n, step: manifest.Step{IsItem: true, Index: index}, review: n.review}
	if items := tree.List(n.value); index < len(items) {
		item.value = items[index]
	}
	return item
}

func (n *node) items() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for index := range tree.List(n.value) {
			if !yield(n.item(index)) {
				return
			}
		}
	}
}

// keys lists a map's keys in order, so that faults come in the same order every time.
func (n *node) keys() []string {
	if n.value == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(tree.Map(n.value)))
}

// keysWith lists the keys that the map has or had.
func (n *node) keysWith(was manifest.Fields) []string {
	names := slices.AppendSeq(n.keys(), maps.Keys(was))
	slices.Sort(names)
	return slices.Compact(names)
}

func (n *node) path() manifest.Path {
	var path manifest.Path
	for ; n.parent != nil; n = n.parent {
		path = append(path, n.step)
	}
	slices.Reverse(path)
	return path
}

func (n *node) set() bool    { return n.value != nil && n.value != "" }
func (n *node) text() string { return tree.String(n.value) }
func (n *node) int() int64   { return tree.Int(n.value) }
func (n *node) bool() bool   { return tree.Bool(n.value) }
func (n *node) len() int     { return len(tree.List(n.value)) + len(tree.Map(n.value)) }

func (n *node) has(field string) bool { return tree.Get(n.value, field) != nil }

func (n *node) holds(item tree.Value) bool {
	return slices.ContainsFunc(tree.List(n.value), func(held tree.Value) bool { return tree.Equal(held, item) })
}

func (n *node) since(minor release.Minor) bool { return n.review.release >= minor }

// isStored reports whether the object that is being replaced has the same value anywhere.
func (n *node) isStored() bool {
	stored := false
	tree.Walk(n.review.old, func(_ manifest.Path, value tree.Value) { stored = stored || value == n.value })
	return stored
}

// fail refuses the value, on the strength of the others that the check read.
func (n *node) fail(message string, reads ...*node) {
	fault := Fault{Path: n.path(), Message: message}
	for _, read := range reads {
		fault.Reads = append(fault.Reads, read.path())
	}
	n.review.faults = append(n.review.faults, fault)
}

// failUnlessConfigured refuses a value that only a cluster with other than the usual settings takes.
func (n *node) failUnlessConfigured(message, assumption string) {
	n.review.faults = append(n.review.faults, Fault{Path: n.path(), Message: message, Assumption: assumption})
}

func (n *node) failIf(wrong bool, message string, reads ...*node) {
	if wrong {
		n.fail(message, reads...)
	}
}

// optional lets an empty string count as no value.
func (n *node) optional() *node {
	if n.value == "" {
		n.value = nil
	}
	return n
}

func (n *node) required() *node {
	n.failIf(!n.set(), "is required")
	return n.optional()
}

func (n *node) notEmpty() *node {
	n.failIf(n.value == "", "may not be empty")
	return n
}

func (n *node) requires(fields ...string) {
	for _, field := range fields {
		n.at(field).required()
	}
}

// forbid refuses any value, as in forbid("with hostNetwork").
func (n *node) forbid(when string, reads ...*node) {
	if n.value != nil {
		n.fail("may not be set "+when, reads...)
	}
}

func (n *node) is(valid format) *node {
	if text, ok := n.value.(string); ok && text != Allocated {
		if problem := valid(text); problem != "" {
			n.fail(problem)
		}
	}
	return n
}

func (n *node) each(valid format) {
	for item := range n.items() {
		item.is(valid)
	}
}

func (n *node) oneOf(allowed ...string) *node {
	if text, ok := n.value.(string); ok && !slices.Contains(allowed, text) {
		n.fail("must be " + choice(allowed))
	}
	return n
}

func (n *node) eachOneOf(allowed ...string) {
	for item := range n.items() {
		item.oneOf(allowed...)
	}
}

func choice(options []string) string {
	options = slices.DeleteFunc(slices.Clone(options), func(option string) bool { return option == "" })
	last := len(options) - 1
	if last == 0 {
		return options[0]
	}
	return strings.Join(options[:last], ", ") + " or " + options[last]
}

func (n *node) atLeast(lowest int64) {
	if number, ok := n.value.(int64); ok && number < lowest {
		n.fail(fmt.Sprintf("must be at least %d", lowest))
	}
}

func (n *node) between(lowest, highest int64) {
	if number, ok := n.value.(int64); ok && (number < lowest || number > highest) {
		n.fail(fmt.Sprintf("must be from %d to %d", lowest, highest))
	}
}

func (n *node) atMostItems(limit int) {
	if n.len() > limit {
		n.fail(fmt.Sprintf("may have at most %d items", limit))
	}
}

// atMostOne refuses a second of the given fields, and returns how many there are.
func (n *node) atMostOne(fields ...string) int {
	first, count := "", 0
	for _, field := range fields {
		if !n.has(field) {
			continue
		}
		if count++; count == 1 {
			first = field
		} else {
			n.at(field).fail("may not be set together with "+first, n.at(first))
		}
	}
	return count
}

func (n *node) exactlyOne(fields ...string) {
	if n.value != nil && n.atMostOne(fields...) == 0 {
		n.fail("needs one of " + choice(fields))
	}
}

// union checks a map in which the value of one field says which other field it has, and returns that field.
// members gives the field for each value, or "" for a value that takes none.
func (n *node) union(discriminator string, members map[string]string) string {
	values := slices.Sorted(maps.Keys(members))
	kind := n.at(discriminator).required().oneOf(values...)
	chosen, known := members[kind.text()]
	if !known {
		return ""
	}
	for _, value := range values {
		if field := members[value]; field != chosen {
			n.at(field).forbid("with "+discriminator+" "+kind.text(), kind)
		}
	}
	if chosen == "" || !n.at(chosen).required().set() {
		return ""
	}
	return chosen
}

func (n *node) wildcardAlone() *node {
	n.failIf(n.len() > 1 && n.holds("*"), "may hold nothing beside *")
	return n
}

// distinct refuses a scalar that repeats an earlier one, even an empty string.
func (n *node) distinct() { n.uniqueBy(func(item tree.Value) tree.Value { return item }) }

// unique refuses a list item that repeats an earlier one's value under the given fields.
func (n *node) unique(fields ...string) {
	items := tree.List(n.value)
	if len(items) < 2 {
		return
	}
	seen := make(map[tree.Value]bool, len(items))
	for index, item := range items {
		value := tree.Get(item, fields...)
		if seen[value] {
			n.item(index).down(fields...).fail("repeats that of an earlier item")
		}
		seen[value] = value != nil && value != ""
	}
}

// uniqueBy refuses a list item whose identity is that of an earlier one.
func (n *node) uniqueBy(identity func(item tree.Value) tree.Value) {
	seen := map[tree.Value]bool{}
	for item := range n.items() {
		key := identity(item.value)
		item.failIf(seen[key], "repeats an earlier item")
		seen[key] = true
	}
}

// keep refuses any change to the value since old, the whole object as it was.
func (n *node) keep(old manifest.Fields, reason string) {
	was, _ := tree.At(old, n.path())
	n.keepAs(was, reason)
}

func (n *node) keepAs(was tree.Value, reason string) {
	if changed := changes(n.path(), was, n.value); len(changed) > 0 {
		n.review.faults = append(n.review.faults, Fault{Cause: Immutable, Path: n.path(), Message: reason, Reads: changed})
	}
}

// keepAllBut refuses a change to each field of a map, apart from the given ones.
func (n *node) keepAllBut(was manifest.Fields, reason string, mutable ...string) {
	for _, name := range n.keysWith(was) {
		if !slices.Contains(mutable, name) {
			n.at(name).keepAs(was[name], reason)
		}
	}
}

// keepFields is the update rule of a kind in which some fields are fixed for one reason.
func keepFields(reason string, paths ...manifest.Path) func(*node, manifest.Fields) {
	return func(object *node, old manifest.Fields) {
		for _, path := range paths {
			field := object
			for _, step := range path {
				field = field.at(step.Field)
			}
			field.keep(old, reason)
		}
	}
}

// changes lists where two values under root differ in meaning.
func changes(root manifest.Path, was, is tree.Value) []manifest.Path {
	var changed []manifest.Path
	for _, difference := range diff.Values(was, is) {
		if path := slices.Concat(root, difference.Path); !SameAmount(path, difference.Old, difference.New) {
			changed = append(changed, path)
		}
	}
	return changed
}

// SameAmount reports whether two values at path are one quantity, as 1Gi and 1073741824 are.
func SameAmount(path manifest.Path, a, b tree.Value) bool {
	holdsAmounts := slices.ContainsFunc(path, func(step manifest.Step) bool {
		return slices.Contains([]string{"requests", "limits", "capacity", "overhead", "sizeLimit", "divisor"}, step.Field)
	})
	first, firstOK := quantityOf(a)
	second, secondOK := quantityOf(b)
	return holdsAmounts && firstOK && secondOK && first.Cmp(second) == 0
}

// keepAbsent refuses an empty map where old has none, which the server takes for a change of a fixed field.
func (n *node) keepAbsent(old manifest.Fields) {
	if was, _ := tree.At(old, n.path()); old != nil && was == nil && n.value != nil && n.len() == 0 {
		n.review.faults = append(n.review.faults, Fault{
			Cause: Immutable, Path: n.path(), Fix: "remove the empty " + n.step.Field + " from the manifest",
			Message: "cannot change, and the server takes an empty map to differ from none",
		})
	}
}
