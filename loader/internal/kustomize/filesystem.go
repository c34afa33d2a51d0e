package kustomize

import (
	"io/fs"
	"path/filepath"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/kdiff/kdiff/loader/internal/document"
)

// fileSystem shows kustomize a plan. A build calls only the two methods below.
type fileSystem struct {
	filesys.FileSystem
	plan *plan
	// own are the plan's kustomizations and virtual files.
	own     map[string][]byte
	rewrite func([]byte) []byte
}

// fileSystem writes the plan's kustomizations, with other specs for some layers.
func (p *plan) fileSystem(specs map[*layer]types.Kustomization) *fileSystem {
	system := &fileSystem{plan: p, own: map[string][]byte{}, rewrite: func(text []byte) []byte { return text }}
	for name, text := range p.virtual {
		system.own[name] = text
	}
	for _, l := range p.layers {
		spec, isReplaced := specs[l]
		if !isReplaced {
			spec = l.spec
		}
		spec.MetaData = &types.ObjectMeta{} // It may be all that is left, and kustomize refuses an empty file.
		system.own[l.file] = document.Encode(spec)
	}
	return system
}

// CleanedAbs splits a path, with links followed, into folder and file. Only the plan's folders exist.
func (s *fileSystem) CleanedAbs(absolute string) (filesys.ConfirmedDir, string, error) {
	tree := s.plan.Tree
	name := tree.Relative(absolute)
	if s.plan.layers[name] != nil {
		return filesys.ConfirmedDir(tree.Absolute(name)), "", nil
	}
	if _, isOwn := s.own[name]; !isOwn {
		target, isDir, err := tree.Resolve(name)
		switch name = target; {
		case err != nil:
			return "", "", err
		case isDir && s.plan.layers[name] == nil:
			return "", "", fs.ErrNotExist
		case isDir:
			return filesys.ConfirmedDir(tree.Absolute(name)), "", nil
		}
	}
	absolute = tree.Absolute(name)
	return filesys.ConfirmedDir(filepath.Dir(absolute)), filepath.Base(absolute), nil
}

// ReadFile gives YAML as UTF-8, and other files as they are.
func (s *fileSystem) ReadFile(absolute string) ([]byte, error) {
	name := s.plan.Tree.Relative(absolute)
	if text, isOwn := s.own[name]; isOwn {
		return text, nil
	}
	if file := s.plan.read[name]; file != nil {
		if slim := s.plan.slim[file]; slim != nil {
			return slim, nil
		}
		return s.rewrite(file.Text), nil
	}
	return s.plan.Tree.Read(name)
}
