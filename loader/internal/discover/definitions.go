package discover

import (
	"bytes"
	"maps"
	"slices"

	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/argocd"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/flux"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// readWrittenDefinitions reads the Flux Kustomizations and Argo CD Applications as they are written.
func (s *side) readWrittenDefinitions() {
	s.definitionFiles, s.seen, s.broken = map[string]bool{}, map[string]bool{}, map[string]bool{}
	var written []*candidate
	fileOf := map[*candidate]string{}
	for _, name := range s.manifests {
		if !files.IsYAML(name) || !s.mayHoldDefinitions(name) {
			continue
		}
		s.definitionFiles[name] = true
		for _, definition := range s.definitionsIn(render.Found(s.Tree, name).Objects, &candidate{root: "."}) {
			m := &candidate{Unit: definition.On(s.Builder), definition: definition}
			if written, fileOf[m] = append(written, m), name; m.Unit != nil && slices.Contains(m.Inputs, name) {
				s.bootstraps = append(s.bootstraps, m)
			}
		}
	}
	s.appliedAsWritten = inputsOf(written)
	// A definition may apply its own file and still be part of a larger tree.
	applies := func(m, other *candidate) bool { return m.Unit != nil && slices.Contains(m.Inputs, fileOf[other]) }
	s.bootstraps = lists.Filter(s.bootstraps, func(m *candidate) bool {
		return !slices.ContainsFunc(written, func(other *candidate) bool { return applies(other, m) && !applies(m, other) })
	})
}

// findDefinitions finds the definitions as they are applied. What applies one may also patch it, so they
// are taken from rendered output, starting from what no definition applies or used to apply.
func (s *side) findDefinitions() {
	for _, m := range s.bootstraps {
		byHand := &candidate{root: m.Dir}
		s.addDefinitions(s.definitionsIn([]*manifest.Object{m.definition.Object}, byHand), byHand)
	}
	appliedBefore := s.comparison.before.appliedAsWritten
	starts := slices.DeleteFunc(slices.Clone(s.roots), func(root *candidate) bool { return s.appliedAsWritten.holdsRoot(root) || appliedBefore.holdsRoot(root) })
	for _, name := range slices.Sorted(maps.Keys(s.definitionFiles)) {
		if !s.appliedAsWritten[name] && !appliedBefore[name] && s.isStandalone(name) && !s.isUnlisted(name) && !s.isDropped(name) {
			starts = append(starts, &candidate{Unit: s.Files(files.Parent(name), []string{name}), side: s, key: name, root: files.Parent(name)})
		}
	}
	s.expand(starts)
}

func (s *side) mayHoldDefinitions(name string) bool {
	data := s.Tree.Peek(name)
	if document.IsWide(data) {
		data = document.Split(name, data).Text
	}
	return bytes.Contains(data, []byte(flux.Group+"/v1")) ||
		bytes.Contains(data, []byte(argocd.Group+"/v1")) && bytes.Contains(data, []byte("Application"))
}

func (s *side) definitionsIn(objects []*manifest.Object, parent *candidate) (definitions []*unit.Definition) {
	find := func(kind, namespace, name string) (*manifest.Object, bool) {
		return s.findSource(parent, kind, namespace, name)
	}
	for _, object := range objects {
		for _, definition := range []*unit.Definition{flux.Read(object, find), argocd.Read(object)} {
			if definition != nil {
				definitions = append(definitions, definition)
			}
		}
	}
	return definitions
}

// expand renders the candidates that hold definitions, and adds those.
func (s *side) expand(candidates []*candidate) {
	if len(s.definitionFiles) == 0 {
		return
	}
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(m *candidate) bool {
		return m.Unit == nil || !slices.ContainsFunc(m.Inputs, func(name string) bool { return s.definitionFiles[name] })
	})
	parallel.Each(candidates, func(m *candidate) {
		m.holdsDefinitions = true
		m.objects = s.comparison.render(m).Objects
	})
	for _, m := range candidates {
		s.broken[m.key] = s.comparison.render(m).Failed
		s.addDefinitions(s.definitionsIn(m.objects, m), m)
	}
}

func (s *side) addDefinitions(definitions []*unit.Definition, parent *candidate) {
	var candidates []*candidate
	for _, definition := range definitions {
		if key := parent.root + "\x00" + identityKey(definition); !s.seen[key] {
			s.seen[key] = true
			candidates = append(candidates, &candidate{Unit: definition.On(s.Builder), side: s, key: key, definition: definition, root: parent.root, parent: parent})
		}
	}
	s.defined = append(s.defined, candidates...)
	s.expand(candidates)
}

func identityKey(definition *unit.Definition) string {
	return definition.Object.Kind + " " + definition.Object.Namespace + "/" + definition.Object.Name
}

// keepUnreadable takes over the definitions that only the other side has because they cannot be read on
// this one, so that their targets count as neither new nor deleted.
func (s *side) keepUnreadable(other *side) {
	for _, m := range other.defined {
		if !s.seen[m.key] && (s.broken[m.parent.key] || s.isUnreadable(other.fileOf(m.definition.Object))) {
			s.addDefinitions([]*unit.Definition{m.definition}, m.parent)
		}
	}
}

func (s *side) isUnreadable(name string) bool {
	file, fault := s.Tree.Open(name)
	if fault != nil {
		return s.Tree.IsFile(name)
	}
	return !s.isInChart(name) && slices.ContainsFunc(file.Documents, func(d *document.Document) bool {
		_, fault := d.Value()
		return fault != nil
	})
}
