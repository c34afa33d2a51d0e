package discover

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/kdiff/kdiff/internal/chartfile"
	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/flux"
	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/kustomize"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

// usersOfChanges returns the unchanged targets with a HelmRelease that may refer to something that has changed:
// a source, an object with values, a chart's folder or a values file. They are found by its name.
func (c *comparison) usersOfChanges(rendered []Target) []Target {
	s, releaseFiles := c.after, fileSet{}
	for _, name := range s.mentioning(kube.FluxHelmRelease.Kind) {
		releaseFiles[name] = !kustomize.IsKustomization(name)
	}
	if len(releaseFiles) == 0 || c.AsWritten {
		return nil
	}
	names := c.changedNames(rendered)
	mentions := fileSet{}
	for _, name := range names {
		for _, file := range s.mentioning(name) {
			mentions[file] = true
		}
	}
	isRendered := map[string]bool{}
	for _, target := range rendered {
		isRendered[target.Name] = true
		for i := 0; target.pair.either() == nil && i < len(target.New.Objects); i++ {
			if object := target.New.Objects[i]; kube.KindOf(object) == kube.FluxHelmRelease {
				delete(mentions, s.fileOf(object))
			}
		}
	}
	users := lists.Filter(c.pairs, func(p *pair) bool {
		m := p.new
		return m != nil && p.old != nil && !isRendered[p.name] && m.Label == "" && releaseFiles.holdsAny(m.Inputs) &&
			(mentions.holdsAny(m.Inputs) || m.definition != nil && slices.ContainsFunc(names, func(name string) bool {
				return bytes.Contains(m.definition.Object.Text, []byte(name)) && bytes.Contains(m.definition.Object.Text, []byte("valuesFrom"))
			}))
	})
	for _, name := range slices.Sorted(maps.Keys(mentions)) {
		if releaseFiles[name] && s.isStandalone(name) && !s.isUnlisted(name) && !s.isDropped(name) && len(s.readersOf(name)) == 0 {
			users = append(users, &pair{name: s.Tree.Display(name), old: c.before.plainFile(name), new: s.plainFile(name)})
		}
	}
	return parallel.Map(users, func(p *pair) (holder Target) {
		holder.New = c.renderAlone(p.new)
		if holder.Old = holder.New; c.keyOf(p.old).settings != c.keyOf(p.new).settings || slices.ContainsFunc(p.inputs(), c.Changed) {
			holder.Old = c.renderAlone(p.old)
		}
		c.describe(p, &holder)
		return holder
	})
}

// changedNames returns the names by which a HelmRelease would refer to what has changed.
func (c *comparison) changedNames(rendered []Target) (names []string) {
	for _, target := range rendered {
		before, after := lists.Filter(target.Old.Objects, flux.IsInput), lists.Filter(target.New.Objects, flux.IsInput)
		// Another release may depend on one that goes.
		remaining := kube.NewInventory(lists.Filter(target.New.Objects, flux.IsRelease), kube.IDOf)
		for _, release := range lists.Filter(target.Old.Objects, flux.IsRelease) {
			if remaining.Find(kube.IDOf(release)) == nil {
				names = append(names, release.Name)
			}
		}
		for _, sides := range [][2][]*manifest.Object{{before, after}, {after, before}} {
			others := kube.NewInventory(sides[1], kube.IDOf)
			for _, object := range sides[0] {
				if other := others.Find(kube.IDOf(object)); object.Name != "" && (other == nil || !render.SameText(object, other)) && c.after.mayBeUsed(object) {
					names = append(names, object.Name)
				}
			}
		}
	}
	names = lists.Distinct(append(names, c.changedChartFiles()...))
	for _, name := range names {
		names = append(names, lists.Map(c.after.Written("HelmChart", name), func(chart *manifest.Object) string { return chart.Name })...)
	}
	return lists.Distinct(names)
}

// mayBeUsed is false for the ConfigMaps and Secrets of a repository where no release takes values from one.
func (s *side) mayBeUsed(object *manifest.Object) bool {
	return kube.KindOf(object).Group != "" || len(s.mentioning("valuesFrom")) > 0
}

// changedChartFiles returns the last part of the path of each changed chart and values file.
func (c *comparison) changedChartFiles() (names []string) {
	isChanged := func(name string) bool { return c.InScope(name) && c.Changed(name) }
	for _, s := range c.sides() {
		for _, dir := range slices.Sorted(maps.Keys(s.charts)) {
			if slices.ContainsFunc(helm.Inputs(s.Tree, dir), isChanged) {
				names = append(names, cmp.Or(phrase.When(dir != ".", path.Base(dir)), "chart: "))
			}
		}
		hasValuesFiles := len(s.mentioning("valuesFiles")) > 0
		for _, name := range s.Tree.List(".") {
			if (chartfile.IsArchive(name) || hasValuesFiles && files.IsYAML(name) && s.isStandalone(name)) && isChanged(name) {
				names = append(names, path.Base(name))
			}
		}
	}
	return names
}
