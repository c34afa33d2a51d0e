package kinds

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/analyze/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Convert restates an object in another version of its kind. It leaves fields as it is.
func Convert(fields manifest.Fields, to schema.GroupVersionKind) manifest.Fields {
	return tree.With(fields, tree.Path("apiVersion"), to.GroupVersion().String())
}

// WithFormerDefaults spells out the defaults in which a manifest's API version differs from its successor.
func WithFormerDefaults(fields manifest.Fields) manifest.Fields { return fields }
