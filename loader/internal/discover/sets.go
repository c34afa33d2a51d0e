package discover

import (
	"fmt"
	"slices"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/argocd"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// setKey is equal for the candidates of one ApplicationSet, on either side, and empty for all others.
func (m *candidate) setKey() string {
	if m.definition == nil || m.definition.Generator == nil {
		return ""
	}
	return setKey(m.root, m.definition.Generator)
}

func setKey(root string, set *manifest.Object) string {
	return root + "\x00" + set.Namespace + "/" + set.Name
}

// heldSet is an ApplicationSet with the unit that applies it.
type heldSet struct {
	object *manifest.Object
	holder *candidate
}

// outlastsDeletion reports whether a generated Application's set stays long enough, when it is deleted, for its controller to act.
// Argo CD prunes in the foreground.
func outlastsDeletion(m *candidate) bool {
	return m.parent.Unit != nil && m.parent.Delivery.Applier == manifest.ArgoCD || len(tree.List(kube.Peek(m.definition.Generator), "metadata", "finalizers")) > 0
}

// applySetPolicies keeps the old Applications of the sets that may not update or delete theirs.
func (s *side) applySetPolicies(before *side) {
	byKey := map[string]*candidate{}
	for _, m := range s.defined {
		byKey[m.key] = m
	}
	for _, old := range before.defined {
		set, remains := s.sets[old.setKey()]
		doubt := ""
		if !remains && old.setKey() != "" && outlastsDeletion(old) {
			set, remains, doubt = heldSet{old.definition.Generator, old.parent}, true, "the garbage collector deletes it with the set first"
		}
		if !remains || old.isRestOfSet() {
			continue
		}
		policy, m := argocd.PolicyOf(set.object), byKey[old.key]
		verb, hold := "update", manifest.Observation{Kind: manifest.SyncHeld, Doubt: doubt}
		switch {
		case m == nil && !policy.Deletes && !s.seen[old.key]:
			s.addDefinitions([]*unit.Definition{old.definition}, set.holder)
			m, verb = s.defined[slices.IndexFunc(s.defined, func(m *candidate) bool { return m.key == old.key })], "delete"
		case m != nil && !policy.Updates && !render.SameText(m.definition.Object, old.definition.Object):
			m.definition, m.Unit = old.definition, old.definition.On(s.Builder)
		case m != nil && m.definition.Keeping != nil && !render.SameText(m.definition.Object, old.definition.Object):
			kept := m.definition.Keeping(old.definition.Object)
			if render.SameText(kept.Object, m.definition.Object) {
				continue
			}
			m.definition, m.Unit = kept, kept.On(s.Builder)
			hold.Fix, hold.Location = "edit the Application by hand, or narrow the rule", set.object.Source.Locate(tree.Path("spec", "ignoreApplicationDifferences"))
			hold.Message = fmt.Sprintf("the ApplicationSet %s ignores a field that changes for the Application %s, which keeps its value", set.object.Name, kept.Object.Name)
		default:
			continue
		}
		if hold.Message == "" {
			hold.Fix, hold.Location = verb+" the Application by hand, or change the policy", policy.Locate()
			hold.Message = fmt.Sprintf("the ApplicationSet %s may not %s the Application %s, since its policy is %s", set.object.Name, verb, m.definition.Object.Name, policy.Value)
		}
		if m.Unit != nil {
			m.Unit = m.Observing(hold)
		}
	}
}

// isRestOfSet reports whether a candidate stands for the part of an ApplicationSet that cannot be expanded.
func (m *candidate) isRestOfSet() bool {
	return m.definition != nil && m.definition.Generator == m.definition.Object
}

// keepUnexpanded takes over the Applications of the sets that the change keeps from being expanded,
// so that they do not count as deleted.
func (s *side) keepUnexpanded(before *side) {
	unexpanded := map[string]*candidate{}
	for _, m := range lists.Filter(s.defined, (*candidate).isRestOfSet) {
		if !before.seen[m.key] || s.comparison.renderAlone(m).Failed {
			unexpanded[m.setKey()] = m
		}
	}
	for _, m := range before.defined {
		if rest := unexpanded[m.setKey()]; rest != nil && !s.seen[m.key] && (rest.definition.Contested == nil || slices.Contains(rest.definition.Contested, m.definition.Object.Name)) {
			s.addDefinitions([]*unit.Definition{m.definition}, rest.parent)
		}
	}
}

// hasSetOf reports whether this side has the ApplicationSet that generates a candidate of the other side.
// A folder that such a set takes up was not applied by hand until then.
func (s *side) hasSetOf(m *candidate) bool {
	key := m.setKey()
	return key != "" && slices.ContainsFunc(s.defined, func(own *candidate) bool { return own.setKey() == key })
}
