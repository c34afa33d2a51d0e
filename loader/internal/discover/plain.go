package discover

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

// plainFile is a manifest that no kustomization, chart or definition takes in.
type plainFile struct {
	name             string
	isNew, isTouched bool
	render.Result
}

// isStandalone reports whether neither a kustomization nor a chart takes a file in.
func (s *side) isStandalone(name string) bool {
	_, isConsumed := s.consumers[name]
	return !isConsumed && !s.isInChart(name)
}

// isUnlisted reports whether a standalone file stands beside a kustomization, or beside files that one takes in.
func (s *side) isUnlisted(name string) bool {
	dir := files.Parent(name)
	return s.Kustomization(dir) != nil || s.consumed[dir]
}

// plainTargets groups the manifests that none of the pairs reads.
func (c *comparison) plainTargets(pairs []*pair) (targets []Target) {
	olds, news, gaps := c.plainNames(pairs)
	groups := groupAlternatives(c.readPlain(olds, news), c.Apart)
	for _, dir := range slices.Sorted(maps.Keys(groups)) {
		if slices.ContainsFunc(groups[dir], func(file plainFile) bool { return file.isTouched && c.InScope(file.name) }) {
			targets = append(targets, c.plainTarget(dir, groups[dir], len(groups) > 1 || !c.AllPlain))
		}
	}
	if len(gaps) > 0 {
		targets = append(targets, Target{Name: "unlisted files", Gaps: gaps})
	}
	return targets
}

// readPlain returns the files that are manifests on either side, or nothing if the change touches none.
func (c *comparison) readPlain(olds, news []string) (plain []plainFile) {
	for i, name := range slices.Concat(olds, news) {
		_, wasPlain := slices.BinarySearch(olds, name)
		_, isPlain := slices.BinarySearch(news, name)
		isTouched := c.AllPlain || wasPlain != isPlain || c.Changed(name) || c.Changed(c.after.Tree.Target(name))
		plain = append(plain, plainFile{name: name, isNew: i >= len(olds), isTouched: isTouched})
	}
	if !slices.ContainsFunc(plain, func(file plainFile) bool { return file.isTouched }) {
		return nil
	}
	c.after.Tree.Prefetch(news)
	parallel.Range(len(plain), func(i int) {
		switch file := &plain[i]; {
		case file.isTouched && !file.isNew:
			file.Result = render.Found(c.before.Tree, file.name)
		case file.isTouched:
			file.Result = render.Found(c.after.Tree, file.name)
		default:
			if data := c.after.Tree.Peek(file.name); bytes.Contains(data, []byte("apiVersion")) || document.IsWide(data) {
				file.Objects = render.Found(c.after.Tree, file.name).Objects
			}
		}
	})
	isManifest := map[string]bool{}
	for _, file := range plain {
		isManifest[file.name] = isManifest[file.name] || file.IsManifest()
	}
	return slices.DeleteFunc(plain, func(file plainFile) bool { return !isManifest[file.name] })
}

// plainNames returns each side's plain manifests, and a gap for each changed one that looks left out by mistake.
func (c *comparison) plainNames(pairs []*pair) (olds, news []string, gaps []manifest.Gap) {
	var oldCandidates, newCandidates []*candidate
	for _, p := range pairs {
		if p.old != nil && p.old.definition != nil {
			oldCandidates = append(oldCandidates, p.old)
		}
		if p.new != nil && p.new.definition != nil {
			newCandidates = append(newCandidates, p.new)
		}
	}
	oldApplied, newApplied := inputsOf(oldCandidates), inputsOf(newCandidates)
	wasUnlisted := map[string]bool{} // By content, since a file may move.
	for _, name := range c.before.manifests {
		switch {
		case !c.before.isStandalone(name) || oldApplied[name] || !c.Selected(name):
		case newApplied[name] && c.after.isStandalone(name) && !c.Changed(name): // A definition takes it up as it is.
		case !c.before.isUnlisted(name):
			olds = append(olds, name)
		case c.Changed(name):
			data := c.before.Tree.Peek(name)
			wasUnlisted[string(data)] = true
		}
	}
	for _, name := range c.after.manifests {
		_, wasPlain := slices.BinarySearch(olds, name)
		switch {
		case !c.after.isStandalone(name) || newApplied[name] || oldApplied[name] || c.after.isDropped(name) || !c.Selected(name):
		case !c.after.isUnlisted(name) || wasPlain && c.after.Kustomization(files.Parent(name)) == nil:
			news = append(news, name)
		case c.Changed(name) && c.InScope(name):
			data := c.after.Tree.Peek(name)
			if objects := render.Found(c.after.Tree, name).Objects; len(objects) > 0 && !wasUnlisted[string(data)] {
				gaps = append(gaps, manifest.Gap{
					Message: "no kustomization lists " + c.after.Tree.Display(name) + ", so it is taken not to be applied",
					Fix:     "list it in a kustomization, or give kdiff its two versions as files", Location: objects[0].Source.Locate(nil),
				})
			}
		}
	}
	return olds, news, gaps
}

func (c *comparison) plainTarget(dir string, group []plainFile, isNamedByFiles bool) Target {
	if dir == "" && isNamedByFiles {
		dir = files.Parent(strings.TrimSuffix(group[0].name, "/"))
		for _, file := range group {
			dir = files.CommonFolder(dir, file.name)
		}
	}
	// An object is in scope if either side has it in a file that is, so that a move is no deletion.
	inScope := map[kube.ID]bool{}
	isNarrowed := slices.ContainsFunc(group, func(file plainFile) bool { return !c.InScope(file.name) })
	for _, file := range group {
		for i := 0; isNarrowed && i < len(file.Objects) && c.InScope(file.name); i++ {
			inScope[kube.IDOf(file.Objects[i])] = true
		}
	}
	target := Target{Name: c.after.Tree.Display(dir), Folder: c.after.Tree.Display(dir)}
	for _, file := range group {
		result := file.Result
		if !c.InScope(file.name) {
			result = render.Result{}
			for _, object := range file.Objects {
				if inScope[kube.IDOf(object)] {
					result.Objects = append(result.Objects, object)
				} else if file.isNew {
					target.OutOfScope = append(target.OutOfScope, object)
				}
			}
		}
		if file.isNew {
			target.New.Add(result)
		} else {
			target.Old.Add(result)
		}
	}
	return target
}
