package discover

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// pair is a target before it is rendered. At most one side is nil, and neither has a nil Unit.
type pair struct {
	name     string
	old, new *member
}

func (p *pair) either() *member { return cmp.Or(p.new, p.old) }

func (p *pair) members() []*member {
	return slices.DeleteFunc([]*member{p.old, p.new}, func(m *member) bool { return m == nil })
}

// pairUnits matches the units of the two sides.
func (c *comparison) pairUnits() []*pair {
	oldClaims, newClaims := claimsOf(c.before.defined), claimsOf(c.after.defined)
	// A folder that no definition applies any more is not applied by hand instead.
	olds := slices.Concat(c.before.defined, slices.DeleteFunc(slices.Clone(c.before.roots), oldClaims.cover))
	news := slices.Concat(c.after.defined, slices.DeleteFunc(slices.Clone(c.after.roots), func(m *member) bool {
		return newClaims.cover(m) || oldClaims.cover(m)
	}))
	var pairs []*pair
	for _, keyOf := range []func(*member) string{
		func(m *member) string { return m.key },
		func(m *member) string { return m.dir() + "\x00" + m.identity() },
		(*member).dir,
	} {
		waiting := map[string][]*member{}
		for _, m := range olds {
			waiting[keyOf(m)] = append(waiting[keyOf(m)], m)
		}
		taken := map[*member]bool{}
		news = slices.DeleteFunc(news, func(m *member) bool {
			queue := waiting[keyOf(m)]
			if len(queue) == 0 {
				return false
			}
			pairs, taken[queue[0]], waiting[keyOf(m)] = append(pairs, &pair{old: queue[0], new: m}), true, queue[1:]
			return true
		})
		olds = slices.DeleteFunc(olds, func(m *member) bool { return taken[m] })
	}
	for _, m := range olds {
		pairs = append(pairs, &pair{old: m, new: c.after.successor(m, newClaims)})
	}
	for _, m := range news {
		pairs = append(pairs, &pair{old: c.before.predecessor(m, oldClaims), new: m})
	}
	return withoutTwins(slices.DeleteFunc(pairs, func(p *pair) bool { return !p.settle() }))
}

func (m *member) dir() string {
	if m.Unit == nil {
		return "\x00" + m.key
	}
	return m.Dir
}

func (m *member) identity() string {
	if m.definition == nil {
		return ""
	}
	return identityKey(m.definition)
}

// on returns the unit that a member's definition makes of a side, or nil.
func (m *member) on(s *side) *member {
	if u := m.definition.On(s.Site); u != nil {
		return &member{Unit: u, side: s, key: m.key, definition: m.definition, cluster: m.cluster}
	}
	return nil
}

// successor returns what has become of an old unit that has no partner: a base that an overlay
// adopts has not vanished, and nor has what a removed definition leaves in the cluster.
func (s *side) successor(old *member, claimed claims) *member {
	switch {
	case old.Unit == nil:
		return nil
	case old.definition == nil:
		return s.stillThere(old.Dir)
	case old.definition.Cascades || len(old.Inputs) > 0 && claimed[old.Inputs[0]]:
		return nil
	}
	return old.on(s)
}

// predecessor returns what a new unit without a partner was before: a base that has lost its
// overlays, or a folder that was applied by other means.
func (s *side) predecessor(m *member, claimed claims) *member {
	switch {
	case m.Unit == nil:
		return nil
	case m.definition == nil:
		return s.stillThere(m.Dir)
	case s.adopted[m.Dir] || s.Node(m.Dir) != nil:
		return nil
	}
	if old := m.on(s); old != nil && !slices.ContainsFunc(old.Inputs, func(name string) bool { return claimed[name] }) {
		return old
	}
	return nil
}

func (s *side) stillThere(dir string) *member {
	if node := s.Node(dir); node != nil && node.IsComponent() {
		return nil
	}
	return s.bare(dir)
}

// settle deals with a definition whose folder is on one side only, and reports whether there is a target.
func (p *pair) settle() bool {
	isHere := func(m *member) bool { return m != nil && m.Unit != nil }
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
	fields, _ := object.Source.Fields()
	if written, _ := tree.Lookup(fields, at).(string); before.Source == after.Source && !strings.Contains(written, "{") {
		return render.Failure(render.FaultAt(object.Source.Locate(at), "the path of "+owner+" leads to no folder"))
	}
	return render.Result{Omissions: []render.Omission{{
		Subject: "another source for " + owner, Reason: "its path is not in this repository", HoldsObjects: true, Location: object.Source.Locate(at),
		Fix: "render both sides yourself, and compare them with kdiff OLD NEW",
	}}}
}

// withoutTwins keeps one of the pairs that several clusters apply in just the same way.
func withoutTwins(pairs []*pair) []*pair {
	type look struct {
		dir, settings, identity string
		delivery                manifest.Delivery
	}
	seen := map[[2]look]bool{}
	return slices.DeleteFunc(pairs, func(p *pair) bool {
		if p.either().definition == nil {
			return false
		}
		var looks [2]look
		for i, m := range []*member{p.old, p.new} {
			if m != nil {
				looks[i] = look{m.Dir, m.Settings, m.identity(), m.Delivery}
			}
		}
		isTwin := seen[looks]
		seen[looks] = true
		return isTwin
	})
}
