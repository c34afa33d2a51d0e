// Package glob matches slash paths against the patterns that users write in the config.
package glob

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Valid reports whether a pattern is well formed.
func Valid(pattern string) bool { return doublestar.ValidatePattern(pattern) }

// Covers reports whether a pattern matches a path or a folder above it.
func Covers(pattern, name string) bool {
	return doublestar.MatchUnvalidated(path.Join(strings.TrimPrefix(pattern, "/"), "**"), name)
}
