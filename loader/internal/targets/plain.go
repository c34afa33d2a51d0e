package targets

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

// plainFile is a manifest that no kustomization, chart or definition takes in.
type plainFile struct {
	name  string
	isNew bool
	render.Result
}

// isLoose reports whether neither a kustomization nor a chart takes a file in.
func (s *side) isLoose(name string) bool {
	_, isConsumed := s.consumers[name]
	return !isConsumed && !s.isInChart(name)
}

// isUnlisted reports whether a loose file stands beside a kustomization, or beside files that one takes in.
func (s *side) isUnlisted(name string) bool {
	dir := files.Parent(name)
	return s.Node(dir) != nil || s.consumed[dir]
}

// plainTargets groups the manifests that none of the pairs reads.
func (c *comparison) plainTargets(pairs []*pair) []Target {
	olds, news, gaps := c.plainNames(pairs)
	isTouched := func(name string) bool {
		target, _, _ := c.after.Tree.Resolve(name)
		return c.Changed(name) || target != name && c.Changed(target)
	}
	var plain []plainFile
	if c.AllPlain || !slices.Equal(olds, news) || slices.ContainsFunc(news, isTouched) {
		for _, name := range olds {
			plain = append(plain, plainFile{name: name})
		}
		for _, name := range news {
			plain = append(plain, plainFile{name: name, isNew: true})
		}
	}
	touched := map[string]bool{}
	for _, file := range plain {
		_, wasPlain := slices.BinarySearch(olds, file.name)
		_, isPlain := slices.BinarySearch(news, file.name)
		touched[file.name] = c.AllPlain || wasPlain != isPlain || isTouched(file.name)
	}
	c.after.Tree.Prefetch(news)
	parallel.Range(len(plain), func(i int) {
		file, tree := &plain[i], c.after.Tree
		if !file.isNew && touched[file.name] {
			tree = c.before.Tree
		}
		if touched[file.name] {
			file.Result = render.Found(tree, file.name)
		} else if data, _ := tree.Read(file.name); bytes.Contains(data, []byte("apiVersion")) || document.IsWide(data) {
			file.Objects = render.Found(tree, file.name).Objects
		}
	})
	plain = slices.DeleteFunc(plain, func(file plainFile) bool { return len(file.Objects)+len(file.Faults) == 0 })

	var targets []Target
	groups := groupAlternatives(plain)
	for _, dir := range slices.Sorted(maps.Keys(groups)) {
		if slices.ContainsFunc(groups[dir], func(file plainFile) bool { return touched[file.name] && c.InScope(file.name) }) {
			targets = append(targets, c.plainTarget(dir, groups[dir], len(groups) > 1 || !c.AllPlain))
		}
	}
	if len(gaps) > 0 {
		targets = append(targets, Target{Name: "unlisted files", Gaps: gaps})
	}
	return targets
}

// plainNames returns each side's plain manifests, and a gap for each changed one that looks left out by mistake.
func (c *comparison) plainNames(pairs []*pair) (olds, news []string, gaps []manifest.Gap) {
	var oldMembers, newMembers []*member
	for _, p := range pairs {
		if p.old != nil && p.old.definition != nil {
			oldMembers = append(oldMembers, p.old)
		}
		if p.new != nil && p.new.definition != nil {
			newMembers = append(newMembers, p.new)
		}
	}
	oldClaims, newClaims := claimsOf(oldMembers), claimsOf(newMembers)
	for _, name := range c.before.manifests {
		if c.before.isLoose(name) && !oldClaims[name] && !c.before.isUnlisted(name) && c.Selected(name) {
			olds = append(olds, name)
		}
	}
	for _, name := range c.after.manifests {
		_, wasPlain := slices.BinarySearch(olds, name)
		switch {
		case !c.after.isLoose(name) || newClaims[name] || oldClaims[name] || c.after.isDropped(name) || !c.Selected(name):
		case !c.after.isUnlisted(name) || wasPlain && c.after.Node(files.Parent(name)) == nil:
			news = append(news, name)
		case c.Changed(name) && c.InScope(name):
			if objects := render.Found(c.after.Tree, name).Objects; len(objects) > 0 {
				gaps = append(gaps, manifest.Gap{
					Message: "no kustomization lists " + c.after.Tree.Display(name) + ", so it is taken not to be applied",
					Fix:     "list it in a kustomization, or compare it alone with kdiff OLD NEW", Location: objects[0].Source.Locate(nil),
				})
			}
		}
	}
	return olds, news, gaps
}

// groupAlternatives splits off the folders that define the same object as another. Each is the
// highest folder that the other is not in. The rest is the group "".
func groupAlternatives(plain []plainFile) map[string][]plainFile {
	isAlternative := map[string]bool{}
	lastSeen := [2]map[render.Identity]string{{}, {}}
	isSpread := slices.ContainsFunc(plain, func(file plainFile) bool { return files.Parent(file.name) != files.Parent(plain[0].name) })
	for _, file := range plain {
		dir, seen := files.Parent(file.name), lastSeen[oneIf(file.isNew)]
		for i := 0; isSpread && i < len(file.Objects); i++ {
			identity := render.IdentityOf(file.Objects[i])
			if other, isKnown := seen[identity]; isKnown && other != dir {
				common := files.CommonFolder(dir, other)
				isAlternative[branch(common, dir)], isAlternative[branch(common, other)] = true, true
			}
			seen[identity] = dir
		}
	}
	groups := map[string][]plainFile{}
	for _, file := range plain {
		dir := files.Parent(file.name)
		for dir != "." && !isAlternative[dir] {
			dir = files.Parent(dir)
		}
		if dir == "." {
			dir = ""
		}
		groups[dir] = append(groups[dir], file)
	}
	return groups
}

// branch returns the child of common that leads to dir, or "" if dir is common.
func branch(common, dir string) string {
	for dir != common && files.Parent(dir) != common {
		dir = files.Parent(dir)
	}
	if dir == common {
		return ""
	}
	return dir
}

func (c *comparison) plainTarget(dir string, group []plainFile, isNamedByFiles bool) Target {
	if dir == "" && isNamedByFiles {
		dir = files.Parent(strings.TrimSuffix(group[0].name, "/"))
		for _, file := range group {
			dir = files.CommonFolder(dir, file.name)
		}
	}
	// An object is in scope if either side has it in a file that is, so that a move is no deletion.
	inScope := map[render.Identity]bool{}
	isNarrowed := slices.ContainsFunc(group, func(file plainFile) bool { return !c.InScope(file.name) })
	for _, file := range group {
		for i := 0; isNarrowed && i < len(file.Objects) && c.InScope(file.name); i++ {
			inScope[render.IdentityOf(file.Objects[i])] = true
		}
	}
	target := Target{Name: c.after.Tree.Display(dir)}
	for _, file := range group {
		result := file.Result
		if !c.InScope(file.name) {
			result = render.Result{}
			for _, object := range file.Objects {
				if inScope[render.IdentityOf(object)] {
					result.Objects = append(result.Objects, object)
				} else if file.isNew {
					target.Bystanders = append(target.Bystanders, object)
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
