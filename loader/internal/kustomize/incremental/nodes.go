package incremental

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kdiff/kdiff/internal/parallel"
)

// toJSON gives the bytes of MarshalJSON, which writes YAML and reads it again. It calls that where the trip may change a value.
func toJSON(r *resource.Resource) ([]byte, error) {
	if value, isSure := valueOf(r.YNode()); isSure {
		return json.Marshal(value)
	}
	return r.MarshalJSON()
}

func valueOf(node *yaml.Node) (value any, isSure bool) {
	switch node.Kind {
	case yaml.ScalarNode:
		return scalarOf(node)
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			if items[i], isSure = valueOf(item); !isSure {
				return nil, false
			}
		}
		return items, node.ShortTag() == yaml.NodeTagSeq
	case yaml.MappingNode:
		fields := make(map[string]any, len(node.Content)/2)
		for pair := range slices.Chunk(node.Content, 2) {
			if fields[pair[0].Value], isSure = valueOf(pair[1]); !isSure || pair[0].ShortTag() != yaml.NodeTagString || pair[0].Value == "<<" {
				return nil, false
			}
		}
		return fields, len(fields) == len(node.Content)/2 && node.ShortTag() == yaml.NodeTagMap
	}
	return nil, false
}

func scalarOf(node *yaml.Node) (value any, isSure bool) {
	text, tag := node.Value, node.ShortTag()
	if tag == yaml.NodeTagString {
		// The writer of YAML gets some folded texts wrong, and some that start with a space.
		lines := strings.Count(text, "\n")
		return text, lines == 0 || !strings.ContainsAny(text[:1], " \t\n") && (node.Style&yaml.FoldedStyle == 0 || lines == 1 && strings.HasSuffix(text, "\n"))
	}
	switch {
	case node.Style != 0:
	case tag == yaml.NodeTagBool:
		return text == "true", text == "true" || text == "false"
	case tag == yaml.NodeTagNull:
		return nil, text == "null"
	case tag == yaml.NodeTagInt:
		number, err := strconv.Atoi(text)
		return number, err == nil && strconv.Itoa(number) == text
	}
	return nil, false
}

// scalars has the node that kustomize makes of each value that it reads from JSON. Its style decides the type of a value that is patched over it.
var scalars parallel.Memo[any, outcome[yaml.Node]]

func toNode(value any) (*yaml.Node, error) {
	var node yaml.Node
	var children []any
	switch value := value.(type) {
	case map[string]any:
		node = yaml.Node{Kind: yaml.MappingNode, Tag: yaml.NodeTagMap, Content: make([]*yaml.Node, 0, 2*len(value))}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			child, err := toNode(value[key])
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagString, Value: key}, child)
		}
	case []any:
		node, children = yaml.Node{Kind: yaml.SequenceNode, Tag: yaml.NodeTagSeq}, value
	default:
		scalar, err := remember(&scalars, value, func() (yaml.Node, error) {
			holder, err := yaml.FromMap(map[string]any{"value": value})
			if err != nil {
				return yaml.Node{}, err
			}
			return *holder.Content()[1], nil
		})
		return &scalar, err
	}
	for _, item := range children {
		child, err := toNode(item)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	if len(node.Content) == 0 {
		node.Style = yaml.FlowStyle
	}
	return &node, nil
}
