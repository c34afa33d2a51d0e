package repository

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/kdiff/kdiff/loader"
)

// event holds the parts of a webhook payload that say what changed.
type event struct {
	PullRequest struct {
		Base, Head struct{ SHA string }
	} `json:"pull_request"`
	MergeGroup struct {
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
	Before, Ref string
	Deleted     bool
	Repository  struct {
		DefaultBranch string `json:"default_branch"`
	}
}

// ErrFirstPush says that the event has no old side.
var ErrFirstPush = errors.New("this push creates the default branch")

// ForGitHub finds the two sides of the event that started a workflow.
func ForGitHub(ctx context.Context) (loader.Revisions, error) {
	name, path := os.Getenv("GITHUB_EVENT_NAME"), os.Getenv("GITHUB_EVENT_PATH")
	if name == "" || path == "" {
		return loader.Revisions{}, errors.New("GITHUB_EVENT_NAME and GITHUB_EVENT_PATH are not set; outside GitHub Actions, use kdiff --base REF")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return loader.Revisions{}, err
	}
	var e event
	if err := json.Unmarshal(data, &e); err != nil {
		return loader.Revisions{}, fmt.Errorf("%s: %w", path, err)
	}
	revisions := loader.Revisions{Head: "HEAD"}
	switch name {
	case "pull_request", "pull_request_target":
		revisions = e.pullRequest(ctx)
	case "merge_group":
		revisions.Base = exactly(ctx, e.MergeGroup.BaseSHA, "HEAD")
	case "push":
		revisions.Base, err = e.pushBase(ctx)
	}
	if revisions.Base == "" && err == nil {
		err = fmt.Errorf("this %s event does not say what changed; give the action a base, or kdiff --base REF", name)
	}
	return revisions, err
}

func (e event) pullRequest(ctx context.Context) loader.Revisions {
	// The raw commit names its parents even in a clone that is too shallow to hold them.
	header, _, _ := strings.Cut(ask(ctx, "cat-file", "commit", "HEAD"), "\n\n")
	var parents []string
	for line := range strings.SplitSeq(header, "\n") {
		if parent, found := strings.CutPrefix(line, "parent "); found {
			parents = append(parents, parent)
		}
	}
	// The payload's base can be older than the test merge's, and would pull in others' changes.
	if len(parents) == 2 && parents[1] == e.PullRequest.Head.SHA {
		return loader.Revisions{Base: exactly(ctx, parents[0], "HEAD"), Head: "HEAD"}
	}
	return loader.Revisions{Base: e.PullRequest.Base.SHA, Head: e.PullRequest.Head.SHA}
}

func (e event) pushBase(ctx context.Context) (string, error) {
	created, onDefault := strings.Trim(e.Before, "0") == "", e.Ref == "refs/heads/"+e.Repository.DefaultBranch
	switch {
	case e.Deleted:
		return "HEAD", nil
	case created && onDefault:
		return "", ErrFirstPush
	case created || !onDefault && commit(ctx, e.Before) == "":
		// A new branch has no past of its own, and a forced push can leave it out of reach.
		return "origin/" + e.Repository.DefaultBranch, nil
	}
	// After a forced push, the cluster holds what the branch has lost.
	return exactly(ctx, e.Before, "HEAD"), nil
}

// ForPeople names the two sides as someone with the pull request's branch checked out would. The test merge is not in their clone.
func ForPeople(revisions loader.Revisions) loader.Revisions {
	if base := os.Getenv("GITHUB_BASE_REF"); base != "" {
		return loader.Revisions{Base: "origin/" + base}
	}
	return loader.Revisions{Base: revisions.Base}
}
