package loader

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/shell"
	"github.com/kdiff/kdiff/loader/internal/discover"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/git"
	"github.com/kdiff/kdiff/loader/manifest"
)

// unseenParts tells of what a change in git may reach, and no target has told of.
type unseenParts struct {
	discover.Settings
	// named are the paths that the user gave.
	named   []string
	targets []discover.Target
	gaps    []manifest.Gap
}

func (u *unseenParts) add(name, message, fix string) {
	if u.Selected(name) && u.InScope(name) && !slices.ContainsFunc(u.targets, func(t discover.Target) bool { return t.Reads(name) }) {
		u.gaps = append(u.gaps, manifest.Gap{Message: message, Fix: fix, Location: manifest.Location{File: name}})
	}
}

func (u *unseenParts) addSubmodules(names []string) {
	for _, name := range names {
		u.add(name, "the submodule "+name+" changes, and this clone lacks one of its two commits", "in a checkout that has the submodule, get them:\n  "+files.SubmoduleCommand)
	}
}

// addLinks is for the links that turn away from a folder of manifests.
func (u *unseenParts) addLinks(before, after *files.Tree, changed map[string]bool, arguments []string) {
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		if before.Target(name) == name {
			continue
		}
		was, now, hasTurned := turnOf(before, after, name)
		if was == now || !slices.ContainsFunc(before.List(was), files.HasManifestExtension) ||
			slices.ContainsFunc(u.targets, func(t discover.Target) bool { return t.Reads(was) && t.Reads(now) }) || slices.Contains(u.named, name) && hasTurned {
			continue
		}
		switch message := "the link " + name + " no longer leads to " + was; {
		case hasTurned:
			u.add(name, message, "if it is applied, name it:\n  "+shell.Join(slices.Concat([]string{"kdiff"}, arguments, []string{"./" + name})...))
		case after.IsDir(now):
			u.add(name, message, "if it is applied, compare the two folders:\n  "+shell.Join("kdiff", "./"+was, "./"+now))
		default:
			u.add(name, message+", or to any folder", "if it is applied, mend it")
		}
	}
}

// addLacking is for the other files of a partial clone. Any of them may take a changed file in, or refer to its objects.
func (u *unseenParts) addLacking(after *git.Snapshot) {
	if names := after.Lacking(); len(names) > 0 {
		u.gaps = append(u.gaps, manifest.Gap{
			Message: fmt.Sprintf("this partial clone lacks %s, so what the change does to them is not seen", phrase.Counted(len(names), "other file")),
			Fix:     "have git fetch them, and run kdiff again:\n  " + after.FetchCommand(), Location: manifest.Location{File: names[0]},
		})
	}
}

func (u *unseenParts) allTargets() []discover.Target {
	if len(u.gaps) == 0 {
		return u.targets
	}
	return append(u.targets, discover.Target{Name: "unseen files", Gaps: u.gaps})
}
