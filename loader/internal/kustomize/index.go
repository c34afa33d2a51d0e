// Package kustomize builds kustomizations in process, without the network and without plugins.
package kustomize

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/helm"
)

var fileNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// IsKustomization reports whether a file has one of the names that kustomize looks for.
func IsKustomization(name string) bool { return slices.Contains(fileNames, path.Base(name)) }

// Cache holds what has been parsed by its text, which repeats within a side and between sides.
type Cache struct {
	specs   parallel.Memo[string, parsedSpec]
	schemas parallel.Memo[string, []byte]
}

type parsedSpec struct {
	// spec is shared and read-only. After an error it holds what could be read.
	spec *types.Kustomization
	err  error
}

// Index knows which files the kustomizations of one tree refer to. It is safe for concurrent use.
type Index struct {
	Tree  *files.Tree
	Helm  *helm.Program
	Cache *Cache

	nodes parallel.Memo[string, *Node]
}

// Node is one kustomization.
type Node struct {
	// Files are the files that it names, whether they exist or not.
	Files []string
	// Folders are the kustomizations that it names.
	Folders []string

	// names are its own files, of which kustomize allows only one.
	names []string
	parsedSpec
}

// IsComponent reports whether the kustomization can only be part of another.
func (n *Node) IsComponent() bool { return n.spec.Kind == types.ComponentKind }

// OnlyGathers reports whether the kustomization passes its resources on as they are.
func (n *Node) OnlyGathers() bool {
	gathering := types.Kustomization{TypeMeta: n.spec.TypeMeta, MetaData: n.spec.MetaData, Resources: n.spec.Resources, SortOptions: n.spec.SortOptions}
	return n.err == nil && bytes.Equal(document.Encode(gathering), document.Encode(n.spec))
}

// Node returns the kustomization in a folder, or nil.
func (x *Index) Node(dir string) *Node {
	return x.nodes.Get(dir, func() *Node {
		node := &Node{names: x.filesIn(dir)}
		if len(node.names) == 0 {
			return nil
		}
		node.parsedSpec = x.parse(node.names[0])
		for _, name := range node.names {
			x.addReference(node, name)
		}
		x.addReferences(node, dir, node.spec)
		return node
	})
}

// filesIn asks the disk only about a folder that lists no kustomization, since a large tree has thousands.
func (x *Index) filesIn(dir string) []string {
	names := make([]string, len(fileNames))
	for i, name := range fileNames {
		names[i] = path.Join(dir, name)
	}
	isListed := slices.ContainsFunc(names, x.Tree.Lists)
	return slices.DeleteFunc(names, func(name string) bool { return isListed && !x.Tree.Lists(name) || !x.Tree.IsFile(name) })
}

func (x *Index) parse(name string) parsedSpec {
	data, err := x.Tree.Read(name)
	if err != nil {
		return parsedSpec{&types.Kustomization{}, err}
	}
	return x.Cache.specs.Get(string(data), func() parsedSpec {
		spec := &types.Kustomization{}
		file := document.Split(name, data)
		if fault := checkLimits(file); fault != nil {
			return parsedSpec{spec, fault.Problem}
		}
		err := spec.Unmarshal(file.Text)
		if err != nil {
			_ = yaml.Unmarshal(file.Text, spec) // What it refers to still says which files are its own.
		}
		spec.FixKustomization()
		return parsedSpec{spec, err}
	})
}

func checkLimits(file *document.File) *document.Fault {
	for _, d := range file.Documents {
		if fault := d.CheckLimits(); fault != nil {
			return fault
		}
	}
	return nil
}

func (x *Index) addReferences(node *Node, dir string, spec *types.Kustomization) {
	for _, written := range slices.Concat(spec.Resources, spec.Components, pathsIn(spec)) {
		x.addReference(node, x.Tree.Join(dir, written))
	}
	for _, entry := range slices.Concat(spec.Generators, spec.Transformers, spec.Validators) {
		for _, written := range x.pathsOfPlugin(dir, entry) {
			x.addReference(node, x.Tree.Join(dir, written))
		}
	}
	for _, chart := range spec.HelmCharts {
		x.addChart(node, dir, chart, spec.HelmGlobals)
	}
}

func (x *Index) addReference(node *Node, name string) {
	target, isDir, err := x.Tree.Resolve(name)
	if submodule, ok := errors.AsType[files.SubmoduleError](err); ok {
		name += "@" + submodule.Commit
	}
	switch {
	case isDir:
		node.Folders = append(node.Folders, target)
	case err == nil && target != name:
		node.Files = append(node.Files, name, target)
	default:
		node.Files = append(node.Files, name)
	}
}

func (x *Index) addChart(node *Node, dir string, chart types.HelmChart, globals *types.HelmGlobals) {
	node.Files = append(node.Files, helm.Inputs(x.Tree, x.chartFolder(dir, chart, globals))...)
	for _, written := range append([]string{chart.ValuesFile}, chart.AdditionalValuesFiles...) {
		if written != "" {
			x.addReference(node, x.Tree.Join(dir, written))
		}
	}
}

// pathsOfPlugin returns an entry's own path, and every string in its configuration that names a file.
func (x *Index) pathsOfPlugin(dir, entry string) (paths []string) {
	configs := []*document.File{document.Split("", []byte(entry))}
	if !isInline(entry) {
		paths, configs = []string{entry}, nil
		name := x.Tree.Join(dir, entry)
		for _, name := range append(x.Tree.List(name), name) {
			if file, fault := x.Tree.Open(name); fault == nil && !IsKustomization(name) {
				configs = append(configs, file)
			}
		}
	}
	for _, file := range configs {
		for _, d := range file.Documents {
			config, _ := d.Value()
			paths = append(paths, x.filesNamedIn(dir, config)...)
		}
	}
	return paths
}

// filesNamedIn returns, sorted, the strings of a plugin's configuration that are paths of files.
func (x *Index) filesNamedIn(dir string, config any) (paths []string) {
	document.Strings(config, "", func(_, text string) {
		if text = sourcePath(text); !strings.Contains(text, "\n") && !path.IsAbs(text) && x.Tree.IsFile(x.Tree.Join(dir, text)) {
			paths = append(paths, text)
		}
	})
	if chart, globals, isChart := chartOf(config); isChart {
		for _, name := range helm.Inputs(x.Tree, x.chartFolder(dir, chart, globals)) {
			paths = append(paths, x.Tree.Absolute(name))
		}
	}
	slices.Sort(paths)
	return paths
}

// Inputs returns the files that a build reads, in a fixed order.
func (x *Index) Inputs(request Request) []string {
	var inputs []string
	visited := map[string]bool{}
	var visit func(node *Node)
	visit = func(node *Node) {
		if node == nil {
			return
		}
		inputs = append(inputs, node.Files...)
		for _, dir := range node.Folders {
			if !visited[dir] {
				visited[dir] = true
				visit(x.Node(dir))
			}
		}
	}
	visit(x.Node(request.Dir))
	if request.Override != nil {
		added := &Node{}
		x.addReferences(added, request.Dir, &request.Override.Spec)
		visit(added)
	}
	return inputs
}
