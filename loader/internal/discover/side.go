package discover

import (
	"path"
	"slices"
	"sync"

	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/kustomize"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// side is what one tree holds.
type side struct {
	*unit.Builder
	comparison *comparison

	// manifests are the files that are named like manifests, other than kustomizations.
	manifests []string
	// yamlFiles are the manifests in YAML, and the kustomizations.
	yamlFiles []string
	// consumers maps each file that a kustomization names to the kustomization's folder.
	consumers map[string]string
	// consumed are the folders below a kustomization from which it takes files.
	consumed map[string]bool
	// included are the folders that a kustomization names.
	included map[string]bool
	charts   map[string]bool
	// roots are the kustomizations and charts that no other takes in.
	roots []*candidate

	// definitionFiles are the files that may hold definitions.
	definitionFiles fileSet
	// appliedAsWritten are the files that the definitions would apply as they are written.
	appliedAsWritten fileSet
	// bootstraps are the definitions that apply their own file.
	bootstraps []*candidate
	// defined are the units of definitions, in the order found, and seen has their keys.
	defined []*candidate
	seen    map[string]bool
	// broken has the keys of the candidates that hold definitions and cannot be rendered.
	broken map[string]bool
	// hasOtherSources says that some definition applies what kdiff may not see.
	hasOtherSources bool
	// sets has each ApplicationSet, by the key of its candidates, with what holds it.
	sets map[string]heldSet
	// read has the text of the definitions that were found before anything was paired.
	read map[string]bool

	written              parallel.Memo[[2]string, []*manifest.Object]
	mentions             parallel.Memo[string, []string]
	indexOnce            sync.Once
	byName, byDependency map[string][]*candidate
	readersOnce          sync.Once
	readers              map[string][]*candidate
}

// classifyFiles sorts the tree's files by what refers to them.
func (s *side) classifyFiles() {
	s.consumers, s.consumed, s.included, s.charts = map[string]string{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	var folders, charts []string
	for _, name := range s.Tree.List(".") {
		switch {
		case kustomize.IsKustomization(name):
			folders, s.yamlFiles = append(folders, files.Parent(name)), append(s.yamlFiles, name)
		case files.HasManifestExtension(name) || files.IsUnlisted(name):
			s.manifests = append(s.manifests, name)
			if files.IsYAML(name) {
				s.yamlFiles = append(s.yamlFiles, name)
			}
			if path.Base(name) == helm.ChartFile {
				s.charts[files.Parent(name)], charts = true, append(charts, files.Parent(name))
			}
		}
	}
	// A large repository nearly always has patches, and reading its files leaves a processor idle.
	const many = 50
	parallel.Do(func() { s.Tree.Prefetch(s.yamlFiles) }, func() {
		if len(folders) > many {
			kustomize.LoadSchema()
		}
	})
	slices.Sort(folders)
	folders = slices.Compact(folders)
	parallel.Each(folders, func(dir string) { s.Kustomization(dir) })
	folders = slices.DeleteFunc(folders, func(dir string) bool { return s.Kustomization(dir) == nil })
	for _, dir := range folders {
		k := s.Kustomization(dir)
		for _, name := range k.Files {
			s.consumers[name] = dir
			if files.Within(name, dir) && files.Parent(name) != dir && files.IsYAML(name) {
				s.consumed[files.Parent(name)] = true
			}
		}
		for _, folder := range k.Folders {
			s.included[folder] = s.included[folder] || folder != dir
		}
	}
	s.addRoots(folders)
	for _, dir := range charts {
		_, isConsumed := s.consumers[path.Join(dir, helm.ChartFile)]
		if !isConsumed && !s.isInChart(dir) && s.Kustomization(dir) == nil && !helm.IsLibrary(s.Tree, dir) {
			s.roots = append(s.roots, s.loneCharts(dir)...)
		}
	}
}

// addRoots takes the kustomizations that none names, and then one of each cycle that those do not reach.
func (s *side) addRoots(folders []string) {
	reached := make(map[string]bool, len(folders))
	var reach func(dir string)
	reach = func(dir string) {
		if k := s.Kustomization(dir); k != nil && !reached[dir] {
			reached[dir] = true
			for _, folder := range k.Folders {
				reach(folder)
			}
		}
	}
	for _, isIncluded := range []bool{false, true} {
		for _, dir := range folders {
			if s.included[dir] != isIncluded || reached[dir] {
				continue
			}
			if reach(dir); !s.Kustomization(dir).IsComponent() && !s.isInChart(dir) {
				s.roots = append(s.roots, s.withoutDefinition(dir))
			}
		}
	}
}

// isDropped reports whether a file on the new side has been taken out of its kustomization. It counts as deleted.
func (s *side) isDropped(name string) bool {
	consumer, wasConsumed := s.comparison.before.consumers[name]
	// A root that loses its kustomization becomes a folder of plain manifests, but a part of another is retired.
	return wasConsumed && (s.Kustomization(consumer) != nil || s.comparison.before.included[consumer] && !s.comparison.Changed(name))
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

// withoutDefinition returns the kustomization or chart in a folder as it is without a delivery tool, or nil.
func (s *side) withoutDefinition(dir string) *candidate {
	switch k := s.Kustomization(dir); {
	case k != nil:
		return &candidate{Unit: s.Kustomize(kustomize.Request{Dir: dir, IsByHand: true}), side: s, key: dir, root: dir}
	case helm.IsChart(s.Tree, dir):
		return s.loneCharts(dir)[0]
	}
	return nil
}

// fileOf returns the name in the tree of the file that an object comes from.
func (s *side) fileOf(object *manifest.Object) string {
	return files.Relative(s.Tree.Display("."), object.Source.Locate(nil).File)
}

// fileSet is the names of some files.
type fileSet map[string]bool

func inputsOf(candidates []*candidate) fileSet {
	applied := fileSet{}
	for _, m := range candidates {
		if m.Unit != nil {
			for _, name := range m.Inputs {
				applied[name] = true
			}
		}
	}
	return applied
}

func (c fileSet) holdsAny(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return c[name] })
}

// holdsStart reports whether the set has the file that makes a root, or a plain file, what it is.
func (c fileSet) holdsStart(m *candidate) bool { return len(c) > 0 && c[m.ownFile()] }
