package flux

import (
	"path"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/glob"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/kustomize"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// alwaysIgnored are the YAML files that source-controller leaves out of an artifact by default.
var alwaysIgnored = strings.Fields(`.github .circleci .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml
	codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml`)

// artifact is the part of a repository that a source hands on.
type artifact struct {
	in   *files.Tree
	root string
	// rules are those of the source's own spec.
	rules    string
	byFolder map[string]string
}

func newArtifact(in *files.Tree, root, rules string) artifact {
	return artifact{in: in, root: root, rules: rules, byFolder: map[string]string{}}
}

// ignores applies each .sourceignore from the top down to a file, and then the source's own rules.
func (a artifact) ignores(name string) bool {
	var folders []string
	for dir := name; dir != a.root && dir != "." && files.Within(dir, a.root); {
		dir = files.Parent(dir)
		folders = append(folders, dir)
	}
	ignored := slices.ContainsFunc(strings.Split(files.Relative(a.root, name), "/"), func(part string) bool { return slices.Contains(alwaysIgnored, part) })
	for _, dir := range slices.Backward(folders) {
		rules, isRead := a.byFolder[dir]
		if file := path.Join(dir, ".sourceignore"); !isRead && a.in.Lists(file) {
			rules = string(a.in.Peek(file))
		}
		a.byFolder[dir], ignored = rules, isIgnored(rules, files.Relative(dir, name), ignored)
	}
	return isIgnored(a.rules, files.Relative(a.root, name), ignored)
}

// scan lists what Flux takes from a folder without a kustomization: its YAML files at any depth,
// except that a folder with a kustomization stands for all that is below it.
func (a artifact) scan(builder *unit.Builder, dir string) (resources []string, obstacles []render.Obstacle) {
	for _, name := range a.in.List(dir) {
		if !files.IsYAML(name) && !kustomize.IsKustomization(name) || a.ignores(name) {
			continue
		}
		resource := ""
		for folder := files.Parent(name); folder != dir && folder != "."; folder = files.Parent(folder) {
			if k := builder.Kustomization(folder); k != nil && !a.ignores(k.Files[0]) {
				resource = folder
			}
		}
		switch {
		case resource != "":
			resources = append(resources, files.Relative(dir, resource))
		case render.Found(a.in, name).IsManifest():
			resources = append(resources, files.Relative(dir, name))
		case a.holdsOtherData(name):
			obstacles = append(obstacles, render.Obstacle{
				Cause: "no manifest", Message: "Flux reads every YAML file in " + path.Base(dir) + ", and " + path.Base(name) + " is no manifest",
				Fix: "move it, list it in a .sourceignore, or give the folder a kustomization.yaml", Location: manifest.Location{File: a.in.Display(name), Line: 1},
			})
		}
	}
	return slices.Compact(resources), obstacles
}

func (a artifact) holdsOtherData(name string) bool {
	file, fault := a.in.Open(name)
	return fault == nil && slices.ContainsFunc(file.Documents, func(d *document.Document) bool {
		value, fault := d.Value()
		return fault != nil || value != nil && tree.JSON(value) != "{}" && (tree.String(value, "kind") == "" || tree.String(value, "metadata", "name") == "")
	})
}

// lacking returns an obstacle for each file that a build reads and the artifact leaves out.
func (a artifact) lacking(inputs []string) (obstacles []render.Obstacle) {
	for _, name := range inputs {
		if a.in.Lists(name) && a.ignores(name) {
			obstacles = append(obstacles, render.Obstacle{
				Cause: "ignored", Message: "the build needs " + path.Base(name) + ", which the source's ignore rules leave out",
				Fix: "change the rules, or take the file out of its kustomization", Location: manifest.Location{File: a.in.Display(name), Line: 1},
			})
		}
	}
	return obstacles
}

// isIgnored applies rules in the form of .gitignore. The last that matches decides, and with none it stays as it was.
func isIgnored(rules, name string, ignored bool) bool {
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
