package discover

import (
	"cmp"
	"slices"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/loader/internal/unit"
)

// cluster is where a unit is applied. The zero value says that the repository does not show it.
type cluster struct {
	name string
	form clusterForm
}

// clusterForm is the way in which a cluster is named. One cluster can have a name in each form.
type clusterForm int

const (
	byFolder clusterForm = iota + 1
	byServer
	byName
	byKubeConfig
)

// argoHome is the cluster that Argo CD itself runs in.
var argoHome = cluster{"in-cluster", byName}

// assignClusters gives each definition its cluster, and each root the one that its definitions live in.
func (c *comparison) assignClusters() {
	separate := c.separateArgoRoots()
	for _, s := range []*side{c.before, c.after} {
		// Parents come before their children.
		for _, m := range s.defined {
			home := m.parent.cluster
			if home == (cluster{}) {
				if home = (cluster{c.after.Tree.Display(m.root), byFolder}); m.definition.Object.Kind != kube.FluxKustomization.Kind && !separate[m.root] {
					home = argoHome
				}
				m.parent.cluster = home
			}
			m.cluster = home.leadingTo(m.definition.Destination, c.after.Tree.Display(m.root))
		}
	}
	renamed := c.renamedClusters()
	for _, m := range slices.Concat(c.before.defined, c.before.roots) {
		m.cluster = cmp.Or(renamed[m.cluster], m.cluster)
	}
}

func (home cluster) leadingTo(to unit.Destination, root string) cluster {
	switch {
	case to.IsStandIn:
		return cluster{to.Name + " for " + root, byFolder}
	case to.Server != "":
		return cluster{to.Server, byServer}
	case to.Name != "":
		return cluster{to.Name, byName}
	case to.KubeConfig != "":
		return cluster{to.KubeConfig + " from " + home.name, byKubeConfig}
	}
	return home
}

// separateArgoRoots returns the roots that define the same Application as another root does. No Argo CD
// holds both, so each is an installation of its own, with its own in-cluster.
func (c *comparison) separateArgoRoots() map[string]bool {
	separate := map[string]bool{}
	for _, s := range []*side{c.before, c.after} {
		firstRoot := map[string]string{}
		for _, m := range s.defined {
			if other, isDefined := firstRoot[m.identity()]; isDefined && other != m.root {
				separate[other], separate[m.root] = true, true
			}
			firstRoot[m.identity()] = m.root
		}
	}
	return separate
}

// renamedClusters maps each cluster that only the old side has to one that only the new side has, if the
// two share definitions. That is a folder that moved, or a destination that is now named in another form.
func (c *comparison) renamedClusters() map[cluster]cluster {
	exists := func(s *side) map[cluster]bool {
		set := map[cluster]bool{}
		for _, m := range s.defined {
			set[m.cluster] = true
		}
		return set
	}
	existed, remains := exists(c.before), exists(c.after)
	arrivals := map[string][]cluster{}
	for _, m := range c.after.defined {
		if !existed[m.cluster] {
			arrivals[m.identity()] = append(arrivals[m.identity()], m.cluster)
		}
	}
	var moves [][2]cluster
	for _, m := range c.before.defined {
		for _, to := range arrivals[m.identity()] {
			if !remains[m.cluster] && (m.cluster.form != to.form || to.form == byFolder || to.form == byKubeConfig) {
				moves = append(moves, [2]cluster{m.cluster, to})
			}
		}
	}
	groups := lists.GroupBy(moves, func(move [2]cluster) [2]cluster { return move })
	slices.SortStableFunc(groups, func(a, b [][2]cluster) int { return len(b) - len(a) })
	renamed, taken := map[cluster]cluster{}, map[cluster]bool{}
	for _, group := range groups {
		if from, to := group[0][0], group[0][1]; renamed[from] == (cluster{}) && !taken[to] {
			renamed[from], taken[to] = to, true
		}
	}
	return renamed
}

// mayShareCluster reports whether an old unit can be the past of a new one. Nothing says where a root was applied.
func mayShareCluster(old, now *candidate) bool {
	return old.definition == nil || now.definition == nil || old.cluster == now.cluster
}
