package analyze

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/analyze/internal/crd"
	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/release"
)

var apiDeprecated = &rule{
	Rule: Rule{
		ID: "api-deprecated", Severity: Warning,
		Summary: "The API version is served, but deprecated",
		Description: "The change starts to use a deprecated version, or a CRD deprecates one that objects use. " +
			"kdiff upgrade also reports the uses that were there before.",
		Remedy: "Move the object to the version that the finding names, which the cluster serves.",
	},
	checkEdit: checkDeprecated,
}

func checkDeprecated(e *edit) []finding {
	if e.new == nil || e.impact == Invalid {
		return nil
	}
	if e.id.GroupKind == graph.CRD && e.impact == Update {
		if users := e.usersOfVersions(func(v *crd.Version) bool { return v != nil && v.Served && v.Deprecated }); len(users) > 0 {
			return one(e.aboutUsers(users, "deprecates"))
		}
	}
	s := e.scene
	if e.old != nil && e.old.APIVersion == e.new.APIVersion && deprecation(s.oldCRDs, kindOf(e.old), s.release) != "" {
		return nil
	}
	if f, deprecated := s.deprecatedUse(e.object(), s.release); deprecated {
		return one(f)
	}
	return nil
}

func (s *scene) deprecatedUse(o object, minor release.Minor) (finding, bool) {
	state := deprecation(s.newCRDs, kindOf(o.Object), minor)
	if state == "" {
		return finding{}, false
	}
	fix := "no replacement is served yet, so plan to move it after a later upgrade"
	if next := s.successor(kindOf(o.Object), minor); next != "" {
		fix = "move it to " + next
	}
	return aboutAPI(o).saying(fmt.Sprintf("%s uses %s, which %s", named(o.id), o.APIVersion, state), fix), true
}

// deprecation is a clause about a deprecated API, and empty for any other.
func deprecation(crds *crd.Catalog, gvk schema.GroupVersionKind, minor release.Minor) string {
	if api, builtIn := release.Lookup(gvk); builtIn {
		return when(api.DeprecatedIn(minor),
			fmt.Sprint("is deprecated since Kubernetes ", api.Deprecated)+when(api.Removed != 0, fmt.Sprint(" and is removed in ", api.Removed)))
	}
	if definition, defined := crds.Lookup(gvk.GroupKind()); defined {
		if v, listed := definition.Version(gvk.Version); listed && v.Deprecated {
			return "its CRD marks as deprecated" + when(v.DeprecationWarning != "", ": "+v.DeprecationWarning)
		}
	}
	return ""
}
