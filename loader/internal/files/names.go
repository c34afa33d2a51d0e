package files

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Parent is path.Dir for a name that is clean already, at a fraction of the cost.
func Parent(name string) string {
	if i := strings.LastIndexByte(name, '/'); i > 0 {
		return name[:i]
	}
	return "."
}

// Relative gives the slash path from root to absolute.
func Relative(root, absolute string) string {
	relative, err := filepath.Rel(root, absolute)
	if err != nil {
		relative = absolute // It is on another drive.
	}
	return filepath.ToSlash(relative)
}

// Within reports whether name is dir or lies below it.
func Within(name, dir string) bool {
	if dir == "." {
		return name != ".." && !strings.HasPrefix(name, "../")
	}
	return strings.HasPrefix(name, dir) && (len(name) == len(dir) || name[len(dir)] == '/')
}

// CommonFolder returns the deepest path that holds both a and b.
func CommonFolder(a, b string) string {
	for !Within(b, a) && a != "." {
		a = path.Dir(a)
	}
	return a
}

// HasManifestExtension reports whether kubectl would read the file as part of a folder.
func HasManifestExtension(name string) bool { return IsYAML(name) || path.Ext(name) == ".json" }

// IsYAML reports whether a file is named as YAML.
func IsYAML(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }

// Below returns those of some sorted names that lie in a folder.
func Below(names []string, dir string) []string {
	if dir == "." {
		return names
	}
	first, _ := slices.BinarySearch(names, dir+"/")
	end := first
	for end < len(names) && strings.HasPrefix(names[end], dir+"/") {
		end++
	}
	return names[first:end:end]
}
