package discover

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// pair is a target before it is rendered. At most one side is nil, and neither has a nil Unit.
type pair struct {
	name     string
	old, new *candidate
}

func (p *pair) either() *candidate { return cmp.Or(p.new, p.old) }

func (p *pair) candidates() []*candidate {
	return slices.DeleteFunc([]*candidate{p.old, p.new}, func(m *candidate) bool { return m == nil })
}

// pairUnits matches the units of the two sides.
func (c *comparison) pairUnits() []*pair {
	oldApplied, newApplied := inputsOf(c.before.defined), inputsOf(c.after.defined)
	// A folder that no definition applies any more is not applied by hand instead.
	olds := slices.Concat(c.before.defined, slices.DeleteFunc(slices.Clone(c.before.roots), oldApplied.holdsRoot))
	news := slices.Concat(c.after.defined, slices.DeleteFunc(slices.Clone(c.after.roots), func(m *candidate) bool {
		return newApplied.holdsRoot(m) || oldApplied.holdsRoot(m)
	}))
	var pairs []*pair
	for _, keyOf := range []func(*candidate) string{
		func(m *candidate) string { return m.key },
		func(m *candidate) string { return m.dir() + "\x00" + m.identity() },
		(*candidate).dir,
	} {
		waiting := map[string][]*candidate{}
		for _, m := range olds {
			waiting[keyOf(m)] = append(waiting[keyOf(m)], m)
		}
		taken := map[*candidate]bool{}
		news = slices.DeleteFunc(news, func(m *candidate) bool {
			queue := waiting[keyOf(m)]
			i := slices.IndexFunc(queue, func(old *candidate) bool { return !taken[old] && mayShareCluster(old, m) })
			if i < 0 {
				return false
			}
			pairs, taken[queue[i]] = append(pairs, &pair{old: queue[i], new: m}), true
			return true
		})
		olds = slices.DeleteFunc(olds, func(m *candidate) bool { return taken[m] })
	}
	for _, m := range olds {
		pairs = append(pairs, &pair{old: m, new: c.after.successor(m, newApplied)})
	}
	for _, m := range news {
		pairs = append(pairs, &pair{old: c.before.predecessor(m, oldApplied), new: m})
	}
	return withoutDuplicates(slices.DeleteFunc(pairs, func(p *pair) bool { return !p.resolveMissingFolder() }))
}

func (m *candidate) dir() string {
	if m.Unit == nil {
		return "\x00" + m.key
	}
	return m.Dir
}

func (m *candidate) identity() string {
	if m.definition == nil {
		return ""
	}
	return identityKey(m.definition)
}

// on returns the unit that a candidate's definition makes of a side, or nil.
func (m *candidate) on(s *side) *candidate {
	if u := m.definition.On(s.Builder); u != nil {
		return &candidate{Unit: u, side: s, key: m.key, definition: m.definition, root: m.root, cluster: m.cluster}
	}
	return nil
}

// successor returns what has become of an old unit that has no partner: a base that an overlay
// takes in has not vanished, and nor has what a removed definition leaves in the cluster.
func (s *side) successor(old *candidate, applied fileSet) *candidate {
	switch {
	case old.Unit == nil:
		return nil
	case old.definition == nil:
		return s.asRoot(old.Dir)
	case old.definition.Cascades || s.seen[old.key] || len(old.Inputs) > 0 && applied[old.Inputs[0]]:
		return nil
	}
	return old.on(s)
}

// predecessor returns what a new unit without a partner was before: a base that has lost its
// overlays, or a folder that was applied by other means.
func (s *side) predecessor(m *candidate, applied fileSet) *candidate {
	switch {
	case m.Unit == nil:
		return nil
	case m.definition == nil:
		return s.asRoot(m.Dir)
	case s.included[m.Dir] || s.Kustomization(m.Dir) != nil:
		return nil
	}
	if old := m.on(s); old != nil && !slices.ContainsFunc(old.Inputs, func(name string) bool { return applied[name] }) {
		return old
	}
	return nil
}

func (s *side) asRoot(dir string) *candidate {
	if k := s.Kustomization(dir); k != nil && k.IsComponent() {
		return nil
	}
	return s.withoutDefinition(dir)
}

// resolveMissingFolder deals with a definition whose folder is on one side only, and reports whether there is a target.
func (p *pair) resolveMissingFolder() bool {
	isHere := func(m *candidate) bool { return m != nil && m.Unit != nil }
	switch {
	case !isHere(p.old) && !isHere(p.new):
		return false
	case !isHere(p.old):
		p.old = nil
	case p.new != nil && p.new.Unit == nil:
		lost := *p.new
		lost.Unit = unit.Fixed(p.old.Dir, lostFolder(p.old.definition, p.new.definition))
		lost.Delivery = p.old.Delivery
		p.new = &lost
	case p.new != nil && p.old.definition == nil && p.new.definition != nil:
		// How the root was applied before is not known, and the definition is the best guess.
		p.old = cmp.Or(p.new.on(p.old.side), p.old)
	}
	return true
}

func lostFolder(before, after *unit.Definition) render.Result {
	object := after.Object
	at := manifest.Path{}.Field("spec", "path")
	if object.Kind == "Application" {
		at = manifest.Path{}.Field("spec", "source", "path")
	}
	owner := "the " + object.Kind + " " + object.Name
	fields := kube.Peek(object)
	if written, _ := tree.Lookup(fields, at).(string); before.Source == after.Source && !strings.Contains(written, "{") {
		return render.Failure(render.FaultAt(object.Source.Locate(at), "the path of "+owner+" leads to no folder"))
	}
	return render.Result{Omissions: []render.Omission{{
		Subject: "another source for " + owner, Reason: "its path is not in this repository", HoldsObjects: true, Location: object.Source.Locate(at),
		Fix: "render both sides yourself, and compare them with kdiff OLD NEW",
	}}}
}

// withoutDuplicates keeps one of the pairs that apply the same objects to the same cluster in just the same way.
func withoutDuplicates(pairs []*pair) []*pair {
	type look struct {
		dir, settings, identity, cluster string
		delivery                         manifest.Delivery
	}
	seen := map[[2]look]bool{}
	return slices.DeleteFunc(pairs, func(p *pair) bool {
		if p.either().definition == nil {
			return false
		}
		var looks [2]look
		for i, m := range []*candidate{p.old, p.new} {
			if m != nil {
				looks[i] = look{m.Dir, m.Settings, m.identity(), m.cluster.name, m.Delivery}
			}
		}
		isDuplicate := seen[looks]
		seen[looks] = true
		return isDuplicate
	})
}
