package loader

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/git"
)

// scope returns the paths relative to the repository's root.
func (r Revisions) scope(before, after *files.Tree) ([]string, error) {
	dir, err := files.RealPath(cmp.Or(r.Dir, "."))
	if err != nil {
		return nil, err
	}
	var scope []string
	for _, written := range r.Paths {
		absolute := written
		if !filepath.IsAbs(written) {
			absolute = filepath.Join(dir, written)
		}
		// A link of the repository's own is followed on each side, and not on disk.
		if resolved, err := files.RealPath(absolute); err == nil && !isBelowListed(before, after, after.Relative(absolute)) {
			absolute = resolved
		}
		name := after.Relative(absolute)
		_, onDiskErr := os.Lstat(absolute)
		_, _, oldErr := before.Resolve(name)
		_, _, newErr := after.Resolve(name)
		switch {
		case onDiskErr != nil && oldErr != nil && newErr != nil:
			return nil, fmt.Errorf("%s: no such file or folder on either side of the change", written)
		case !files.Within(name, "."):
			return nil, fmt.Errorf("%s is outside the repository at %s", written, after.Root)
		}
		scope = append(scope, name)
	}
	return scope, nil
}

func isBelowListed(before, after *files.Tree, name string) bool {
	for ; name != "."; name = files.Parent(name) {
		if before.Lists(name) && after.Lists(name) {
			return true
		}
	}
	return false
}

// followLinks adds what the named paths lead to. Whoever applies a link has applied what it led to before, so the
// old side gets those files in the new folder's place.
func followLinks(scope []string, old *git.Snapshot, before, after *files.Tree) []string {
	for _, name := range scope {
		was, now, hasTurned := turnOf(before, after, name)
		if scope = append(scope, now); hasTurned {
			old.Graft(was, now)
		}
	}
	return scope
}

// turnOf returns the folders of the repository that a path leads to on each side, and whether they differ.
func turnOf(before, after *files.Tree, name string) (was, now string, hasTurned bool) {
	was, now = before.Target(name), after.Target(name)
	return was, now, was != now && files.Within(was, ".") && files.Within(now, ".") && before.IsDir(was) && after.IsDir(now)
}
