package document

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/kdiff/kdiff/loader/manifest"
)

// Lookup returns the value under a chain of map keys, or nil.
func Lookup(value any, keys ...string) any {
	for _, key := range keys {
		fields, _ := value.(manifest.Fields)
		value = fields[key]
	}
	return value
}

// String returns the string under a chain of map keys, or "".
func String(value any, keys ...string) string {
	text, _ := Lookup(value, keys...).(string)
	return text
}

// At returns the value that path leads to, or nil.
func At(value any, path manifest.Path) any {
	for _, step := range path {
		if !step.IsItem {
			value = Lookup(value, step.Field)
			continue
		}
		items, _ := value.([]any)
		i := selectItem(step, len(items), func(i int, keys ...string) (string, bool) {
			key := Lookup(items[i], keys...)
			return fmt.Sprint(key), key != nil
		})
		if i < 0 {
			return nil
		}
		value = items[i]
	}
	return value
}

// selectItem returns the index of the item that step means, or -1.
func selectItem(step manifest.Step, count int, keyOf func(i int, keys ...string) (string, bool)) int {
	isNamed := func(i int) bool {
		key, has := keyOf(i, step.Key)
		if !has && step.Key == "name" {
			key, has = keyOf(i, "metadata", "name")
		}
		return has && key == step.Value
	}
	if 0 <= step.Index && step.Index < count && (step.Key == "" || isNamed(step.Index)) {
		return step.Index
	}
	for i := 0; i < count && step.Key != ""; i++ {
		if isNamed(i) {
			return i
		}
	}
	return -1
}

// Convert fills a struct from a parsed value.
func Convert[T any](value any) (T, error) {
	var typed T
	err := json.Unmarshal(Encode(value), &typed)
	return typed, err
}

// Strings calls visit for every string in a parsed value, with the map key nearest above it.
func Strings(value any, key string, visit func(key, text string)) {
	switch value := value.(type) {
	case string:
		visit(key, value)
	case []any:
		for _, item := range value {
			Strings(item, key, visit)
		}
	case manifest.Fields:
		for key, field := range value {
			Strings(field, key, visit)
		}
	}
}

// Search returns the path of the first string in a parsed value that matches.
func Search(value any, matches func(text string) bool) (manifest.Path, bool) {
	switch value := value.(type) {
	case string:
		return nil, matches(value)
	case []any:
		for i, item := range value {
			if rest, found := Search(item, matches); found {
				return append(manifest.Path{}.Item(i), rest...), true
			}
		}
	case manifest.Fields:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if rest, found := Search(value[key], matches); found {
				return append(manifest.Path{}.Field(key), rest...), true
			}
		}
	}
	return nil, false
}

// With returns a copy of fields that has value under a chain of map keys. It shares what it does not change.
func With(fields manifest.Fields, value any, keys ...string) manifest.Fields {
	changed := make(manifest.Fields, len(fields)+1)
	maps.Copy(changed, fields)
	if len(keys) > 1 {
		inner, _ := fields[keys[0]].(manifest.Fields)
		value = With(inner, value, keys[1:]...)
	}
	changed[keys[0]] = value
	return changed
}
