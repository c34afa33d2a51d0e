package discover

import (
	"bytes"
	"maps"
	"slices"

	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/argocd"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/flux"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// findCarriers reads the Flux Kustomizations and Argo CD Applications as they are written.
func (s *side) findCarriers() {
	s.carriers, s.seen, s.broken = map[string]bool{}, map[string]bool{}, map[string]bool{}
	var written []*member
	for _, name := range s.manifests {
		if !files.IsYAML(name) || !s.mayCarry(name) {
			continue
		}
		s.carriers[name] = true
		for _, definition := range s.definitionsIn(render.Found(s.Tree, name).Objects, &member{cluster: "."}) {
			m := &member{Unit: definition.On(s.Site), definition: definition}
			if written = append(written, m); m.Unit != nil && slices.Contains(m.Inputs, name) {
				s.bootstraps = append(s.bootstraps, m)
			}
		}
	}
	s.promised = claimsOf(written)
}

// harvest finds the definitions as they are applied. What applies one may also patch it, so they
// are taken from rendered output, starting from what no definition applies or used to apply.
func (s *side) harvest() {
	for _, m := range s.bootstraps {
		cluster := &member{cluster: m.Dir}
		s.adopt(s.definitionsIn([]*manifest.Object{m.definition.Object}, cluster), cluster)
	}
	formerly := s.comparison.before.promised
	seeds := slices.DeleteFunc(slices.Clone(s.roots), func(root *member) bool { return s.promised.cover(root) || formerly.cover(root) })
	for _, name := range slices.Sorted(maps.Keys(s.carriers)) {
		if !s.promised[name] && !formerly[name] && s.isLoose(name) && !s.isUnlisted(name) && !s.isDropped(name) {
			seeds = append(seeds, &member{Unit: s.Files(files.Parent(name), []string{name}), side: s, key: name, cluster: files.Parent(name)})
		}
	}
	s.expand(seeds)
}

func (s *side) mayCarry(name string) bool {
	data, _ := s.Tree.Read(name)
	if document.IsWide(data) {
		data = document.Split(name, data).Text
	}
	return bytes.Contains(data, []byte(flux.Group+"/v1")) ||
		bytes.Contains(data, []byte(argocd.Group+"/v1")) && bytes.Contains(data, []byte("Application"))
}

func (s *side) definitionsIn(objects []*manifest.Object, parent *member) (definitions []*unit.Definition) {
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

// expand renders the members that hold definitions, and adopts those.
func (s *side) expand(members []*member) {
	if len(s.carriers) == 0 {
		return
	}
	members = slices.DeleteFunc(slices.Clone(members), func(m *member) bool {
		return m.Unit == nil || !slices.ContainsFunc(m.Inputs, func(name string) bool { return s.carriers[name] })
	})
	parallel.Each(members, func(m *member) {
		m.carries = true
		m.objects = s.comparison.render(m).Objects
	})
	for _, m := range members {
		s.broken[m.key] = s.comparison.render(m).Failed
		s.adopt(s.definitionsIn(m.objects, m), m)
	}
}

func (s *side) adopt(definitions []*unit.Definition, parent *member) {
	var members []*member
	for _, definition := range definitions {
		if key := parent.cluster + "\x00" + identityKey(definition); !s.seen[key] {
			s.seen[key] = true
			members = append(members, &member{Unit: definition.On(s.Site), side: s, key: key, definition: definition, cluster: parent.cluster, parent: parent})
		}
	}
	s.defined = append(s.defined, members...)
	s.expand(members)
}

func identityKey(definition *unit.Definition) string {
	return definition.Object.Kind + " " + definition.Object.Namespace + "/" + definition.Object.Name
}

// borrow takes over the definitions that only the other side has because they cannot be read on
// this one, so that their targets count as neither new nor deleted.
func (s *side) borrow(other *side) {
	for _, m := range other.defined {
		if !s.seen[m.key] && (s.broken[m.parent.key] || s.isUnreadable(other.fileOf(m.definition.Object))) {
			s.adopt([]*unit.Definition{m.definition}, m.parent)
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
