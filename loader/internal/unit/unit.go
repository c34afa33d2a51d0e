// Package unit describes one side of a target before it is rendered.
package unit

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/kustomize"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Unit is what is applied as one. Equal settings and equal inputs give equal objects.
type Unit struct {
	Dir      string
	Delivery manifest.Delivery
	// Inputs are the files that Render reads.
	Inputs []string
	// Settings is a digest of everything else that Render depends on.
	Settings string
	Render   func(context.Context) render.Result
}

// Definition is an object that has a controller apply a folder.
type Definition struct {
	Object *manifest.Object
	// Source identifies the repository that the folder is taken from.
	Source string
	// Cascades says that deleting the object deletes what it applied.
	Cascades bool
	// Destination is where it applies. The zero value is the cluster that holds the object itself.
	Destination Destination
	// On returns the unit that it makes of a tree, or nil if the folder is not there.
	On func(*Builder) *Unit
}

// Destination is a cluster as a definition names it. At most one field is set.
type Destination struct {
	// Server and Name are Argo CD's two ways to name a cluster.
	Server, Name string
	// KubeConfig is the object that holds Flux's way into a cluster.
	KubeConfig string
}

// Builder is a tree, with the means to render it.
type Builder struct {
	*kustomize.Index
	// SourceRoots are the folders that the paths of definitions may be relative to.
	SourceRoots []string
	// Unrestricted reports whether the kustomizations of a root may read files outside their folders.
	Unrestricted func(dir string) bool
}

// Folder finds the folder at a definition's path, and the source root that leads to it.
func (b *Builder) Folder(written string) (dir, root string, found bool) {
	if strings.Contains(written, "{{") || strings.Contains(written, "${") {
		return "", "", false
	}
	for _, root := range b.SourceRoots {
		if dir, isDir, err := b.Tree.Resolve(path.Join(root, written)); err == nil && isDir && files.Within(dir, ".") {
			return dir, root, true
		}
	}
	return "", "", false
}

// Kustomize returns the unit of a kustomize build.
func (b *Builder) Kustomize(request kustomize.Request) *Unit {
	u := &Unit{Dir: request.Dir, Inputs: b.Inputs(request)}
	if request.Override != nil {
		u.Settings = render.Digest(document.Encode(request.Override.Spec))
	}
	u.Render = func(ctx context.Context) render.Result {
		request := request
		request.Unrestricted = request.Unrestricted || b.Unrestricted(request.Dir)
		return b.Build(ctx, request)
	}
	return u
}

// Chart returns the unit of a Helm release.
func (b *Builder) Chart(release helm.Release) *Unit {
	return &Unit{
		Dir: release.Dir, Delivery: b.Helm.Delivery(), Inputs: helm.Inputs(b.Tree, release.Dir),
		Settings: render.Digest(document.Encode(release)),
		Render:   func(ctx context.Context) render.Result { return b.Helm.Render(ctx, b.Tree, release) },
	}
}

// Files returns the unit of some plain manifests.
func (b *Builder) Files(dir string, names []string) *Unit {
	u := &Unit{Dir: dir}
	for _, name := range names {
		u.Inputs = append(u.Inputs, name)
		if target, _, err := b.Tree.Resolve(name); err == nil && target != name {
			u.Inputs = append(u.Inputs, target)
		}
	}
	u.Render = func(context.Context) (result render.Result) {
		for _, name := range names {
			result.Add(render.Found(b.Tree, name))
		}
		return result
	}
	return u
}

// Then returns u with a further step after rendering, whose settings the digest covers.
func (u *Unit) Then(settings any, step func(render.Result) render.Result) *Unit {
	longer := *u
	longer.Settings = render.Digest([]byte(u.Settings), document.Encode(settings))
	longer.Render = func(ctx context.Context) render.Result { return step(u.Render(ctx)) }
	return &longer
}

// Omitting returns u with further parts that are left out.
func (u *Unit) Omitting(omissions []render.Omission) *Unit {
	if len(omissions) == 0 {
		return u
	}
	digests := lists.Map(omissions, func(o render.Omission) string { return o.Subject + o.Content })
	return u.Then(digests, func(result render.Result) render.Result {
		result.Omissions = slices.Concat(result.Omissions, omissions)
		return result
	})
}

// Fixed returns a unit whose result is known without rendering.
func Fixed(dir string, result render.Result) *Unit {
	return &Unit{Dir: dir, Settings: render.Digest(document.Encode(result)), Render: func(context.Context) render.Result { return result }}
}
