package discover

import (
	"bytes"
	"slices"

	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

// findSource looks for a ConfigMap or Secret among what the definition's ancestors apply, and
// else for the written one that is nearest to its cluster.
func (s *side) findSource(parent *candidate, kind, namespace, name string) (*manifest.Object, bool) {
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
		switch shared := len(files.CommonFolder(parent.root, s.fileOf(object))); {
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
			if data := s.Tree.Peek(file); bytes.Contains(data, []byte(name)) {
				objects = append(objects, render.Found(s.Tree, file).Objects...)
			}
		}
		return slices.DeleteFunc(objects, func(object *manifest.Object) bool { return object.Kind != kind || object.Name != name })
	})
}
