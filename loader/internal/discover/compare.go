// Package discover finds what is applied as a unit in two trees, pairs the units, and renders those that differ.
package discover

import (
	"context"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/argocd"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/flux"
	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/kustomize"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Settings say how to compare two trees. Paths are relative to the trees, and no function but Apart is nil.
type Settings struct {
	// Changed reports whether a file may differ between the trees.
	Changed func(name string) bool
	// Selected reports whether a unit's folder, or a plain manifest, is wanted at all.
	Selected func(name string) bool
	// InScope reports whether a changed file, or a unit's folder, is wanted in this run.
	InScope func(name string) bool
	// Apart reports whether the plain manifests under a folder are a target of their own.
	Apart        func(dir string) bool
	Unrestricted func(dir string) bool
	Progress     func(done, total int)
	SourceRoots  []string
	Helm         *helm.Renderer
	// HelmValues are for charts that nothing else installs. They give the values for a chart of one of the trees.
	HelmValues func(tree *files.Tree, chart string) []helm.Values
	// ClusterOf says what the user has told of a target's cluster.
	ClusterOf func(name, folder string) (kubeVersion string, crds []*manifest.Object)
	// ArgoClusters are registered with Argo CD, beside those in the manifests.
	ArgoClusters []unit.Cluster
	// Flux is what the user has told of its controllers.
	Flux flux.Controllers
	// AsWritten leaves out HelmReleases, and whatever else has no folder in the trees.
	AsWritten bool
	// AllPlain loads the plain manifests even if none of them has changed.
	AllPlain bool
}

// Target is both sides of a target, rendered.
type Target struct {
	Name, Folder, Cluster string
	Holder, Doubt         string
	Definition            *manifest.Object
	Inputs, Followed      []*manifest.Object
	Old, New              render.Result
	Delivery              manifest.Delivery
	Ignores               func(*manifest.Object) []manifest.Path
	Dependents            []string
	// Gaps are found beside the target's objects.
	Gaps []manifest.Gap
	// OutOfScope are objects of plain manifests that are out of scope.
	OutOfScope []*manifest.Object

	// pair is what the two sides were rendered from.
	pair pair
}

// Reads reports whether either side takes in a file at or below a path.
func (t Target) Reads(dir string) bool {
	return slices.ContainsFunc(t.pair.inputs(), func(name string) bool { return files.Within(name, dir) || strings.HasPrefix(name, dir+"@") })
}

type comparison struct {
	Settings
	ctx           context.Context
	before, after *side
	// pairs are all that the trees define, wanted or not, except for what is found by following.
	pairs []*pair
	// isWhole says that each side is one target.
	isWhole bool
	// names are those of all targets.
	names map[string]bool
	// results lets the sides share the render of a unit that is the same on both.
	results parallel.Memo[resultKey, render.Result]
	apis    parallel.Memo[apiKey, []string]
	sets    argocd.Cache
}

func newComparison(ctx context.Context, before, after *files.Tree, settings Settings) *comparison {
	c := &comparison{Settings: settings, ctx: ctx, names: map[string]bool{}}
	cache, sources := &kustomize.Cache{}, &unit.Sources{}
	newSide := func(tree *files.Tree) *side {
		return &side{comparison: c, Builder: &unit.Builder{
			Index:       &kustomize.Index{Tree: tree, Helm: settings.Helm, Cache: cache},
			SourceRoots: settings.SourceRoots, Unrestricted: settings.Unrestricted, Sources: sources,
		}}
	}
	c.before, c.after = newSide(before), newSide(after)
	c.before.Other, c.after.Other = c.after.Builder, c.before.Builder
	return c
}

// Compare returns the targets that a change touches, and the rest.
func Compare(ctx context.Context, before, after *files.Tree, settings Settings) ([]Target, *Rest) {
	c := newComparison(ctx, before, after, settings)
	parallel.Each(c.sides(), (*side).classifyFiles)
	c.findDefinitions()
	c.assignClusters()
	c.checkDependencies()
	c.pairs = c.pairUnits()
	plain := c.plainTargets(c.pairs)
	c.name(c.pairs, plain)

	// A chart is judged with its defaults only where no release says how it is installed.
	wanted := lists.Filter(c.pairs, c.isWanted)
	targets := append(c.renderPairs(lists.Filter(wanted, func(p *pair) bool { return !p.either().isLoneChart })), plain...)
	f := c.newFollower(wanted)
	targets = append(targets, f.follow(append(slices.Clip(targets), c.usersOfChanges(targets)...))...)
	charts := c.renderPairs(lists.Filter(wanted, func(p *pair) bool { return p.either().isLoneChart && !f.installs(p.either()) }))
	targets = c.withFollowed(slices.Concat(targets, charts, f.follow(charts)))
	c.observeUnmatched(targets)
	return targets, c.restOf(targets)
}

func (c *comparison) sides() []*side { return []*side{c.before, c.after} }

// isWanted reports whether the change touches a pair in a way that the user asked about.
func (c *comparison) isWanted(p *pair) bool {
	dir := p.either().folder()
	if !c.Selected(dir) || c.AsWritten && p.either().Dir == "" {
		return false
	}
	if slices.ContainsFunc(p.inputs(), func(name string) bool { return c.Changed(name) && (c.InScope(dir) || c.InScope(name)) }) {
		return true
	}
	return !p.isSetAlike() && (c.InScope(dir) || slices.ContainsFunc(p.candidates(), func(m *candidate) bool {
		return slices.ContainsFunc(m.madeFrom(), func(object *manifest.Object) bool { return c.InScope(m.side.fileOf(object)) })
	}))
}
