package main

import (
	"bytes"
	"context"
	"path/filepath"
	"sync"

	"github.com/kdiff/kdiff/cmd/kdiff/internal/config"
	"github.com/kdiff/kdiff/cmd/kdiff/internal/repository"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/loader"
)

// watchConfig starts to read the config on both sides of a comparison of revisions, while the manifests load.
func (s *session) watchConfig(ctx context.Context, revisions loader.Revisions) {
	name := config.FileName
	if s.configFile != "" {
		name = relativeTo(s.base, resolved(within(s.workingDir, s.configFile)))
	}
	if !filepath.IsLocal(name) {
		return
	}
	root := s.base
	s.weakenings = sync.OnceValue(func() []string {
		was, now := repository.BothSides(ctx, root, revisions, name)
		return weakenings(name, was, now)
	})
	go s.weakenings()
}

// watchConfigs is for two folders that each have a config at their top.
func (s *session) watchConfigs(oldPath, newPath string) {
	name := filepath.Join(newPath, config.FileName)
	if sameFile(name, s.configFile) {
		was, _ := config.Read(filepath.Join(oldPath, config.FileName)) //nolint:errcheck // No config is the one that checks everything.
		now, _ := config.Read(name)                                    //nolint:errcheck // It has just been loaded.
		s.weakenings = func() []string { return weakenings(filepath.ToSlash(name), was, now) }
	}
}

// weakenings takes an old config that does not parse to have checked everything.
func weakenings(name string, was, now []byte) []string {
	if bytes.Equal(was, now) {
		return nil
	}
	parse := func(data []byte) *config.Config {
		if c, err := config.Parse(data); err == nil {
			return c
		}
		return &config.Config{}
	}
	return lists.Map(parse(now).Weakenings(parse(was)), func(how string) string { return "this change edits " + name + ", which now " + how })
}
