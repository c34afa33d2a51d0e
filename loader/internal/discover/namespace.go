package discover

import (
	"maps"
	"slices"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// madeNamespace returns the Namespace that a unit's controller makes, or nil.
func (m *candidate) madeNamespace() *unit.Namespace {
	if m == nil || m.definition == nil {
		return nil
	}
	return m.definition.Namespace
}

// relabelsNamespace reports whether a definition gives other metadata to the Namespace that its controller makes.
func (p *pair) relabelsNamespace() bool {
	was, now := p.old.madeNamespace(), p.new.madeNamespace()
	if now != nil && (was == nil || was.Name != now.Name) {
		return len(now.Metadata) > 0
	}
	return now != nil && !maps.EqualFunc(was.Metadata, now.Metadata, tree.Equal)
}

// addNamespace shows the Namespace that a controller makes or labels. One that the old side names anywhere is taken to exist.
func (c *comparison) addNamespace(t *Target) {
	was, now := t.pair.old.madeNamespace(), t.pair.new.madeNamespace()
	if now == nil || t.New.Failed || slices.ContainsFunc(slices.Concat(t.Old.Objects, t.New.Objects), func(o *manifest.Object) bool { return o.Kind == kube.Namespace.Kind && o.Name == now.Name }) {
		return
	}
	exists := c.isWhole || was != nil && was.Name == now.Name || len(c.before.mentioning(now.Name)) > 0
	if exists && !t.pair.relabelsNamespace() || !exists && slices.ContainsFunc(c.after.Written(kube.Namespace.Kind, now.Name), func(o *manifest.Object) bool { return o.Name == now.Name }) {
		return
	}
	if t.New.Objects = append(slices.Clip(t.New.Objects), now.Object()); exists {
		if was == nil || was.Name != now.Name {
			was = &unit.Namespace{Name: now.Name, At: now.At}
		}
		t.Old.Objects = append(slices.Clip(t.Old.Objects), was.Object())
	}
}
