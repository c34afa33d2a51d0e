package kustomize

import (
	"io/fs"
	"path/filepath"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/kustomize/incremental"
)

// shownLayer is a layer of a fileSystem, as an incremental build takes it.
type shownLayer struct {
	system *fileSystem
	*layer
}

func (s shownLayer) Spec() *types.Kustomization { return s.system.specOf(s.layer) }

func (s shownLayer) Enter(entry string) incremental.Layer {
	p := s.system.plan
	name := p.Tree.Join(s.dir, entry)
	if p.layers[name] == nil && p.read[name] == nil && p.virtual[name] == nil {
		name = p.Tree.Target(name)
	}
	if l := p.layers[name]; l != nil && !filepath.IsAbs(entry) {
		return shownLayer{s.system, l}
	}
	return nil
}

func (s shownLayer) Read(entry string) ([]byte, error) {
	p := s.system.plan
	dir, base, err := s.system.CleanedAbs(p.Tree.Absolute(p.Tree.Join(s.dir, entry)))
	if err != nil {
		return nil, err
	}
	if isURL(entry) || !p.request.Unrestricted && !files.Within(files.Relative(p.Tree.Absolute(s.dir), string(dir)), ".") {
		return nil, fs.ErrPermission
	}
	return s.system.ReadFile(filepath.Join(string(dir), base))
}
