package kustomize

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/utils"

	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/manifest"
)

// replacements returns the sources of a layer's replacements that write to a path.
func (t tracer) replacements(l *layer, at manifest.Path, want any) (writes []write) {
	if t.fields == nil {
		return nil // This is itself a source, and sources may form a cycle.
	}
	for _, replacement := range slices.Backward(t.plan.replacementsOf(l)) {
		source := replacement.Source
		if source == nil || !slices.ContainsFunc(replacement.Targets, func(target *types.TargetSelector) bool { return t.isTarget(target, at) }) {
			continue
		}
		i := slices.IndexFunc(t.origins, func(o origin) bool {
			return cmp.Or(source.Kind, o.kind) == o.kind && (source.Name == "" || slices.Contains(o.names, source.Name))
		})
		if i < 0 {
			continue
		}
		writes = append(writes, write{value: want, at: parseFieldPath(source.FieldPath), locate: func(from manifest.Path) manifest.Location {
			location := t.of(t.origins[i]).find(from, want)
			if t.origins[i].kind == "Secret" {
				location.Excerpt = ""
			}
			return location
		}})
	}
	return writes
}

func (p *plan) replacementsOf(l *layer) (replacements []types.Replacement) {
	for _, field := range l.spec.Replacements {
		if field.Path == "" {
			replacements = append(replacements, field.Replacement)
			continue
		}
		for _, d := range p.patchFile(l, types.Patch{Path: field.Path}).Documents {
			value := d.Peek()
			if _, isList := value.([]any); !isList {
				value = []any{value}
			}
			listed, _ := document.Convert[[]types.Replacement](value) //nolint:errcheck // This only traces a build in which kustomize has accepted them.
			replacements = append(replacements, listed...)
		}
	}
	return replacements
}

func (t tracer) isTarget(target *types.TargetSelector, at manifest.Path) bool {
	if target == nil || target.Select == nil || !selects(target.Select, t.origin) {
		return false
	}
	return slices.ContainsFunc(target.FieldPaths, func(written string) bool {
		return slices.EqualFunc(parseFieldPath(written), at, func(pattern, step manifest.Step) bool {
			return pattern.Field == "*" || manifest.Path{pattern}.HasPrefix(manifest.Path{step})
		})
	})
}

// parseFieldPath reads a path such as spec.containers.[name=app].args.0.
func parseFieldPath(written string) (at manifest.Path) {
	for _, part := range utils.SmarterPathSplitter(cmp.Or(written, types.DefaultReplacementFieldPath), ".") {
		key, value, isMatch := strings.Cut(strings.Trim(part, "[]"), "=")
		if index, err := strconv.Atoi(part); err == nil {
			at = at.Item(index)
		} else if isMatch {
			at = at.NamedItem(-1, key, value)
		} else {
			at = at.Field(part)
		}
	}
	return at
}
