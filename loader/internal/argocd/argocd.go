// Package argocd renders what an Argo CD Application applies, and expands ApplicationSets into Applications.
package argocd

import (
	"bytes"
	"context"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Group is the API group of Applications.
const Group = "argoproj.io"

var applicationKind = document.Pattern(`kind["']? *:\s*["']?Application`)

// MayHoldDefinitions reports whether a file may have an object that Read takes.
func MayHoldDefinitions(text []byte) bool {
	return bytes.Contains(text, []byte(Group+"/v1")) && applicationKind().Match(text)
}

// Installation is what an Argo CD has beside the object at hand.
type Installation struct {
	Context context.Context
	Cache   *Cache
	Builder *unit.Builder
	Finder  unit.Finder
	// Clusters gives those that are registered with it, as far as they are in sight.
	Clusters func() []unit.Cluster
	// StandIns are further clusters that an ApplicationSet is taken to find, where none are in sight.
	StandIns []unit.Cluster
}

// Read returns the definitions that an Application or an ApplicationSet makes, and none for any other object.
func Read(object *manifest.Object, in Installation) []*unit.Definition {
	kind := kube.KindOf(object)
	switch {
	case kind != kube.ArgoApplication && kind != kube.ArgoApplicationSet || kube.Peek(object) == nil:
		return nil // An object that cannot be parsed is reported by the target that holds it.
	case kind == kube.ArgoApplicationSet:
		return expand(object, in)
	}
	return []*unit.Definition{readApplication(object, in, nil).definition()}
}
