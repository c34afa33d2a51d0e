package kustomize

import (
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/render"
)

// omissions lists the parts that were left out, each with a digest of what would be done to its objects.
func (p *plan) omissions(root *layer, skipped []step) (all []render.Omission) {
	root.each(func(owner *layer) {
		if len(owner.omissions) == 0 {
			return
		}
		var parts [][]byte
		for _, l := range actingOn(root, func(l *layer) bool { return l == owner }) {
			parts = append(parts, p.broadSteps(l)...)
			for _, s := range skipped {
				if s.layer == l {
					parts = append(parts, p.withFiles(l, s.spec)...)
				}
			}
		}
		for _, omission := range owner.omissions {
			if omission.HoldsObjects {
				omission.Overlay = render.Digest(parts...)
			}
			all = append(all, omission)
		}
	})
	return all
}

// broadSteps returns the settings of a layer that may act on any object, in sight or not.
func (p *plan) broadSteps(l *layer) [][]byte {
	spec := l.spec
	spec.TypeMeta, spec.MetaData, spec.GeneratorOptions, spec.SortOptions = types.TypeMeta{}, nil, nil, nil
	spec.Resources, spec.Components, spec.PatchesStrategicMerge, spec.Replicas = nil, nil, nil, nil
	spec.ConfigMapGenerator, spec.SecretGenerator, spec.Generators = nil, nil, nil
	spec.Patches = slices.DeleteFunc(slices.Clone(spec.Patches), func(patch types.Patch) bool { return patch.Target == nil })
	if len(document.Encode(spec)) == len("{}\n") {
		return nil
	}
	return p.withFiles(l, spec)
}

func (p *plan) withFiles(l *layer, spec types.Kustomization) [][]byte {
	parts := [][]byte{document.Encode(spec)}
	paths := pathsIn(&spec)
	for _, config := range spec.Transformers {
		paths = append(paths, p.pathsOfPlugin(l.dir, config)...)
	}
	for _, written := range paths {
		parts = append(parts, p.Tree.ForDigest(p.Tree.Join(l.dir, written)))
	}
	return parts
}
