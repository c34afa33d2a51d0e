package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/cmd/kdiff/internal/config"
	"github.com/kdiff/kdiff/cmd/kdiff/internal/repository"
	"github.com/kdiff/kdiff/loader"
	"github.com/kdiff/kdiff/loader/manifest"
	"github.com/kdiff/kdiff/report"
)

func (s *session) compare(ctx context.Context, paths []string) (status, error) {
	read, err := s.sourceOf(ctx, paths)
	if err != nil {
		return failed, err
	}
	return s.check(ctx, read, paths)
}

// sourceOf prepares the session for the comparison that the arguments name.
func (s *session) sourceOf(ctx context.Context, paths []string) (source, error) {
	r := s.revisions
	inGit := r.Staged || r.Base != "" || r.Head != "" || len(paths) < 2
	switch {
	case r.Head != "" && (r.Base == "" || r.Staged):
		return nil, errors.New("--head needs --base, and does not go with --staged")
	case !inGit && len(paths) > 2:
		return nil, fmt.Errorf("give two paths to compare, not %d; several paths narrow only --staged and --base\nsee kdiff --help", len(paths))
	case inGit && slices.Contains(paths, "-"):
		return nil, errors.New("standard input needs a second path to compare it with, as in: kdiff - app/")
	}
	if err := s.prepare(ctx, folderOf(append([]string{"."}, paths...)[len(paths)])); err != nil {
		return nil, err
	}
	if inGit {
		return s.between(ctx, r, paths), nil
	}
	s.nameComparison(r, paths)
	s.watchConfigs(paths[0], paths[1])
	return func(options loader.Options) (*manifest.Change, error) {
		return loader.Paths(ctx, paths[0], paths[1], options)
	}, nil
}

// source is a call to the loader that still needs its options.
type source func(loader.Options) (*manifest.Change, error)

func (s *session) check(ctx context.Context, read source, paths []string) (status, error) {
	result, err := s.analyse(read)
	if err != nil {
		return failed, err
	}
	return s.publish(ctx, s.stdout, result, report.Options{}, paths)
}

// load shows progress on a terminal.
func (s *session) load(read source) (*manifest.Change, error) {
	options := s.loading
	if isTerminal(s.stderr) {
		meter := newProgress(s.stderr)
		defer meter.clear()
		options.Progress = meter.show
	}
	change, err := read(options)
	if err != nil {
		return nil, err
	}
	known := change.Targets
	// The config may put an unchanged target into the cluster of a changed one.
	if change.Rest != nil && slices.ContainsFunc(s.config.Targets, func(t config.Target) bool { return t.Cluster != "" }) {
		known = slices.Concat(change.Rest.Outline(), known)
	}
	for _, target := range known {
		s.targets[target.Name] = target
	}
	s.analysis.Acceptances = s.acceptances()
	return change, nil
}

func (s *session) analyse(read source) (*analyze.Result, error) {
	change, err := s.load(read)
	if err != nil {
		return nil, err
	}
	return analyze.Compare(change, s.analysis)
}

// between is inGit for the comparison that the run is about.
func (s *session) between(ctx context.Context, revisions loader.Revisions, paths []string) source {
	read := s.inGit(ctx, revisions, paths)
	s.revisionsCompared = &revisions
	s.nameComparison(revisions, paths)
	s.watchConfig(ctx, revisions)
	return read
}

func (s *session) inGit(ctx context.Context, revisions loader.Revisions, paths []string) source {
	revisions.Paths = paths
	root := repository.Root(".")
	// One path may name another repository than the one that kdiff was started in.
	if len(paths) == 1 {
		if folder := folderOf(paths[0]); repository.Root(folder) != root && repository.Root(folder) != "" {
			root = repository.Root(folder)
			revisions.Dir, revisions.Paths = folder, []string{relativeTo(folder, paths[0])}
		}
	}
	s.base = cmp.Or(root, s.base)
	return func(options loader.Options) (*manifest.Change, error) { return loader.Git(ctx, revisions, options) }
}

func (s *session) hook(ctx context.Context, paths []string) (status, error) {
	if err := s.prepare(ctx, "."); err != nil {
		return failed, err
	}
	hook := repository.ForHook(ctx, s.revisions.Base)
	if hook.Merging {
		return passed, nil
	}
	change, err := s.load(s.between(ctx, hook.Change, paths))
	if err != nil {
		return failed, err
	}
	// git commit -a stages into an index of its own, which is gone by the time that anyone pastes a command.
	if index := os.Getenv("GIT_INDEX_FILE"); strings.HasSuffix(index, ".lock") {
		s.nameComparison(loader.Revisions{Base: hook.Change.Base, Head: hook.Change.Head}, paths)
	}
	if hook.Committed != nil && len(change.Targets)+len(change.Problems) > 0 {
		if s.analysis.Baseline, err = s.analyse(s.inGit(ctx, *hook.Committed, paths)); err != nil {
			return failed, err
		}
	}
	result, err := analyze.Compare(change, s.analysis)
	if err != nil {
		return failed, err
	}
	notesMatter := s.verbose || slices.ContainsFunc(result.Findings, func(f analyze.Finding) bool { return f.Severity == analyze.Note && s.blocks(f) })
	return s.publish(ctx, s.stdout, result, report.Options{Brief: !notesMatter}, paths)
}

func (s *session) github(ctx context.Context, paths []string) (status, error) {
	s.output = cmp.Or(s.output, string(report.GitHub))
	read, err := s.sourceOfEvent(ctx, paths)
	if err != nil {
		return failed, err
	}
	return s.check(ctx, read, paths)
}

// sourceOfEvent is sourceOf for the event that started a GitHub workflow.
func (s *session) sourceOfEvent(ctx context.Context, paths []string) (source, error) {
	if err := s.prepare(ctx, "."); err != nil {
		return nil, err
	}
	if s.revisions.Base != "" {
		return s.between(ctx, loader.Revisions{Base: s.revisions.Base, Head: "HEAD"}, paths), nil
	}
	revisions, err := repository.ForGitHub(ctx)
	switch {
	case errors.Is(err, repository.ErrFirstPush):
		return s.everything(ctx, paths), nil
	case err != nil:
		return nil, err
	}
	read := s.between(ctx, revisions, paths)
	s.nameComparison(repository.ForPeople(revisions), paths)
	return read, nil
}

func (s *session) everything(ctx context.Context, paths []string) source {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	return func(options loader.Options) (*manifest.Change, error) { return loader.All(ctx, paths, options) }
}

func (s *session) upgrade(ctx context.Context, paths []string) (status, error) {
	if err := s.prepare(ctx, folderOf(append(slices.Clone(paths), ".")[0])); err != nil {
		return failed, err
	}
	s.nameComparison(loader.Revisions{}, paths)
	manifests, err := s.load(s.everything(ctx, paths))
	if err != nil {
		return failed, err
	}
	result, err := analyze.Upgrade(manifests, s.flags.upgrade, s.analysis)
	if err != nil {
		return failed, err
	}
	return s.publish(ctx, s.stdout, result, report.Options{}, paths)
}
