package discover

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/argocd"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/kustomize"
)

var plainName = document.Pattern(`^[\w.-]+$`)

// isProse holds for the files that are nearly always for people alone, and whose names YAML has no cause to escape.
func isProse(name string) bool {
	if !plainName().MatchString(path.Base(name)) {
		return false
	}
	return slices.Contains([]string{".md", ".rst", ".adoc", ".png", ".jpg", ".gif", ".svg"}, path.Ext(name)) ||
		slices.Contains([]string{"README", "LICENSE", "OWNERS", "OWNERS_ALIASES", "CODEOWNERS"}, path.Base(name))
}

// OnlyProse reports whether a change is to prose that nothing can read, so that no target needs to be looked for.
func OnlyProse(before, after *files.Tree, changed map[string]bool) bool {
	names := slices.Collect(maps.Keys(changed))
	if slices.ContainsFunc(names, func(name string) bool { return !isProse(name) || mayBeTakenUnnamed(before, after, name) }) {
		return false
	}
	var readers []string
	for _, name := range after.List(".") {
		if target := after.Target(name); target != name && slices.ContainsFunc(names, func(one string) bool { return files.Within(one, target) }) {
			return false
		}
		if files.HasManifestExtension(name) || kustomize.IsKustomization(name) || strings.HasSuffix(name, "sonnet") {
			readers = append(readers, name)
		}
	}
	after.Prefetch(readers)
	// A variable may stand for all of a name but its end.
	spellings := lists.Distinct(append(lists.Map(names, path.Base), lists.Map(names, func(name string) string { return "}" + cmp.Or(path.Ext(name), path.Base(name)) })...))
	index := &kustomize.Index{Tree: after, Helm: &helm.Renderer{}, Cache: &kustomize.Cache{}}
	return !slices.Contains(parallel.Map(readers, func(reader string) bool {
		text, err := after.Read(reader)
		if kustomize.IsKustomization(reader) && (bytes.Contains(text, []byte("generators")) || bytes.Contains(text, []byte("transformers"))) {
			// A plugin's configuration is in a file of any name.
			if k := index.Kustomization(files.Parent(reader)); k == nil || slices.ContainsFunc(k.Files, func(name string) bool { return changed[name] }) {
				return true
			}
		}
		return err != nil || document.IsWide(text) || takesWholeFolders(text) || slices.ContainsFunc(spellings, func(spelling string) bool { return spellsPath(text, spelling) })
	}), true)
}

// mayBeTakenUnnamed holds for a file of a chart, for a link, and for a file that makes or ends a folder, which a generator may list.
func mayBeTakenUnnamed(before, after *files.Tree, name string) bool {
	for dir := name; dir != "."; {
		if dir = files.Parent(dir); after.Lists(path.Join(dir, helm.ChartFile)) {
			return true
		}
	}
	return slices.ContainsFunc([]*files.Tree{before, after}, func(tree *files.Tree) bool {
		return tree.Target(name) != name || len(tree.List(files.Parent(name))) == 0
	})
}

// takesWholeFolders reports whether a file may have an Argo CD plugin, or a generator of files.
func takesWholeFolders(text []byte) bool {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	return has("source/plugin") || has("git/files") || argocd.MayHoldDefinitions(text) && (has("plugin") || has("files"))
}

// spellsPath passes over comments and addresses.
func spellsPath(text []byte, base string) bool {
	for from := 0; ; from += len(base) {
		i := bytes.Index(text[from:], []byte(base))
		if i < 0 {
			return false
		}
		from += i
		line := text[bytes.LastIndexByte(text[:from], '\n')+1 : from]
		word := line[bytes.LastIndexAny(line, " ,\"'")+1:]
		if !bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) && !bytes.Contains(word, []byte("://")) {
			return true
		}
	}
}
