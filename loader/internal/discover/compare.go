// Package discover finds what is applied as a unit in two trees, pairs the units, and renders those that differ.
package discover

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/kustomize"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Settings say how to compare two trees. Paths are relative to the trees, and no function is nil.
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
	Helm         *helm.Program
	// HelmValues are for charts that nothing else installs. They give the values for one of the trees.
	HelmValues func(*files.Tree) []helm.Values
	// AllPlain loads the plain manifests even if none of them has changed.
	AllPlain bool
}

// Target is both sides of a target, rendered.
type Target struct {
	Name, Folder, Cluster string
	Definition            *manifest.Object
	Old, New              render.Result
	Delivery              manifest.Delivery
	// Gaps are found beside the target's objects.
	Gaps []manifest.Gap
	// OutOfScope are objects of plain manifests that are out of scope.
	OutOfScope []*manifest.Object
}

type comparison struct {
	Settings
	ctx           context.Context
	before, after *side
	// names are those of all targets.
	names map[string]bool
	// results lets the sides share the render of a unit that is the same on both.
	results parallel.Memo[resultKey, render.Result]
}

type resultKey struct {
	side                              *side
	dir, settings, inputs, definition string
}

func newComparison(ctx context.Context, before, after *files.Tree, settings Settings) *comparison {
	c := &comparison{Settings: settings, ctx: ctx}
	cache := &kustomize.Cache{}
	newSide := func(tree *files.Tree) *side {
		index := &kustomize.Index{Tree: tree, Helm: settings.Helm, Cache: cache}
		return &side{comparison: c, Builder: &unit.Builder{Index: index, SourceRoots: settings.SourceRoots, Unrestricted: settings.Unrestricted}}
	}
	c.before, c.after = newSide(before), newSide(after)
	return c
}

// Compare returns the targets that a change touches.
func Compare(ctx context.Context, before, after *files.Tree, settings Settings) []Target {
	c := newComparison(ctx, before, after, settings)
	sides := []*side{c.before, c.after}
	parallel.Each(sides, (*side).classifyFiles)
	parallel.Each(sides, (*side).findDefinitions)
	c.before.keepUnreadable(c.after)
	c.after.keepUnreadable(c.before)
	c.assignClusters()
	pairs := c.pairUnits()
	plain := c.plainTargets(pairs)
	c.name(pairs, plain)
	return append(c.renderPairs(slices.DeleteFunc(pairs, func(p *pair) bool { return !c.isWanted(p) })), plain...)
}

// IsRoot reports whether a tree is itself a kustomization or a chart.
func IsRoot(tree *files.Tree) bool {
	return (&kustomize.Index{Tree: tree, Cache: &kustomize.Cache{}}).Kustomization(".") != nil || helm.IsChart(tree, ".")
}

// Root renders a tree that is itself a kustomization or a chart.
func Root(ctx context.Context, tree *files.Tree, settings Settings) Target {
	root := newComparison(ctx, tree, tree, settings).after.withoutDefinition(".")
	return Target{Name: tree.Display("."), New: root.Render(ctx), Delivery: root.Delivery}
}

// isWanted reports whether the change touches a pair in a way that the user asked about.
func (c *comparison) isWanted(p *pair) bool {
	dir := p.either().Dir
	if !c.Selected(dir) {
		return false
	}
	var inputs []string
	for _, m := range p.candidates() {
		inputs = append(inputs, m.Inputs...)
	}
	if slices.ContainsFunc(inputs, func(name string) bool { return c.Changed(name) && (c.InScope(dir) || c.InScope(name)) }) {
		return true
	}
	if p.old != nil && p.new != nil && p.old.Settings == p.new.Settings && slices.Equal(p.old.Inputs, p.new.Inputs) {
		return false
	}
	return c.InScope(dir) || slices.ContainsFunc(p.candidates(), func(m *candidate) bool {
		return m.definition != nil && c.InScope(m.side.fileOf(m.definition.Object))
	})
}

func (c *comparison) render(m *candidate) render.Result {
	if m == nil {
		return render.Result{}
	}
	key := resultKey{dir: m.Dir, settings: m.Settings, inputs: inputsKey(m.Inputs)}
	if c.before.Tree.Label != c.after.Tree.Label || slices.ContainsFunc(m.Inputs, c.Changed) {
		key.side = m.side
	}
	if m.definition != nil && !m.holdsDefinitions {
		// Its locations lead into its definition. Clusters that apply it alike share the first one's.
		key.side, key.definition = m.side, m.identity()
	}
	return c.results.Get(key, func() render.Result { return m.Render(c.ctx) })
}

func (c *comparison) renderPairs(pairs []*pair) []Target {
	targets := make([]Target, len(pairs))
	var done atomic.Int64
	parallel.Range(2*len(pairs), func(i int) {
		if p := pairs[i/2]; i%2 == 0 {
			targets[i/2].Old = c.render(p.old)
		} else {
			targets[i/2].New = c.render(p.new)
		}
		c.Progress(int(done.Add(1))/2, len(pairs))
	})
	for i, p := range pairs {
		m, target := p.either(), &targets[i]
		target.Name, target.Folder, target.Cluster, target.Delivery = p.name, c.after.Tree.Display(m.Dir), m.cluster.name, m.Delivery
		if m.definition != nil {
			target.Definition = m.definition.Object
		}
		switch {
		case p.new != nil || m.definition == nil:
		case c.after.seen[m.key]:
			target.Delivery.KeepRemoved, target.Delivery.KeepReason = true, "its "+target.Definition.Kind+" turning to another cluster"
		case !m.definition.Cascades:
			target.Delivery.KeepRemoved, target.Delivery.KeepReason = true, "its "+target.Definition.Kind+" being deleted without its objects"
		default:
			target.Delivery.KeepRemoved = false
		}
	}
	var parts []*pair
	for i, p := range pairs {
		if targets[i].New.Failed && (targets[i].Old.Failed || c.before.Tree.IsEmpty()) {
			parts = append(parts, c.partsOf(p)...)
		}
	}
	if targets = joinMoved(pairs, targets); len(parts) > 0 {
		targets = append(targets, c.renderPairs(parts)...)
	}
	return targets
}

// partsOf returns the kustomizations that a broken root only gathers, so that one bad part does not hide the others.
func (c *comparison) partsOf(p *pair) (parts []*pair) {
	k := c.after.Kustomization(p.new.Dir)
	if p.new.definition != nil || k == nil || !k.OnlyGathers() {
		return nil
	}
	for _, dir := range k.Folders {
		part := &pair{name: c.after.Tree.Display(dir), old: c.before.asRoot(dir), new: c.after.asRoot(dir)}
		if part.new != nil && !c.names[part.name] && c.isWanted(part) {
			c.names[part.name], parts = true, append(parts, part)
		}
	}
	return parts
}
