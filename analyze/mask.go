package analyze

import (
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

const (
	hidden        = "(hidden)"
	hiddenChanged = "(hidden, changed)"
)

// isSecret goes by the kind alone, so that a mistyped apiVersion or case reveals nothing.
func isSecret(kind string) bool { return strings.EqualFold(kind, "Secret") }

// mask hides a Secret's values and keeps the fact that they differ.
func mask(kind string, path manifest.Path, was, now tree.Value) (tree.Value, tree.Value) {
	if !isSecret(kind) {
		return was, now
	}
	if was == nil {
		return nil, hide(path, now, hidden)
	}
	return hide(path, was, hidden), hide(path, now, hiddenChanged)
}

func hide(path manifest.Path, value tree.Value, cover string) tree.Value {
	if value == nil || isPublic(path, value) {
		return value
	}
	fields := tree.Map(value)
	if fields == nil {
		return cover
	}
	covered := make(manifest.Fields, len(fields))
	for name, below := range fields {
		covered[name] = hide(path.Field(name), below, cover)
	}
	return covered
}

// isPublic lists what may be shown, so that a value under a misspelt field is hidden too.
func isPublic(path manifest.Path, value tree.Value) bool {
	if len(path) == 1 {
		field := path[0].Field
		return field == "type" || field == "immutable" || field == "apiVersion"
	}
	if len(path) < 2 || path[0].Field != "metadata" {
		return false
	}
	switch path[1].Field {
	case "name", "namespace", "labels", "finalizers":
		return true
	case "annotations":
		// Tools keep a copy of the whole object in an annotation.
		text, isText := value.(string)
		return isText && !strings.ContainsAny(text, "{\n")
	}
	return false
}
