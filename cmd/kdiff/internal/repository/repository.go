// Package repository decides which revisions to compare in a git hook and in GitHub Actions.
package repository

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kdiff/kdiff/loader"
)

// Root returns the top of the working tree that holds a folder, or "".
func Root(folder string) string {
	dir, err := filepath.Abs(folder)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for ; err == nil; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}

// ask returns git's answer, or "" where it has none. The loader reports a git that cannot run.
func ask(ctx context.Context, args ...string) string {
	command := exec.CommandContext(ctx, "git", args...)
	// A partial clone would otherwise fetch what it lacks.
	command.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	out, err := command.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

func commit(ctx context.Context, revision string) string {
	return ask(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
}

// BothSides returns the text of one file before and after a change. Each is empty where there is none.
func BothSides(ctx context.Context, root string, revisions loader.Revisions, name string) (was, now []byte) {
	at := func(revision string) []byte {
		return []byte(ask(ctx, "-C", root, "cat-file", "blob", revision+":"+name))
	}
	if strings.HasPrefix(revisions.Base, "-") || strings.HasPrefix(revisions.Head, "-") {
		return nil, nil
	}
	base := "HEAD"
	if revisions.Base != "" {
		// A tree has no merge base, and is the old side itself.
		base = cmp.Or(ask(ctx, "-C", root, "merge-base", revisions.Base, cmp.Or(revisions.Head, "HEAD")), revisions.Base)
	}
	if revisions.Head != "" || revisions.Staged {
		return at(base), at(revisions.Head)
	}
	now, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		now = NotCheckedOut(ctx, root, "", name)
	}
	return at(base), now
}

// HasOrigin reports whether the clone knows the default branch of origin.
func HasOrigin(ctx context.Context) bool { return commit(ctx, "refs/remotes/origin/HEAD") != "" }

// IsTracked reports whether git has a file in its index.
func IsTracked(ctx context.Context, path string) bool {
	return ask(ctx, "-C", filepath.Dir(path), "--literal-pathspecs", "ls-files", "--", filepath.Base(path)) != ""
}

// exactly names a commit's files, so that they are the old side even if the new side does not descend from it.
func exactly(ctx context.Context, old, head string) string {
	if id := commit(ctx, old); id != "" && ask(ctx, "merge-base", id, cmp.Or(commit(ctx, head), id)) != id {
		return old + "^{tree}"
	}
	return old
}
