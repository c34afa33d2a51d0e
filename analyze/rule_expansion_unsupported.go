package analyze

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

var expansionUnsupported = &rule{
	Rule: Rule{
		ID: "expansion-unsupported", Severity: Warning,
		Summary: "A claim grows, and its StorageClass does not allow expansion",
		Description: "The cluster refuses to resize a claim unless its class has allowVolumeExpansion: true. Where the class " +
			"is not in the manifests, there is no finding, and the update carries an assumption.",
		Remedy: "Allow expansion on the class, if its driver supports that, or move the data to a larger claim.",
	},
	checkEdit: checkExpansion,
}

func checkExpansion(e *edit) []finding {
	was, now, order := compareStorage(e.Before, e.After)
	if e.id.GroupKind != graph.Claim || e.impact != Update || order >= 0 {
		return nil
	}
	class := e.scene.classOf(e.After)
	_, stored := e.scene.stored(class)
	if stored == nil {
		e.assume("Its StorageClass is not in the manifests, and is taken to allow expansion.")
	}
	if !e.scene.forbidsExpansion(e.After) {
		return nil
	}
	f := e.about(e.changesAt(storagePath)...)
	f.also(place{object: class, path: tree.Path("allowVolumeExpansion")}, "the class is defined here")
	return one(f.saying(fmt.Sprintf("%s grows from %s to %s, but %s does not allow expansion", named(e.id), was, now, named(class.id)),
		"set allowVolumeExpansion: true on the class, if its driver can resize, or copy the data to a new, larger claim"))
}

func (s *scene) forbidsExpansion(claim manifest.Fields) bool {
	_, class := s.stored(s.classOf(claim))
	return class != nil && !tree.Bool(class, "allowVolumeExpansion")
}

// classOf returns the StorageClass that a claim names or, if it names none, the default one.
func (s *scene) classOf(claim manifest.Fields) object {
	if name, given := tree.Get(claim, "spec", "storageClassName").(string); given {
		return s.byID()[graph.ID{GroupKind: graph.StorageClass, Name: name}]
	}
	for _, class := range s.ofKind(graph.StorageClass) {
		if before, _ := s.stored(class); tree.String(before, "metadata", "annotations", "storageclass.kubernetes.io/is-default-class") == "true" {
			return class
		}
	}
	return object{}
}
