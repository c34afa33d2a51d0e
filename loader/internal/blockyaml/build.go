package blockyaml

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// Reader turns texts into decoded JSON, with whole numbers as int64. It is safe for concurrent use.
type Reader struct {
	// Resolve gives the value of a plain scalar on which the versions of YAML may differ, or declines it.
	Resolve func(text string) (any, bool)
	idle    sync.Pool
}

// values remembers the maps that it has made lately. The two sides of a change have most of theirs in common.
type values struct {
	*Reader
	scanner scanner[any]
	recent  [2048]struct {
		source string
		column int
		fields map[string]any
	}
}

var seed = maphash.MakeSeed()

// Value declines a key that repeats or is no string. The result is read-only, since it may share parts with others.
func (r *Reader) Value(text []byte) (any, bool) {
	v, isWarm := r.idle.Get().(*values)
	if !isWarm {
		v = &values{Reader: r}
	}
	defer r.idle.Put(v)
	return v.scanner.scan(text, v)
}

func (v *values) Scalar(t token) (any, bool) {
	switch {
	case t.style != 0 || IsSurelyText(t.text):
		return t.text, true
	case t.text == "" || t.text == "null":
		return nil, true
	case t.text == "true" || t.text == "false":
		return t.text == "true", true
	}
	if number, err := strconv.ParseInt(t.text, 10, 64); err == nil && strconv.FormatInt(number, 10) == t.text {
		return number, true
	}
	// By itself, such a text would read as something else.
	if strings.HasPrefix(t.text, "---") || strings.Contains(t.text, "\n") {
		return nil, false
	}
	return v.Resolve(t.text)
}

// IsSurelyText reports whether every version of YAML reads a plain scalar as a string.
func IsSurelyText(text string) bool {
	switch {
	case text == "" || text == "<<":
		return false
	case strings.IndexByte("+-.0123456789", text[0]) >= 0:
		// What is left is in no number and no date.
		return strings.Trim(text, "+-._: ,0123456789abcdefABCDEFxXoOtTzZ") != "" && !strings.Contains(text, ".") || strings.Count(text, ".") > 1
	case len(text) > len("false") || strings.IndexByte("~yYnNtTfFoO", text[0]) < 0:
		return true
	}
	return !slices.ContainsFunc([]string{"~", "y", "n", "yes", "no", "on", "off", "true", "false", "null"}, func(word string) bool { return strings.EqualFold(word, text) })
}

func (v *values) Mapping(at token, keys []token, values []any) (any, bool) {
	known := &v.recent[maphash.String(seed, at.text)%uint64(len(v.recent))]
	if known.source == at.text && known.column == at.column {
		return known.fields, true
	}
	fields := make(map[string]any, len(keys))
	for i, key := range keys {
		if key.style == 0 && !IsSurelyText(key.text) || key.text == "<<" {
			return nil, false
		}
		fields[key.text] = values[i]
	}
	if len(fields) < len(keys) {
		return nil, false
	}
	known.source, known.column, known.fields = at.text, at.column, fields
	return fields, true
}

func (*values) Sequence(_ token, items []any) any {
	return append(make([]any, 0, len(items)), items...)
}

// Node returns the nodes that the full parser would, less their comments. It declines a merge key.
func Node(text []byte) (*yaml.Node, bool) { return new(scanner[*yaml.Node]).scan(text, &nodes{}) }

// nodes allocates them in batches.
type nodes struct{ free []yaml.Node }

func (n *nodes) make(kind yaml.Kind, tag string, at token) *yaml.Node {
	if len(n.free) == 0 {
		n.free = make([]yaml.Node, 16)
	}
	node := &n.free[0]
	node.Kind, node.Tag, node.Value, node.Style, node.Line, node.Column = kind, tag, at.text, at.style, at.line, at.column
	n.free = n.free[1:]
	return node
}

func (n *nodes) Scalar(t token) (*yaml.Node, bool) {
	node := n.make(yaml.ScalarNode, "!!str", t)
	if t.style == 0 && !IsSurelyText(t.text) {
		node.Tag = ""
		node.Tag = node.ShortTag()
	}
	return node, t.text != "<<"
}

func (n *nodes) Mapping(at token, keys []token, values []*yaml.Node) (*yaml.Node, bool) {
	node := n.make(yaml.MappingNode, "!!map", at)
	node.Value = ""
	node.Content = slices.Grow(node.Content, 2*len(keys))
	for i, key := range keys {
		name, ok := n.Scalar(key)
		if !ok {
			return nil, false
		}
		node.Content = append(node.Content, name, values[i])
	}
	return node, true
}

func (n *nodes) Sequence(at token, items []*yaml.Node) *yaml.Node {
	node := n.make(yaml.SequenceNode, "!!seq", at)
	node.Content = append(node.Content, items...)
	return node
}
