package loader

import (
	"context"
	"errors"
	"os"

	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

func readPath(name string, options Options) (render.Result, error) {
	var result render.Result
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		tree, err := files.OnDisk(name)
		if err != nil {
			return result, err
		}
		for _, file := range tree.List(".") {
			if files.HasManifestExtension(file) {
				result.Add(render.Found(tree, file))
			}
		}
		return result, nil
	}
	data, err := files.ReadFile(name)
	if name == "-" {
		data, err = files.ReadAll(options.Stdin, 0)
	}
	return render.Named(document.Split(name, data)), err
}

// Paths compares two files, folders, kustomize roots or charts. The path "-" is standard input.
func Paths(_ context.Context, oldPath, newPath string, options Options) (*manifest.Change, error) {
	before, oldErr := readPath(oldPath, options)
	after, newErr := readPath(newPath, options)
	target, problems := render.Pairing{Counterpart: func(string) string { return newPath }}.Pair(before, after)
	target.Name = newPath
	return &manifest.Change{Targets: []manifest.Target{target}, Problems: problems}, errors.Join(oldErr, newErr)
}

// All loads every manifest under the paths, as the new side of a change.
func All(ctx context.Context, paths []string, options Options) (*manifest.Change, error) {
	all := &manifest.Change{}
	for _, name := range paths {
		change, err := Paths(ctx, os.DevNull, name, options)
		if err != nil {
			return nil, err
		}
		all.Targets, all.Problems = append(all.Targets, change.Targets...), append(all.Problems, change.Problems...)
	}
	return all, nil
}

// Git compares two states of a repository.
func Git(context.Context, Revisions, Options) (*manifest.Change, error) {
	return nil, errors.New("git revisions cannot be read yet")
}
