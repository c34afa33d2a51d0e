// Package repository decides which revisions to compare in a git hook and in GitHub Actions.
package repository

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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
