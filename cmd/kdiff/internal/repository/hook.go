package repository

import (
	"context"
	"os"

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
		return Hook{Change: loader.Revisions{Base: from, Head: to}}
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
