package discover

import (
	"cmp"
	"context"
	"slices"

	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/kustomize"
	"github.com/kdiff/kdiff/loader/internal/unit"
)

// Whole is one side of a change that is a single target: a kustomization or a chart in a folder, or else some objects.
type Whole struct {
	// Tree is nil where the objects are given.
	Tree *files.Tree
	// Given has the objects as its new side.
	Given Target
}

// IsRoot reports whether a tree is itself a kustomization or a chart.
func IsRoot(tree *files.Tree) bool {
	return (&kustomize.Index{Tree: tree, Cache: &kustomize.Cache{}}).Kustomization(".") != nil || helm.IsChart(tree, ".")
}

// CompareWholes returns the target that two sides make, with those that follow from it, and the rest. The old side may be nil.
func CompareWholes(ctx context.Context, name string, before *Whole, after Whole, settings Settings) ([]Target, *Rest) {
	c := newComparison(ctx, cmp.Or(cmp.Or(before, &Whole{}).Tree, files.Empty()), cmp.Or(after.Tree, files.Empty()), settings)
	c.isWhole = true
	var olds []*candidate
	if before != nil {
		olds = before.candidates(c.before)
	}
	for i, m := range after.candidates(c.after) {
		p := &pair{name: name + phrase.When(m.Label != "", " ("+m.Label+")"), new: m}
		if j := slices.IndexFunc(olds, func(old *candidate) bool { return old.Label == m.Label }); j >= 0 {
			p.old = olds[j]
		}
		// Test values say nothing about objects that come from elsewhere.
		if i == 0 || before == nil || olds[0].isLoneChart {
			c.pairs, c.names[p.name] = append(c.pairs, p), true
		}
	}
	targets := c.renderPairs(c.pairs)
	if after.Tree == nil {
		whole := &targets[0]
		whole.Folder, whole.Gaps, whole.Cluster, whole.Definition = name, after.Given.Gaps, after.Given.Cluster, after.Given.Definition
	}
	targets = c.withFollowed(slices.Concat(targets, c.newFollower(nil).follow(targets)))
	c.observeUnmatched(targets)
	return targets, c.restOf(targets)
}

func (w Whole) candidates(s *side) []*candidate {
	switch {
	case w.Tree == nil:
		u := unit.Fixed(".", w.Given.New)
		u.Delivery, u.Settings = w.Given.Delivery, phrase.When(s == s.comparison.before, "old")
		return []*candidate{{Unit: u, side: s, root: "."}}
	case s.Kustomization(".") == nil:
		return s.loneCharts(".")
	}
	return []*candidate{s.withoutDefinition(".")}
}
