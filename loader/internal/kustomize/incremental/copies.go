package incremental

import (
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kdiff/kdiff/internal/lists"
)

// editable returns a copy. kustomize writes one node for a label into several places, and a later step that sets
// one of them sets them all, so the copy has them as one node too.
func (o *object) editable() *resource.Resource {
	copies := map[*yaml.Node]*yaml.Node{}
	var clone func(*yaml.Node) *yaml.Node
	clone = func(node *yaml.Node) *yaml.Node {
		if known := copies[node]; known != nil {
			return known
		}
		copied := *node
		if copied.Content = lists.Map(node.Content, clone); o.repeatsNodes {
			copies[node] = &copied
		}
		return &copied
	}
	top := clone(o.resource.YNode())
	r := &resource.Resource{RNode: *yaml.NewRNode(top)}
	for _, name := range o.resource.GetRefVarNames() {
		r.AppendRefVarName(types.Var{Name: name})
	}
	return r
}

func repeatsNodes(node *yaml.Node, seen map[*yaml.Node]bool) bool {
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			continue
		}
		if seen[child] || repeatsNodes(child, seen) {
			return true
		}
		seen[child] = true
	}
	return false
}

// become freezes an edited copy. It keeps the nodes of the object wherever the edit left them alone, and gives
// the object itself if that is everywhere.
func (o *object) become(r *resource.Resource) *object {
	if r.IsNilOrEmpty() {
		return nil
	}
	edited := freeze(r)
	if share(r.YNode(), o.resource.YNode(), !edited.repeatsNodes && !o.repeatsNodes) {
		return o
	}
	return edited
}

// share reports whether two nodes are the same. If it may, it puts each part of original that is into edited.
func share(edited, original *yaml.Node, may bool) (isSame bool) {
	isSame = edited.Kind == original.Kind && edited.Value == original.Value && edited.Tag == original.Tag && edited.Style == original.Style &&
		len(edited.Content) == len(original.Content)
	for i := range min(len(edited.Content), len(original.Content)) {
		if !share(edited.Content[i], original.Content[i], may) {
			isSame = false
		} else if may {
			edited.Content[i] = original.Content[i]
		}
	}
	return isSame
}
