package discover

import (
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/flux"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

func (m *candidate) dependsOn(other *candidate) bool {
	object := other.definition.Object
	return m.root == other.root && m.definition.Object.Kind == object.Kind && slices.ContainsFunc(m.definition.DependsOn, func(d unit.Dependency) bool { return means(d, object) })
}

func means(d unit.Dependency, object *manifest.Object) bool {
	return d.Name == object.Name && (d.Namespace == object.Namespace || d.Namespace == "" || object.Namespace == "")
}

// checkDependencies fails the Kustomizations that wait for one that is not there, or for themselves.
func (c *comparison) checkDependencies() {
	find := func(s *side, m *candidate, d unit.Dependency) *candidate {
		for _, other := range s.named(d.Name) {
			if other.parent.cluster == m.parent.cluster && other.definition.Object.Kind == m.definition.Object.Kind && means(d, other.definition.Object) {
				return other
			}
		}
		return nil
	}
	for _, s := range c.sides() {
		for _, m := range s.defined {
			for i := 0; m.Unit != nil && i < len(m.definition.DependsOn); i++ {
				d := m.definition.DependsOn[i]
				obstacle := render.Obstacle{Cause: "dependency " + d.Name, Location: m.definition.Object.Source.Locate(d.Path), Fix: "correct the entry of dependsOn, or take it out"}
				obstacle.Message = m.title() + " waits for " + d.Name
				switch other := find(s, m, d); {
				case other != nil && (other == m || slices.Contains(s.waitingFor(m), other)):
					obstacle.Message += ", which in turn waits for it"
				case other != nil || strings.Contains(d.Name, "${"):
					continue
				case s == c.after && find(c.before, m, d) != nil:
					obstacle.Message += ", which this change removes"
				default:
					obstacle.Message += ", which nothing in its cluster defines"
					obstacle.Doubt = phrase.When(!m.start().isBootstrap || s.hasOtherSources, "another repository does")
				}
				m.Unit = m.Obstructed([]render.Obstacle{obstacle})
			}
		}
	}
}

// named returns the definitions of a name. It is for after they have all been found.
func (s *side) named(name string) []*candidate {
	s.indexDefinitions()
	return s.byName[name]
}

func (s *side) indexDefinitions() {
	s.indexOnce.Do(func() {
		s.byName, s.byDependency = map[string][]*candidate{}, map[string][]*candidate{}
		for _, m := range s.defined {
			s.byName[m.definition.Object.Name] = append(s.byName[m.definition.Object.Name], m)
			for _, d := range m.definition.DependsOn {
				s.byDependency[d.Name] = append(s.byDependency[d.Name], m)
			}
		}
	})
}

// waitingFor returns the Kustomizations that depend on one, directly or not.
func (s *side) waitingFor(m *candidate) []*candidate {
	s.indexDefinitions()
	found, isFound := []*candidate{m}, map[*candidate]bool{m: true}
	for next := 0; next < len(found); next++ {
		for _, other := range s.byDependency[found[next].definition.Object.Name] {
			if !isFound[other] && other.dependsOn(found[next]) {
				found, isFound[other] = append(found, other), true
			}
		}
	}
	return found[1:]
}

// dependentsOf names what a failure of a definition holds up. HelmReleases are taken as they are written.
func (c *comparison) dependentsOf(m *candidate) []string {
	if !flux.IsRelease(m.definition.Object) {
		return lists.Map(c.after.waitingFor(m), func(other *candidate) string { return other.definition.Object.Name })
	}
	names := []string{m.definition.Object.Name}
	for next := 0; next < len(names) && len(c.after.mentioning("dependsOn")) > 0; next++ {
		for _, other := range c.after.Written(m.definition.Object.Kind, "dependsOn") {
			waits := slices.ContainsFunc(tree.List(kube.Peek(other), "spec", "dependsOn"), func(entry tree.Value) bool { return tree.String(entry, "name") == names[next] })
			if waits && !slices.Contains(names, other.Name) && c.after.mayApply(m.parent.cluster, c.after.fileOf(other)) {
				names = append(names, other.Name)
			}
		}
	}
	return names[1:]
}
