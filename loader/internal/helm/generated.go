package helm

import (
	"encoding/base64"
	"maps"
	"strings"
	"unicode/utf8"

	"github.com/kdiff/kdiff/loader/manifest"
)

// standIn replaces a generated value. It is valid as a name, as a label and as base64.
const standIn = "generate"

// stable returns a with a stand-in for each value that a second render, b, gives otherwise.
func stable(a, b any, isSecret bool) any {
	switch a := a.(type) {
	case manifest.Fields:
		other, _ := b.(manifest.Fields)
		fields := maps.Clone(a)
		for key, field := range a {
			fields[key] = stable(field, other[key], isSecret)
		}
		return fields
	case []any:
		other, _ := b.([]any)
		if len(other) != len(a) {
			return a
		}
		items := make([]any, len(a))
		for i := range a {
			items[i] = stable(a[i], other[i], isSecret)
		}
		return items
	case string:
		if other, isString := b.(string); isString && other != a {
			return stableString(a, other, isSecret)
		}
	case int64:
		if other, isNumber := b.(int64); isNumber && other != a {
			return int64(1)
		}
	}
	return a
}

// stableString keeps what the two have in common, so that an edit beside a generated value still shows.
func stableString(a, b string, isSecret bool) string {
	if strings.HasPrefix(a, "-----BEGIN") {
		return standIn
	}
	plainA, errA := base64.StdEncoding.DecodeString(a)
	plainB, errB := base64.StdEncoding.DecodeString(b)
	if isSecret && errA == nil && errB == nil {
		if !utf8.Valid(plainA) || !utf8.Valid(plainB) {
			return standIn
		}
		return base64.StdEncoding.EncodeToString([]byte(stableString(string(plainA), string(plainB), false)))
	}
	lines, others := strings.Split(a, "\n"), strings.Split(b, "\n")
	if len(lines) != len(others) {
		return standIn
	}
	for i, line := range lines {
		if line != others[i] {
			lines[i] = commonWords(line, others[i]) + standIn
		}
	}
	return strings.Join(lines, "\n")
}

// commonWords returns the start of both lines, up to the last word that neither chance nor the clock can have made equal.
func commonWords(a, b string) string {
	end := 0
	for end < min(len(a), len(b)) && a[end] == b[end] {
		end++
	}
	words := a[:strings.LastIndexAny(a[:end], ` :="'-`)+1]
	kept := strings.TrimRight(words, "0123456789 :.-T")
	if kept == "" || kept == words {
		return kept
	}
	return words[:len(kept)+1]
}
