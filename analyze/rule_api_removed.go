package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/crd"
	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/release"
	"github.com/kdiff/kdiff/internal/tree"
)

var apiRemoved = &rule{
	Rule: Rule{
		ID: "api-removed", Severity: Error,
		Summary: "The cluster does not serve the API version",
		Description: "The version has been removed, is not there yet, or is off by default; or the kind's CRD does not serve it. " +
			"Where no version was given and some release from 1.31 on serves it, the finding is a warning.",
		Remedy: "Move the object to the version that the finding names. Its fields may differ.",
	},
	checkEdit: checkRemoved,
}

var apiVersionPath = tree.Path("apiVersion")

func aboutAPI(o object) finding {
	return finding{subject: o, at: place{object: o, path: apiVersionPath}, evidence: []evidence{{Field: "apiVersion", New: o.APIVersion}}}
}

func checkRemoved(e *edit) []finding {
	if e.id.GroupKind == graph.CRD && e.impact == Update {
		if users := e.usersOfVersions(func(v *crd.Version) bool { return v == nil || !v.Served }); len(users) > 0 {
			return one(e.aboutUsers(users, "stops serving"))
		}
	}
	index := slices.IndexFunc(e.Faults, func(fault apply.Fault) bool { return fault.Cause == apply.NotServed })
	if index < 0 {
		return nil
	}
	fault, gvk := e.Faults[index], kindOf(e.new)
	why := fault.Path.String() + " " + fault.Message
	if api, builtIn := release.Lookup(gvk); builtIn {
		why = e.new.APIVersion + " " + e.scene.absence(api)
	}
	fix := cmp.Or(e.scene.moveAdvice(gvk, e.scene.release), fault.Fix, "correct apiVersion and kind, or remove the object")
	f := aboutAPI(e.object()).saying(fmt.Sprintf("%s will be refused: %s", named(e.id), why), fix)
	if e.hadAlready(fault) {
		return one(f.withSeverity(Note))
	}
	return one(e.hedge(f))
}

// absence says why a release does not serve an API.
func (v kubeVersion) absence(api release.API) string {
	switch v.availability(api) {
	case release.NotYetThere:
		return fmt.Sprintf("is not served before Kubernetes %s", api.Introduced)
	case release.OffByDefault:
		return fmt.Sprintf("is off by default in Kubernetes %s", v.binary)
	}
	return fmt.Sprintf("was removed in Kubernetes %s", api.Removed)
}

// successor returns an API version that a release serves in place of gvk, or "".
func (s *scene) successor(gvk schema.GroupVersionKind, minor release.Minor) string {
	if next, exists := release.Replacement(gvk, minor); exists {
		return next.GroupVersion().String() + when(next.Kind != gvk.Kind, " "+next.Kind)
	}
	best := ""
	if definition, defined := s.newCRDs.Lookup(gvk.GroupKind()); defined {
		for _, v := range definition.Versions {
			if v.Served && !v.Deprecated && (best == "" || v.Storage) {
				best = gvk.Group + "/" + v.Name
			}
		}
	}
	return best
}

func (s *scene) moveAdvice(gvk schema.GroupVersionKind, minor release.Minor) string {
	if next := s.successor(gvk, minor); next != "" {
		return "move it to " + next + "; its fields may differ"
	}
	if _, builtIn := release.Lookup(gvk); builtIn {
		return fmt.Sprintf("Kubernetes %s serves no replacement by default, so do without the object", minor)
	}
	for _, api := range slices.Backward(release.APIs()) {
		if api.Kind == gvk.Kind && api.ServedIn(minor) && !strings.Contains(gvk.Group, ".") {
			return "write apiVersion: " + api.GroupVersionKind().GroupVersion().String()
		}
	}
	return ""
}

// usersOfVersions returns the unchanged objects whose version this CRD edit puts into some state.
func (e *edit) usersOfVersions(inState func(*crd.Version) bool) []object {
	before, after := crd.Define(e.was), crd.Define(e.now)
	return slices.DeleteFunc(e.scene.ofKind(after.Kind), func(o object) bool {
		was, _ := before.Version(kindOf(o.Object).Version)
		now, _ := after.Version(kindOf(o.Object).Version)
		return o.edit != nil || inState(was) || !inState(now)
	})
}

func (e *edit) aboutUsers(users []object, verb string) finding {
	f, gvk := aboutAPI(users[0]), kindOf(users[0].Object)
	f.at = e.at(tree.Path("spec", "versions").NamedItem(0, "name", gvk.Version))
	ids := make([]graph.ID, len(users))
	for i, user := range users {
		ids[i] = user.id
		f.also(place{object: user, path: apiVersionPath}, named(user.id)+" uses it here")
	}
	return f.saying(fmt.Sprintf("%s %s %s, which %s still %s", named(e.id), verb, gvk.Version, namedSeries(ids), plural(len(ids), "uses", "use")),
		"in the same step, move the objects to "+cmp.Or(e.scene.successor(gvk, e.scene.release), "a version that stays"))
}
