package document

import (
	"fmt"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"

	"github.com/kdiff/kdiff/internal/secret"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Surprises lists the forms in a valid document that kubectl reads otherwise than they look.
func (d *Document) Surprises() []manifest.Gap {
	if d.list != nil {
		return d.list.Surprises()
	}
	if _, fault := d.Value(); fault != nil {
		return nil
	}
	var gaps []manifest.Gap
	if end := indexLine(d.Text, "..."); end >= 0 && !d.isJSON {
		line, _ := cutLine(d.Text[end:])
		if (len(line) == 3 || line[3] == ' ') && contentStart(d.Text[end+3:]) >= 0 {
			location := d.locateOffset(end)
			location.Excerpt = "..."
			gaps = append(gaps, manifest.Gap{
				Message:  "kubectl ignores the text after ..., up to the next ---, so it is not applied",
				Fix:      "replace ... with ---",
				Location: location,
			})
		}
	}
	if !d.maySurprise || d.indexed().root == nil {
		return gaps
	}
	isSecret := secret.IsKind(d.Kind) || secret.IsNamedIn(d.Text)
	eachKey(d.indexed().root, func(parent *yamlnode.Node, i int) {
		key := parent.Content[i]
		name := fmt.Sprintf("the key %q", key.Value)
		if isSecret {
			name = "a key" // A slip in a Secret can turn a value into a key.
		}
		if gap, found := surpriseAt(parent, i, name); found {
			gap.Location = d.locateNode(key)
			if isSecret || d.Kind == "" || secretHint().Match(d.Text) {
				gap.Location.Excerpt = ""
			}
			gaps = append(gaps, gap)
		}
	})
	return gaps
}

// eachKey visits the keys of every map, except very wide ones, where comparing them would be slow.
func eachKey(node *yamlnode.Node, visit func(parent *yamlnode.Node, i int)) {
	const widest = 20_000
	for i, item := range node.Content {
		if node.Kind == yamlnode.MappingNode && i%2 == 0 && len(node.Content) <= widest {
			visit(node, i)
		}
		eachKey(item, visit)
	}
}

func surpriseAt(parent *yamlnode.Node, i int, name string) (manifest.Gap, bool) {
	key := parent.Content[i]
	if isMerge(key) {
		return manifest.Gap{}, false
	}
	for later := i + 2; later < len(parent.Content); later += 2 {
		if parent.Content[later].Value == key.Value {
			return manifest.Gap{
				Message: name + " is a duplicate; kubectl takes the last one and drops this one, so it is not applied",
				Fix:     "keep one of the two keys",
			}, true
		}
		if !isMerge(parent.Content[later]) {
			continue
		}
		for _, source := range merged(parent.Content[later+1]) {
			if _, value := child(source, manifest.Step{Field: key.Value}); value != nil {
				return manifest.Gap{
					Message: "kubectl lets a merge key (<<) override " + name + " above it, so this value is not applied",
					Fix:     "move << to the top of the map",
				}, true
			}
		}
	}
	word := strings.ToLower(key.Value)
	isSpeltPlainly := key.Value == word || key.Value == strings.ToUpper(word) || strings.HasSuffix(key.Value, word[1:])
	if key.Style == 0 && isKeyword(word) && isSpeltPlainly && key.Tag == "!!str" {
		return manifest.Gap{
			Message: "kubectl reads " + name + " as a boolean, so it is applied as \"true\" or \"false\"",
			Fix:     "put the key in quotes",
		}, true
	}
	return manifest.Gap{}, false
}
