package flux

import (
	"path"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/glob"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/unit"
)

// scan lists what Flux takes from a folder without a kustomization: its YAML files at any depth,
// except that a folder with a kustomization stands for all that is below it.
func scan(builder *unit.Builder, root, dir string) (resources []string) {
	rules := builder.Tree.Peek(path.Join(root, ".sourceignore"))
	for _, name := range builder.Tree.List(dir) {
		resource := ""
		for folder := files.Parent(name); folder != dir && folder != "."; folder = files.Parent(folder) {
			if builder.Kustomization(folder) != nil {
				resource = folder
			}
		}
		if resource == "" && files.IsYAML(name) && render.Found(builder.Tree, name).IsManifest() {
			resource = name
		}
		if resource != "" && !isIgnored(string(rules), files.Relative(root, name)) {
			resources = append(resources, files.Relative(dir, resource))
		}
	}
	return slices.Compact(resources)
}

// isIgnored applies the rules of a .sourceignore, which are those of .gitignore. The last that matches decides.
func isIgnored(rules, name string) (ignored bool) {
	for line := range strings.Lines(rules) {
		pattern, keeps := strings.CutPrefix(strings.TrimSpace(line), "!")
		if pattern = strings.TrimSuffix(pattern, "/"); pattern == "" || pattern[0] == '#' {
			continue
		}
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		if glob.Covers(pattern, name) {
			ignored = !keeps
		}
	}
	return ignored
}
