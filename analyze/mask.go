package analyze

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/diff"
	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

const (
	hidden        = "(hidden)"
	hiddenChanged = "(hidden, changed)"
)

// isSecret goes by the kind alone, so that a mistyped apiVersion or case reveals nothing.
func isSecret(kind string) bool { return strings.EqualFold(kind, "Secret") }

var secretKind = regexp.MustCompile(`kind[\\"']*: *[\\"']*Secret\b`)

// mayHoldSecret reports whether any line of an object could show a Secret's value.
func mayHoldSecret(o *manifest.Object) bool {
	return isSecret(o.Kind) || bytes.Contains(o.Text, []byte("Secret")) && secretKind.Match(o.Text)
}

// mask hides a Secret's values and keeps the fact that they differ. Other kinds can hold them
// too: in a template of a Secret, in a patch for one, or in a variable that fills one.
func (e *edit) mask(path manifest.Path, was, now tree.Value) (tree.Value, tree.Value) {
	cover := hiddenChanged
	if was == nil {
		cover = hidden
	}
	if e.fillsSecret(path, was, now) {
		return hideAll(was, hidden), hideAll(now, cover)
	}
	if isSecret(e.id.Kind) {
		return hide(path, was, hidden), hide(path, now, cover)
	}
	for depth := 1; depth <= len(path); depth++ {
		before, _ := tree.At(e.was, path[:depth])
		if after, _ := tree.At(e.now, path[:depth]); carriesSecret(before) || carriesSecret(after) {
			return hide(path[depth:], was, hidden), hide(path[depth:], now, cover)
		}
	}
	return hideEmbedded(was, hidden), hideEmbedded(now, cover)
}

// carriesSecret holds for a Secret or a patch for one, as fields or as text, but not for a reference to one.
func carriesSecret(value tree.Value) bool {
	if text, isText := value.(string); isText {
		return strings.Contains(text, "ata") && secretKind.MatchString(text)
	}
	fields := tree.Map(value)
	return isSecret(tree.String(fields, "kind")) && (fields["data"] != nil || fields["stringData"] != nil) ||
		fields["patch"] != nil && (isSecret(tree.String(fields, "target", "kind")) || secretPointer.MatchString(tree.String(fields, "patch")))
}

var secretPointer = regexp.MustCompile(`/stringData\b`)

func hideEmbedded(value tree.Value, cover string) tree.Value {
	if carriesSecret(value) {
		return hide(nil, value, cover)
	}
	return mapChildren(value, func(_ string, child tree.Value) tree.Value { return hideEmbedded(child, cover) })
}

func hideAll(value tree.Value, cover string) tree.Value {
	if value == nil {
		return nil
	}
	return cover
}

// hide covers what lies at path within a Secret.
func hide(path manifest.Path, value tree.Value, cover string) tree.Value {
	switch {
	case isPublic(path, value):
		return value
	case tree.Map(value) == nil:
		return hideAll(value, cover)
	}
	return mapChildren(value, func(name string, child tree.Value) tree.Value { return hide(path.Field(name), child, cover) })
}

// mapChildren copies a map or a list with other values. An item's name is empty.
func mapChildren(value tree.Value, replace func(name string, child tree.Value) tree.Value) tree.Value {
	switch value := value.(type) {
	case manifest.Fields:
		fields := make(manifest.Fields, len(value))
		for name, child := range value {
			fields[name] = replace(name, child)
		}
		return fields
	case []tree.Value:
		items := make([]tree.Value, len(value))
		for i, child := range value {
			items[i] = replace("", child)
		}
		return items
	}
	return value
}

// isPublic lists what may be shown, so that a value under a misspelt field is hidden too.
func isPublic(path manifest.Path, value tree.Value) bool {
	if len(path) == 1 {
		return slices.Contains([]string{"apiVersion", "kind", "type", "immutable"}, path[0].Field)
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

// fillsSecret reports whether a Flux variable's values turn up in a Secret that changes with it.
func (e *edit) fillsSecret(path manifest.Path, was, now tree.Value) bool {
	if e.id.GroupKind != graph.ConfigMap && !path.HasPrefix(tree.Path("spec", "postBuild", "substitute")) {
		return false
	}
	return slices.ContainsFunc(e.scene.run.substitutedSecrets(), func(secret string) bool {
		return slices.ContainsFunc([]string{tree.String(was), tree.String(now)}, func(value string) bool {
			return value != "" && strings.Contains(secret, value)
		})
	})
}

// findSubstitutedSecrets returns the values, encoded and not, that change in Secrets with variables.
func (r *run) findSubstitutedSecrets() []string {
	var values []string
	for _, s := range r.scenes {
		for _, e := range s.edits {
			if !s.delivery.Substitutes || e.id.GroupKind != graph.Secret {
				continue
			}
			for _, d := range diff.Values(tree.Get(e.Before, "data"), tree.Get(e.After, "data")) {
				for _, encoded := range []string{tree.String(d.Old), tree.String(d.New)} {
					plain, _ := base64.StdEncoding.DecodeString(encoded)
					values = append(values, encoded, string(plain))
				}
			}
		}
	}
	return values
}
