package discover

import (
	"slices"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

type apiKey struct {
	cluster cluster
	group   string
}

// customAPIs returns what a unit's cluster serves in a group, going by the user's CRDs and by the objects that
// are written for that cluster. Both sides count, since the release of a chart does not follow a change to them.
func (c *comparison) customAPIs(m *candidate, crds []*manifest.Object, group string) []string {
	given := apisIn(crds, group)
	if m.definition == nil {
		return given
	}
	return append(given, c.apis.Get(apiKey{m.cluster, group}, func() (apis []string) {
		for _, s := range c.sides() {
			for _, name := range s.mentioning(group) {
				if !s.isInChart(name) && s.mayApply(m.cluster, name) {
					apis = append(apis, apisIn(render.Found(s.Tree, name).Objects, group)...)
				}
			}
		}
		return lists.Distinct(apis)
	})...)
}

func apisIn(objects []*manifest.Object, group string) (apis []string) {
	for _, object := range objects {
		if kube.KindOf(object).Group == group || helm.DefinesGroup(object, group) {
			apis = append(apis, helm.APIsOf(object)...)
		}
	}
	return apis
}

// mayApply reports whether a file goes to a cluster. Any file may, where the cluster is not known.
func (s *side) mayApply(to cluster, name string) bool {
	return to == cluster{} || slices.ContainsFunc(s.readersOf(name), func(m *candidate) bool { return m.cluster == to })
}
