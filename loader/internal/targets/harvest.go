package targets

import (
	"bytes"
	"slices"

	"github.com/kdiff/kdiff/loader/internal/argocd"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/flux"
	"github.com/kdiff/kdiff/loader/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// harvest finds the Flux Kustomizations and Argo CD Applications. What applies one may also patch
// it, so they are taken from rendered output, starting from what no definition applies.
func (s *side) harvest() {
	s.carriers, s.seen = map[string]bool{}, map[string]bool{}
	var carriers []string
	for _, name := range s.manifests {
		if files.IsYAML(name) && s.mayCarry(name) {
			s.carriers[name], carriers = true, append(carriers, name)
		}
	}
	var written, seeds []*member
	for _, name := range carriers {
		for _, definition := range s.writtenIn(name, ".") {
			m := &member{Unit: definition.On(s.Site)}
			written = append(written, m)
			// A bootstrapped cluster applies its own definition.
			if m.Unit != nil && slices.Contains(m.Inputs, name) {
				s.adopt(s.definitionsIn([]*manifest.Object{definition.Object}, &member{cluster: m.Dir}), &member{cluster: m.Dir})
			}
		}
	}
	claimed := claimsOf(written)
	for _, root := range s.roots {
		if !claimed.cover(root) {
			seeds = append(seeds, root)
		}
	}
	for _, name := range carriers {
		if !claimed[name] && s.isLoose(name) && !s.isUnlisted(name) {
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

// writtenIn returns the definitions of a file as they are written.
func (s *side) writtenIn(name, cluster string) []*unit.Definition {
	return s.definitionsIn(render.Found(s.Tree, name).Objects, &member{cluster: cluster})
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
		result := s.comparison.render(m)
		m.objects, m.isBroken = result.Objects, result.Failed
	})
	for _, m := range members {
		s.parents = append(s.parents, m)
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
	broken := map[string]bool{}
	for _, parent := range s.parents {
		broken[parent.key] = parent.isBroken
	}
	for _, m := range other.defined {
		if !s.seen[m.key] && (broken[m.parent.key] || s.isUnreadable(other.fileOf(m.definition.Object))) {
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

// findSource looks for a ConfigMap or Secret among what the definition's ancestors apply, and
// else for the written one that is nearest to its cluster.
func (s *side) findSource(parent *member, kind, namespace, name string) (*manifest.Object, bool) {
	isMeant := func(object *manifest.Object) bool {
		return object.Kind == kind && object.Name == name && (object.Namespace == namespace || object.Namespace == "" || namespace == "")
	}
	for ancestor := parent; ancestor != nil; ancestor = ancestor.parent {
		if i := slices.IndexFunc(ancestor.objects, isMeant); i >= 0 {
			return ancestor.objects[i], true
		}
	}
	var nearest []*manifest.Object
	count, depth := 0, -1
	for _, object := range s.written(kind, name) {
		if !isMeant(object) {
			continue
		}
		count++
		switch shared := len(files.CommonFolder(parent.cluster, s.fileOf(object))); {
		case shared > depth:
			nearest, depth = []*manifest.Object{object}, shared
		case shared == depth:
			nearest = append(nearest, object)
		}
	}
	if len(nearest) != 1 {
		return nil, false
	}
	return nearest[0], count == 1
}

// written returns the objects of a kind and name in any file.
func (s *side) written(kind, name string) []*manifest.Object {
	return s.sources.Get([2]string{kind, name}, func() (objects []*manifest.Object) {
		for _, file := range s.manifests {
			if !files.IsYAML(file) {
				continue
			}
			if data, _ := s.Tree.Read(file); bytes.Contains(data, []byte(name)) {
				objects = append(objects, render.Found(s.Tree, file).Objects...)
			}
		}
		return slices.DeleteFunc(objects, func(object *manifest.Object) bool { return object.Kind != kind || object.Name != name })
	})
}
