// Package redact keeps the values of Secrets out of a result. Everything that a result holds passes through it.
//
// It hides by place: the fields of a Secret, of a Secret inside another object, and of a patch for one.
// It hides by value: a string that is the value of any Secret in the change, wherever that string stands.
// And it hides inputs: the Helm values, Flux variables and patches from which a Secret is rendered.
package redact

import (
	"slices"
	"sync"

	"github.com/kdiff/kdiff/analyze/internal/fingerprint"
	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/secret"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Redactor knows the Secrets of one change. It is safe for concurrent use.
type Redactor struct {
	secrets func() *secrets
	// rendersConfigMaps says that Flux takes part, which fills Secrets from the variables and values in ConfigMaps.
	rendersConfigMaps bool
}

// New returns a Redactor that reads the Secrets of the targets when it first needs them.
func New(targets []manifest.Target) *Redactor {
	return &Redactor{
		secrets:           sync.OnceValue(func() *secrets { return collect(targets) }),
		rendersConfigMaps: slices.ContainsFunc(targets, func(t manifest.Target) bool { return t.Delivery.Substitutes || len(t.Inputs) > 0 }),
	}
}

// Field is a field of an edited object, with its old and new value.
type Field struct {
	// Edit is nil for values that belong to no object.
	Edit     *model.Edit
	Path     manifest.Path
	Old, New tree.Value
}

// cover is what stands for a hidden new value. It keeps the fact that the value differs.
func (f Field) cover() string {
	if f.Old == nil {
		return fingerprint.Hidden
	}
	return fingerprint.HiddenChanged
}

// Values returns a field's values as they may be shown.
func (r *Redactor) Values(f Field) (was, now tree.Value) {
	f.Old, f.New = ByPlace(f)
	if f.Edit != nil {
		f.Old, f.New = r.hideInputs(f)
	}
	s := r.secrets()
	return s.hideIn(f.Old, fingerprint.Hidden), s.hideIn(f.New, f.cover())
}

// Object reports whether a whole object may be shown.
func (r *Redactor) Object(object *manifest.Object, fields manifest.Fields) bool {
	edit := &model.Edit{ID: kube.IDOf(object), New: object, NewFields: fields}
	_, shown := r.Values(Field{Edit: edit, New: fields})
	return !secret.IsKind(object.Kind) && tree.Equal(shown, fields)
}

// Text returns a sentence or a path as it may be shown.
func (r *Redactor) Text(text string) string { return r.secrets().replace(text) }

// Locate returns a place without the text of its line, if that may show a Secret's value.
func (r *Redactor) Locate(place model.Place) manifest.Location {
	location := place.Locate()
	if location.Excerpt != "" && (place.Object.Exists() && secret.MayBeIn(place.Object.Manifest) || r.secrets().mayShow(location.Excerpt)) {
		location.Excerpt = ""
	}
	return location
}
