package kustomize

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

// entry is a step that kustomize lets match nothing. A patch without a target and a replicas entry fail the build instead.
type entry struct {
	render.Entry
	// field and written find it in its kustomization.
	field, written string
	matches        func(origin) bool
	// takeOut removes it from a copy of its layer's spec.
	takeOut func(*types.Kustomization)
}

// entries lists those of the user's own kustomizations. One that may act on a part which was left out counts as matching.
func (p *plan) entries(root *layer, built []*manifest.Object) (all []render.Entry) {
	isUnknown, byLayer := actingOn(root, (*layer).omitsObjects), map[*layer][]entry{}
	root.each(func(l *layer) {
		if files.MountOf(l.dir) == "" {
			byLayer[l] = slices.Concat(p.patchEntries(l), p.imageEntries(l), p.replacementEntries(l))
		}
	})
	p.accumulate(root, nil, func(l *layer, met []origin) {
		for i, e := range byLayer[l] {
			byLayer[l][i].MayMatch = e.MayMatch || slices.Contains(isUnknown, l) || slices.ContainsFunc(met, e.matches)
		}
	})
	root.each(func(l *layer) {
		for _, e := range byLayer[l] {
			source, at := l.sourceOf(e)
			if e.IsShared = l != root || source.isOverride; !source.isOverride {
				e.Files = append(e.Files, l.file)
			}
			e.Locate = func() manifest.Location { return source.locate(at) }
			e.HasEffect = func() bool {
				spec := l.spec
				e.takeOut(&spec)
				without, err := p.run(root, p.trial(map[*layer]types.Kustomization{l: spec}))
				return err != nil || !slices.EqualFunc(without, built, render.SameText)
			}
			all = append(all, e.Entry)
		}
	})
	return all
}

// sourceOf finds the item that an entry was written as, in the kustomization or in what overrides that.
func (l *layer) sourceOf(e entry) (writtenSpec, manifest.Path) {
	for _, source := range slices.Backward(l.written) {
		for i, item := range tree.List(source.value(), e.field) {
			at := tree.Path(e.field).Item(i)
			if targets := tree.Get(item, "targets"); targets != nil {
				item, at = targets, at.Field("targets")
			}
			if inner, found := document.Search(item, func(text string) bool { return text == e.written }); found && e.field == "replacements" {
				return source, slices.Concat(at, inner)
			} else if found {
				return source, at
			}
		}
	}
	return l.written[len(l.written)-1], tree.Path(e.field)
}

func without[T any](items []T, index int) []T {
	return slices.Delete(slices.Clone(items), index, index+1)
}

func (p *plan) patchEntries(l *layer) (entries []entry) {
	add := func(field string, patches func(*types.Kustomization) *[]types.Patch) {
		for i, patch := range *patches(&l.spec) {
			if patch.Target == nil {
				continue
			}
			e := entry{field: field, written: cmp.Or(patch.Path, patch.Patch), matches: func(o origin) bool { return o.isSelectedBy(patch.Target) }}
			e.Title, e.IsBroad = "the patch for "+describeSelector(patch.Target), patch.Target.Name == ""
			e.Content = render.Digest(document.Encode(patch.Target), p.patchFile(l, patch).Text)
			if patch.Path != "" {
				e.Files = []string{p.Tree.Join(l.dir, patch.Path)}
			}
			e.takeOut = func(spec *types.Kustomization) { *patches(spec) = without(*patches(spec), i) }
			entries = append(entries, e)
		}
	}
	add("patches", func(spec *types.Kustomization) *[]types.Patch { return &spec.Patches })
	add("patchesJson6902", func(spec *types.Kustomization) *[]types.Patch { return &spec.PatchesJson6902 })
	return entries
}

func (p *plan) imageEntries(l *layer) (entries []entry) {
	for i, image := range l.spec.Images {
		e := entry{field: "images", written: image.Name, matches: func(o origin) bool { return o.runs(image.Name, l) }}
		e.Title, e.Content = "the entry of images for "+image.Name, render.Digest(document.Encode(image))
		e.takeOut = func(spec *types.Kustomization) { spec.Images = without(spec.Images, i) }
		entries = append(entries, e)
	}
	return entries
}

// replacementEntries has one entry for each target of a replacement.
func (p *plan) replacementEntries(l *layer) (entries []entry) {
	all := p.replacementsOf(l)
	for i, replacement := range all {
		for j, target := range replacement.Targets {
			if target == nil || target.Select == nil {
				continue
			}
			e := entry{field: "replacements", written: cmp.Or(target.Select.Name, target.Select.Kind), matches: func(o origin) bool { return o.isSelectedBy(target.Select) }}
			e.Title, e.IsBroad = "the replacement for "+describeSelector(target.Select), target.Select.Name == ""
			e.Content = render.Digest(document.Encode(replacement.Source), document.Encode(target))
			for _, field := range lists.Filter(l.spec.Replacements, func(field types.ReplacementField) bool { return field.Path != "" }) {
				e.Files = append(e.Files, p.Tree.Join(l.dir, field.Path))
			}
			e.takeOut = func(spec *types.Kustomization) {
				spec.Replacements = lists.Map(all, func(r types.Replacement) types.ReplacementField { return types.ReplacementField{Replacement: r} })
				if spec.Replacements[i].Targets = without(replacement.Targets, j); len(replacement.Targets) == 1 {
					spec.Replacements = without(spec.Replacements, i)
				}
			}
			entries = append(entries, e)
		}
	}
	return entries
}

func describeSelector(s *types.Selector) string {
	version := strings.Trim(s.Group+"/"+s.Version, "/")
	words := []string{version, s.Kind, s.Name, phrase.When(s.Namespace != "", "in "+s.Namespace)}
	for _, selector := range []string{s.LabelSelector, s.AnnotationSelector} {
		words = append(words, phrase.When(selector != "", "with "+selector))
	}
	return cmp.Or(strings.Join(strings.Fields(strings.Join(words, " ")), " "), "every object")
}

func (o origin) isSelectedBy(s *types.Selector) bool {
	namespaces := lists.Map(o.namespaces, func(namespace string) string { return cmp.Or(namespace, "default") })
	if !selects(s, o) || !matchesAny(s.Namespace, namespaces...) {
		return false
	}
	if o.object == nil {
		return true
	}
	has := func(selector, section string) bool {
		parsed, err := labels.Parse(selector)
		return selector == "" || err != nil || parsed.Matches(labels.Set(tree.Strings(kube.Peek(o.object), "metadata", section)))
	}
	gvk := kube.VersionOf(o.object)
	return matchesAny(s.Group, gvk.Group) && matchesAny(s.Version, gvk.Version) && has(s.LabelSelector, "labels") && has(s.AnnotationSelector, "annotations")
}

var imageField = document.Pattern(`\bimage"?:\s*["']?([^\s"',}@]+)`)

// runs reports whether an object has an image of a name by the time that it reaches a layer.
func (o origin) runs(name string, in *layer) bool {
	if o.object == nil || o.kind == kube.CRD.Kind || !bytes.Contains(o.object.Text, []byte("image")) {
		return false
	}
	return slices.ContainsFunc(imageField().FindAllSubmatch(o.object.Text, -1), func(match [][]byte) bool {
		image := string(match[1])
		if colon := strings.LastIndexByte(image, ':'); colon > strings.LastIndexByte(image, '/') {
			image = image[:colon]
		}
		for _, l := range o.layers {
			for _, override := range l.spec.Images {
				if l == in && image == name {
					return true
				}
				if override.Name == image {
					image = cmp.Or(override.NewName, image)
				}
			}
		}
		return false
	})
}
