package discover

import (
	"slices"

	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// shareStandIns expands each set for the clusters that either side names. A cluster that gets or loses
// settings of its own is there on both sides.
func (c *comparison) shareStandIns() {
	hasStandIn := func(m *candidate) bool { return m.definition.StandIn != nil }
	for _, set := range lists.GroupBy(lists.Filter(slices.Concat(c.before.defined, c.after.defined), hasStandIn), (*candidate).setKey) {
		byName := lists.GroupBy(set, func(m *candidate) string { return m.definition.StandIn.Name })
		all := lists.Map(byName, func(same []*candidate) unit.Cluster { return *same[0].definition.StandIn })
		for _, apps := range lists.GroupBy(set, func(m *candidate) *side { return m.side }) {
			if m := apps[0]; len(lists.GroupBy(apps, func(m *candidate) string { return m.definition.StandIn.Name })) < len(all) {
				known := len(m.side.defined)
				m.side.addDefinitions(m.side.finderFor(m.parent).definitionsIn([]*manifest.Object{m.definition.Generator}, all...), m.parent)
				for _, added := range m.side.defined[known:] {
					added.isUnnamed = true
				}
			}
		}
	}
}

// dropForeignStandIns takes a cluster not to be registered with one Argo CD if most of the folders that it would get there are
// missing, and another Argo CD has most of its own. Environments often share one list of all clusters.
func (c *comparison) dropForeignStandIns() {
	type registration struct{ root, cluster string }
	of := func(m *candidate) registration {
		if m.definition.StandIn == nil || m.definition.Destination.IsStandIn {
			return registration{}
		}
		return registration{m.root, m.definition.StandIn.Name}
	}
	balance, hasHome := map[registration]int{}, map[string]bool{}
	for _, m := range slices.Concat(c.before.defined, c.after.defined) {
		if m.Unit != nil && m.IsLost {
			balance[of(m)]--
		} else if !m.isUnnamed {
			balance[of(m)]++
		}
	}
	for r, found := range balance {
		hasHome[r.cluster] = hasHome[r.cluster] || found > 0
	}
	for _, s := range c.sides() {
		isForeign := map[*candidate]bool{}
		// Parents come before their children.
		for _, m := range s.defined {
			r := of(m)
			isForeign[m] = isForeign[m.parent] || r.cluster != "" && balance[r] < 0 && hasHome[r.cluster]
		}
		s.defined = slices.DeleteFunc(s.defined, func(m *candidate) bool { return isForeign[m] })
	}
}
