// Package flux renders what Flux applies: a Kustomization's folder, and a HelmRelease's chart.
package flux

import (
	"bytes"
	"cmp"
	"path"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/strict"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Group is the API group of Flux Kustomizations.
const Group = "kustomize.toolkit.fluxcd.io"

// MayHoldDefinitions reports whether a file may have an object that Read takes.
func MayHoldDefinitions(text []byte) bool {
	return bytes.Contains(text, []byte(Group+"/v1")) || bytes.Contains(text, []byte(instanceKind.Kind)) ||
		bytes.Contains(text, []byte(" instance:")) && bytes.Contains(text, []byte(" sync:"))
}

// Read returns the definition that a Kustomization or a FluxInstance makes, or nil for any other object.
func Read(object *manifest.Object, finder unit.Finder) *unit.Definition {
	// An object that cannot be parsed is reported by the target that holds it.
	switch kube.KindOf(object) {
	case kube.FluxKustomization:
		if fields := kube.Peek(object); fields != nil {
			return readKustomization(object, fields, finder, nil)
		}
	case instanceKind:
		return readInstance(object, tree.Path("spec", "sync"), finder)
	case kube.FluxHelmRelease:
		// The operator's own chart makes a FluxInstance of these values.
		return readInstance(object, tree.Path("spec", "values", "instance", "sync"), finder)
	}
	return nil
}

type objectReference struct {
	APIVersion            strict.NoEffect `json:"apiVersion"`
	Kind, Namespace, Name string
}

type kubeConfig struct {
	SecretRef    struct{ Name, Key string }
	ConfigMapRef struct{ Name string }
}

func (k kubeConfig) destination(namespace string) unit.Destination {
	name := cmp.Or(k.SecretRef.Name, k.ConfigMapRef.Name)
	return unit.Destination{KubeConfig: phrase.When(name != "", path.Join(namespace, name))}
}

func placeOf(object *manifest.Object, at manifest.Path) func() manifest.Location {
	return func() manifest.Location { return object.Source.Locate(at) }
}
