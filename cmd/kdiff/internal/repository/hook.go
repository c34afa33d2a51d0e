package repository

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/kdiff/kdiff/loader"
)

// Hook is what a pre-commit hook compares.
type Hook struct {
	// Merging says that the commit concludes a merge, whose changes were judged on their own branch.
	Merging bool
	Change  loader.Revisions
	// Committed is the part of Change that HEAD has already, or nil.
	Committed *loader.Revisions
}

// ForHook compares the index with the point where the branch left base, since HEAD is not what
// is deployed. An empty base stands for origin/HEAD where there is one.
func ForHook(ctx context.Context, base string) Hook {
	if from, to := os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF"); from != "" && to != "" {
		return Hook{Change: loader.Revisions{Base: deployed(ctx, base, from, to), Head: to}}
	}
	if commit(ctx, "MERGE_HEAD") != "" {
		return Hook{Merging: true}
	}
	if base == "" {
		if base = ask(ctx, "merge-base", "refs/remotes/origin/HEAD", "HEAD"); base == "" || base == commit(ctx, "HEAD") {
			return Hook{Change: loader.Revisions{Staged: true}}
		}
	}
	return Hook{Change: loader.Revisions{Base: base, Staged: true}, Committed: &loader.Revisions{Base: base, Head: "HEAD"}}
}

// deployed returns the old side of a range. For a push, pre-commit starts the range at the branch's own last push,
// which is what is deployed only if the branch is the one that deploys.
func deployed(ctx context.Context, base, from, to string) string {
	branch, isPush := strings.CutPrefix(os.Getenv("PRE_COMMIT_REMOTE_BRANCH"), "refs/heads/")
	if !isPush {
		return cmp.Or(base, from)
	}
	remote := "refs/remotes/" + cmp.Or(os.Getenv("PRE_COMMIT_REMOTE_NAME"), "origin") + "/"
	for _, candidate := range []string{"refs/remotes/origin/HEAD", remote + "HEAD", remote + "main", remote + "master"} {
		if base == "" && commit(ctx, candidate) != "" {
			base = candidate
		}
	}
	if base == "" {
		return from
	}
	full := ask(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", base)
	if full == remote+branch || full == "refs/heads/"+branch {
		return exactly(ctx, from, to)
	}
	return cmp.Or(strings.TrimPrefix(full, "refs/remotes/"), base)
}
