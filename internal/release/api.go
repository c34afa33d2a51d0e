package release

import (
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// API is one version of a built-in kind.
type API struct {
	Group, Version, Kind string
	// Resource is the plural name in URLs.
	Resource      string
	ClusterScoped bool
	// Removed is the first release that does not serve the API; beyond Newest, it is a plan.
	// Deprecated and Removed are zero if there is no such release.
	Introduced, Deprecated, Removed Minor
}

// Availability says whether a release serves an API, and if not, why.
type Availability int

// The states that an API passes through.
const (
	Served Availability = iota
	NotYetThere
	// OffByDefault is served only where the cluster's operator has turned it on.
	OffByDefault
	Removed
)

// betasOffSince is the release from which a new beta API has to be turned on.
const betasOffSince Minor = 24

// GroupVersionKind returns the API's name.
func (a API) GroupVersionKind() schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: a.Group, Version: a.Version, Kind: a.Kind}
}

// In returns the API's state in a release.
func (a API) In(release Minor) Availability {
	switch {
	case release < a.Introduced:
		return NotYetThere
	case a.Removed != 0 && release >= a.Removed:
		return Removed
	case a.offByDefault():
		return OffByDefault
	}
	return Served
}

// ServedIn reports whether a release serves the API with its default settings.
func (a API) ServedIn(release Minor) bool { return a.In(release) == Served }

// DeprecatedIn reports whether the API was deprecated in that release or before it.
func (a API) DeprecatedIn(release Minor) bool { return a.Deprecated != 0 && release >= a.Deprecated }

func (a API) isAlpha() bool { return strings.Contains(a.Version, "alpha") }

func (a API) offByDefault() bool {
	// Flow control stayed on, because its earlier betas were.
	newBeta := strings.Contains(a.Version, "beta") && a.Introduced >= betasOffSince && a.Group != "flowcontrol.apiserver.k8s.io"
	return newBeta || a.isAlpha()
}

type index struct {
	// kinds holds every version of a kind under its canonical name, oldest first.
	kinds  map[schema.GroupKind][]API
	groups map[string]bool
}

var builtIn = sync.OnceValue(func() index {
	all := index{kinds: map[schema.GroupKind][]API{}, groups: map[string]bool{}}
	for _, api := range apis {
		kind := Canonical(schema.GroupKind{Group: api.Group, Kind: api.Kind})
		all.kinds[kind] = append(all.kinds[kind], api)
		all.groups[api.Group] = true
	}
	return all
})

// APIs returns every built-in API, past and present. Callers must not change the result.
func APIs() []API { return apis }

// Lookup finds a built-in API.
func Lookup(gvk schema.GroupVersionKind) (API, bool) {
	for _, api := range builtIn().kinds[Canonical(gvk.GroupKind())] {
		if api.Version == gvk.Version && api.Group == gvk.Group {
			return api, true
		}
	}
	return API{}, false
}

// Replacement returns the API to use instead of gvk: the latest one that the release serves.
// If the release still serves gvk, only a later one counts.
func Replacement(gvk schema.GroupVersionKind, release Minor) (schema.GroupVersionKind, bool) {
	current, known := Lookup(gvk)
	kind := Canonical(gvk.GroupKind())
	if known && kind == (schema.GroupKind{Kind: "Endpoints"}) {
		kind = schema.GroupKind{Group: "discovery.k8s.io", Kind: "EndpointSlice"}
	}
	var latest API
	for _, api := range builtIn().kinds[kind] {
		if api.ServedIn(release) {
			latest = api
		}
	}
	if latest.Kind == "" || known && current.ServedIn(release) && latest.Introduced <= current.Introduced {
		return schema.GroupVersionKind{}, false
	}
	return latest.GroupVersionKind(), true
}

// Canonical returns the present name of a kind that has moved to another group.
func Canonical(kind schema.GroupKind) schema.GroupKind {
	if kind.Group == "extensions" {
		switch kind.Kind {
		case "Deployment", "DaemonSet", "ReplicaSet":
			kind.Group = "apps"
		case "Ingress", "NetworkPolicy":
			kind.Group = "networking.k8s.io"
		case "PodSecurityPolicy":
			kind.Group = "policy"
		}
	}
	return kind
}

// ClusterScoped reports whether a kind's objects have no namespace. It knows every built-in kind.
func ClusterScoped(kind schema.GroupKind) (scoped, known bool) {
	versions := builtIn().kinds[Canonical(kind)]
	if len(versions) == 0 {
		return false, false
	}
	return versions[0].ClusterScoped, true
}

// BuiltInGroup reports whether any release has served an API group.
func BuiltInGroup(group string) bool { return builtIn().groups[group] }
