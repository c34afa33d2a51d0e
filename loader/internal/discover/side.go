package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/kustomize"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// side is what one tree holds.
type side struct {
	*unit.Site
	comparison *comparison

	// manifests are the files that are named like manifests, other than kustomizations.
	manifests []string
	// consumers maps each file that a kustomization names to the kustomization's folder.
	consumers map[string]string
	// consumed are the folders below a kustomization from which it takes files.
	consumed map[string]bool
	// adopted are the folders that a kustomization names.
	adopted map[string]bool
	charts  map[string]bool
	// roots are the kustomizations and charts that no other takes in.
	roots []*member

	// carriers are the files that may hold definitions.
	carriers map[string]bool
	// promised are the files that the definitions would apply as they are written.
	promised claims
	// bootstraps are the definitions that apply their own file.
	bootstraps []*member
	// defined are the units of definitions, in the order found, and seen has their keys.
	defined []*member
	seen    map[string]bool
	// broken has the keys of the members that hold definitions and cannot be rendered.
	broken  map[string]bool
	sources parallel.Memo[[2]string, []*manifest.Object]
}

// member is a unit on one side.
type member struct {
	// Unit is nil for a definition whose folder is not in the tree.
	*unit.Unit
	side *side
	// key pairs it with the other side's.
	key string

	// definition is nil for a root.
	definition *unit.Definition
	// cluster is the folder from which a chain of definitions leads here.
	cluster string
	// carries says that it is rendered for the definitions in it.
	carries bool
	parent  *member
	objects []*manifest.Object
}

func inputsKey(inputs []string) string { return strings.Join(inputs, "\x00") }

// survey sorts the tree's files by what refers to them.
func (s *side) survey() {
	s.consumers, s.consumed, s.adopted, s.charts = map[string]string{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	var folders, charts, wanted []string
	for _, name := range s.Tree.List(".") {
		switch {
		case kustomize.IsKustomization(name):
			folders, wanted = append(folders, files.Parent(name)), append(wanted, name)
		case files.HasManifestExtension(name) || files.IsUnlisted(name):
			s.manifests = append(s.manifests, name)
			if files.IsYAML(name) {
				wanted = append(wanted, name)
			}
			if path.Base(name) == helm.ChartFile {
				s.charts[files.Parent(name)], charts = true, append(charts, files.Parent(name))
			}
		}
	}
	s.Tree.Prefetch(wanted)
	slices.Sort(folders)
	folders = slices.DeleteFunc(slices.Compact(folders), func(dir string) bool { return s.Node(dir) == nil })
	for _, dir := range folders {
		node := s.Node(dir)
		for _, name := range node.Files {
			s.consumers[name] = dir
			if files.Within(name, dir) && files.Parent(name) != dir && files.IsYAML(name) {
				s.consumed[files.Parent(name)] = true
			}
		}
		for _, folder := range node.Folders {
			s.adopted[folder] = s.adopted[folder] || folder != dir
		}
	}
	s.addRoots(folders)
	for _, dir := range charts {
		_, isConsumed := s.consumers[path.Join(dir, helm.ChartFile)]
		if !isConsumed && !s.isInChart(dir) && s.Node(dir) == nil && !helm.IsLibrary(s.Tree, dir) {
			s.roots = append(s.roots, s.bare(dir))
		}
	}
	s.findCarriers()
}

// addRoots takes the kustomizations that none names, and then one of each cycle that those do not reach.
func (s *side) addRoots(folders []string) {
	reached := make(map[string]bool, len(folders))
	var reach func(dir string)
	reach = func(dir string) {
		if node := s.Node(dir); node != nil && !reached[dir] {
			reached[dir] = true
			for _, folder := range node.Folders {
				reach(folder)
			}
		}
	}
	for _, isAdopted := range []bool{false, true} {
		for _, dir := range folders {
			if s.adopted[dir] != isAdopted || reached[dir] {
				continue
			}
			if reach(dir); !s.Node(dir).IsComponent() && !s.isInChart(dir) {
				s.roots = append(s.roots, s.bare(dir))
			}
		}
	}
}

// isDropped reports whether a file on the new side has been taken out of its kustomization. It counts as deleted.
func (s *side) isDropped(name string) bool {
	consumer, wasConsumed := s.comparison.before.consumers[name]
	return wasConsumed && s.Node(consumer) != nil
}

// isInChart reports whether a file or folder is a chart's own: its values, templates and dependencies.
func (s *side) isInChart(name string) bool {
	for below := name; len(s.charts) > 0 && below != "."; below = files.Parent(below) {
		if !s.charts[files.Parent(below)] {
			continue
		}
		if base := path.Base(below); slices.Contains([]string{"templates", "charts", "crds", "files", "ci", "tests", helm.ChartFile}, base) {
			return true
		}
	}
	return false
}

// bare returns the kustomization or chart in a folder as it is without a delivery tool, or nil.
func (s *side) bare(dir string) *member {
	switch node := s.Node(dir); {
	case node != nil:
		return &member{Unit: s.Kustomization(kustomize.Request{Dir: dir}), side: s, key: dir, cluster: dir}
	case helm.IsChart(s.Tree, dir):
		release := helm.Release{Dir: dir, Values: s.comparison.HelmValues(s.Tree), Flags: []string{"--skip-tests"}, Alone: true}
		return &member{Unit: s.Chart(release), side: s, key: dir, cluster: dir}
	}
	return nil
}

// fileOf returns the name in the tree of the file that an object comes from.
func (s *side) fileOf(object *manifest.Object) string {
	return files.Relative(s.Tree.Display("."), object.Source.Locate(nil).File)
}

// claims are the files that some units read.
type claims map[string]bool

func claimsOf(members []*member) claims {
	claimed := claims{}
	for _, m := range members {
		if m.Unit != nil {
			for _, name := range m.Inputs {
				claimed[name] = true
			}
		}
	}
	return claimed
}

// cover reports whether the file that makes a folder a root is claimed.
func (c claims) cover(root *member) bool {
	if len(c) == 0 {
		return false
	}
	if node := root.side.Node(root.Dir); node != nil {
		return c[node.Files[0]]
	}
	return c[path.Join(root.Dir, helm.ChartFile)]
}
