package upgrade

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/internal/release"
)

// Fate is what an upgrade does to a built-in API.
type Fate struct {
	API release.API
	// RemovedAt and DeprecatedAt are indexes into Plan.Steps. They are -1 if that happens at no step:
	// API.In and API.DeprecatedIn tell whether it happened before the first.
	RemovedAt, DeprecatedAt int
	// Replacement is served by the target. It is empty if nothing replaces the API.
	Replacement schema.GroupVersionKind
	// Interim is set if Replacement comes too late to move straight to it: it is served both
	// before and after the step that removes the API.
	Interim schema.GroupVersionKind
}

// Fate follows an API through the plan. It reports false for one that is not built in.
func (p *Plan) Fate(gvk schema.GroupVersionKind) (Fate, bool) {
	api, builtIn := release.Lookup(gvk)
	if !builtIn {
		return Fate{}, false
	}
	fate := Fate{
		API:          api,
		RemovedAt:    slices.IndexFunc(p.Steps, func(step Step) bool { return slices.Contains(step.Removed, api) }),
		DeprecatedAt: slices.IndexFunc(p.Steps, func(step Step) bool { return slices.Contains(step.Deprecated, api) }),
	}
	fate.Replacement, _ = release.Replacement(gvk, p.To.Emulated)
	if final, found := release.Lookup(fate.Replacement); found && fate.RemovedAt >= 0 {
		if before := p.Steps[fate.RemovedAt].From.Emulated; !final.ServedIn(before) {
			fate.Interim, _ = release.Replacement(gvk, before)
		}
	}
	return fate, true
}
