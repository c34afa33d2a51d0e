// Package git reads revisions, the index and the working tree through the user's git program.
// It writes nothing to the repository and fetches nothing.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/files"
)

// Repository is an open repository. Close it when no snapshot will be read any more.
type Repository struct {
	// Root is the top of the working tree, without links.
	Root string

	ctx     context.Context
	blobs   blobs
	ignored parallel.Memo[string, []string]
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repository, error) {
	r := &Repository{Root: dir, ctx: ctx}
	r.blobs.command = func() *exec.Cmd { return r.command("cat-file", "--batch") }
	top, err := r.line("rev-parse", "--show-toplevel")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git is not on PATH; install it, or compare two paths with kdiff OLD NEW")
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, errors.New("not in a git repository; run kdiff in one, or compare two paths with kdiff OLD NEW")
	case err != nil:
		return nil, err
	}
	r.Root, err = files.RealPath(top)
	return r, err
}

// Close stops git, and returns the error that kept some file from being read, if any did.
func (r *Repository) Close() error { return r.blobs.close() }

func (r *Repository) command(arguments ...string) *exec.Cmd {
	command := exec.CommandContext(r.ctx, "git", arguments...)
	command.Dir = r.Root
	// A partial clone would fetch what it lacks. Older versions of git heed only the list of protocols.
	command.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "LC_ALL=C")
	return command
}

func (r *Repository) output(arguments ...string) (string, error) {
	out, err := r.command(arguments...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", fmt.Errorf("git %s: %s", arguments[0], bytes.TrimPrefix(bytes.TrimSpace(exit.Stderr), []byte("fatal: ")))
	}
	return string(out), err
}

func (r *Repository) line(arguments ...string) (string, error) {
	out, err := r.output(arguments...)
	return strings.TrimSuffix(out, "\n"), err
}

// records runs a command whose output is ended by NUL bytes.
func (r *Repository) records(arguments ...string) ([]string, error) {
	out, err := r.output(arguments...)
	records := strings.Split(out, "\x00")
	return records[:len(records)-1], err
}
