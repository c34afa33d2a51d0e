// Package loader turns paths, standard input and git revisions into targets of objects.
// It opens no network connection and changes no input.
//
// kustomize writes deprecation warnings to os.Stderr and to the standard logger. While a
// kustomization that causes them is being built, both are pointed elsewhere.
package loader

import "io"

// Options adjust how input is found and rendered. The zero value is ready to use.
type Options struct {
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Include and Exclude select targets and plain manifests in folders. They are globs, with **,
	// over slash paths relative to Root. A folder matches everything below it.
	Include, Exclude []string
	// Separate are such globs for folders whose plain manifests are a target of their own.
	Separate []string
	// Root is the folder of the config file. The default is the root of the repository for Git,
	// and otherwise the working directory.
	Root string
	// SourceRoots are further folders, relative to Root, in which Flux and Argo CD paths are looked up.
	SourceRoots []string
	// Unrestricted reports whether a target's kustomizations may read files outside their folders.
	// It may be nil.
	Unrestricted func(target string) bool
	// EnableHelm renders charts that are on disk with the helm program.
	EnableHelm bool
	// HelmValues are values files for charts that are targets of their own.
	HelmValues []string
	// Namespace and KubeVersion are what charts are rendered for, where nothing else says. They may be empty.
	Namespace, KubeVersion string
	// Progress is told how many targets have been rendered. It may be nil, and is called concurrently.
	Progress func(done, total int)
}

// Revisions say which two states of a repository to compare.
type Revisions struct {
	// Dir is a folder in the repository. The default is the working directory.
	Dir string
	// Base makes the old side the merge base of Base and Head. Without it the old side is HEAD.
	Base string
	// Head is the new side. Without it the new side is the index if Staged, else the working tree.
	Head   string
	Staged bool
	// Paths, relative to Dir, narrow the change to the targets that lie in them or that they feed.
	Paths []string
}
