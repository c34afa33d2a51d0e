package discover

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// pair is a target before it is rendered. At most one side is nil, and neither has a nil Unit.
type pair struct {
	name     string
	old, new *candidate
	// hasTurnedAway says that the definition is still there, and now applies to another cluster.
	hasTurnedAway bool
}

func (p *pair) either() *candidate { return cmp.Or(p.new, p.old) }

func (p *pair) candidates() []*candidate {
	return slices.DeleteFunc([]*candidate{p.old, p.new}, func(m *candidate) bool { return m == nil })
}

func (p *pair) inputs() (names []string) {
	for _, m := range p.candidates() {
		names = append(names, m.Inputs...)
	}
	return names
}

// isSetAlike reports whether the sides can differ only through the content of their files.
func (p *pair) isSetAlike() bool {
	return p.old != nil && p.new != nil && p.old.Settings == p.new.Settings && slices.Equal(p.old.Inputs, p.new.Inputs) &&
		!p.isResumed() && !p.isRenamed() && p.reinstalledBy() == nil && !p.relabelsNamespace()
}

// match pairs units by each key in turn, and returns those that are left.
func match(olds, news []*candidate, keys ...func(*candidate) string) (pairs []*pair, oldsLeft, newsLeft []*candidate) {
	for _, keyOf := range keys {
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
	return pairs, olds, news
}

// pairUnits matches the units of the two sides.
func (c *comparison) pairUnits() []*pair {
	oldApplied, newApplied := inputsOf(c.before.defined), inputsOf(c.after.defined)
	// A folder that no definition applies any more is not applied by hand instead.
	olds := slices.Concat(c.before.defined, slices.DeleteFunc(slices.Clone(c.before.roots), oldApplied.holdsStart))
	news := slices.Concat(c.after.defined, slices.DeleteFunc(slices.Clone(c.after.roots), func(m *candidate) bool {
		return newApplied.holdsStart(m) || oldApplied.holdsStart(m)
	}))
	pairs, olds, news := match(olds, news,
		func(m *candidate) string { return m.key },
		func(m *candidate) string { return m.place() + "\x00" + m.identity() },
		(*candidate).place)
	// Values for a chart's tests are installed nowhere, so nothing is deleted with them.
	olds = slices.DeleteFunc(olds, func(m *candidate) bool { return m.isLoneChart && m.Label != "" })
	for _, m := range olds {
		pairs = append(pairs, &pair{old: m, new: c.after.successor(m, newApplied)})
	}
	for _, m := range news {
		pairs = append(pairs, &pair{old: c.before.predecessor(m, oldApplied), new: m})
	}
	for _, p := range pairs {
		if c.switchesOn(p) {
			p.old = nil
		}
	}
	return withoutDuplicates(lists.Filter(pairs, (*pair).resolve))
}

// switchesOn reports whether a new definition takes up an unedited folder in a repository that controllers apply already.
// Such a folder lay idle. One that is edited too may have been applied by hand, and is compared so that no refusal is missed.
func (c *comparison) switchesOn(p *pair) bool {
	if !p.old.exists() || !p.new.exists() || p.new.definition == nil || p.old.definition != nil && p.old.definition != p.new.definition {
		return false
	}
	isNew := !slices.ContainsFunc(c.before.defined, func(m *candidate) bool { return m.identity() == p.new.identity() })
	return isNew && len(c.before.defined) > 0 && !slices.Contains(slices.Collect(maps.Values(c.before.broken)), true) && !slices.ContainsFunc(p.inputs(), c.Changed)
}

// successor returns what has become of an old unit that has no partner: a base that an overlay
// takes in has not vanished, and nor has what a removed definition leaves in the cluster.
func (s *side) successor(old *candidate, applied fileSet) *candidate {
	switch {
	case !old.exists() || old.isRestOfSet():
		return nil
	case old.definition == nil:
		return s.asRoot(old.Dir)
	case old.definition.Cascades || s.seen[old.key] || old.Dir != "" && len(old.Inputs) > 0 && applied[old.Inputs[0]]:
		return nil
	}
	return old.on(s)
}

// predecessor returns what a new unit without a partner was before: a base that has lost its
// overlays, or a folder that was applied by other means.
func (s *side) predecessor(m *candidate, applied fileSet) *candidate {
	switch {
	case !m.isInTree() || m.Label != "" || s.hasSetOf(m):
		return nil
	case m.definition == nil:
		return s.asRoot(m.Dir)
	case s.included[m.Dir] || s.Kustomization(m.Dir) != nil:
		return nil
	}
	if old := m.on(s); old != nil && !applied.holdsAny(old.Inputs) {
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

// resolve settles what each side is rendered from, and reports whether there is a target.
func (p *pair) resolve() bool {
	if p.old != nil && p.new != nil && p.old.definition != nil && p.new.definition != nil && p.old.definition.Revisions() != p.new.definition.Revisions() {
		p.old, p.new = p.old.atRevision(), p.new.atRevision()
	}
	switch {
	case !p.old.exists() && !p.new.exists():
		// A path that leads nowhere is this change's fault only if the change wrote it.
		wasLost := p.old != nil && p.old.Unit != nil && p.new != nil && p.new.Unit != nil && p.old.Dir == p.new.Dir
		p.old = nil
		return p.new != nil && p.new.Unit != nil && !p.new.MayBeElsewhere && !wasLost
	case !p.old.exists():
		p.old = nil
	case p.new != nil && p.new.Unit == nil:
		p.new = p.new.with(p.new.side, unit.Fixed(p.old.Dir, anotherSource(p.new.definition)))
		p.new.Delivery = p.old.Delivery
	case p.new != nil && p.old.definition == nil && p.new.definition != nil:
		// How the root was applied before is not known, and the definition is the best guess.
		p.old = cmp.Or(p.new.on(p.old.side), p.old)
	}
	return true
}

func anotherSource(definition *unit.Definition) render.Result {
	object := definition.Object
	at := object.Source.Locate(nil)
	if len(definition.Origins) > 0 {
		at = definition.Origins[0].At()
	}
	return render.Omitted(render.Omission{
		Subject: "another source for the " + object.Kind + " " + object.Name, Reason: "its path is not in this repository", Location: at,
		Fix: "render both sides yourself, and give kdiff the two outputs",
	})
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
