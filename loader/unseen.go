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
	targets []discover.Target
	gaps    []manifest.Gap
}

func (u *unseenParts) add(name, message, advice, command string) {
	if u.Selected(name) && u.InScope(name) && !slices.ContainsFunc(u.targets, func(t discover.Target) bool { return t.Reads(name) }) {
		u.gaps = append(u.gaps, manifest.Gap{Message: message, Fix: advice + ":\n  " + command, Location: manifest.Location{File: name}})
	}
}

func (u *unseenParts) addSubmodules(names []string) {
	for _, name := range names {
		u.add(name, "the submodule "+name+" changes, and this clone lacks one of its two commits", "get them, and run kdiff again", files.SubmoduleCommand)
	}
}

// addLinks is for the links that turn from one folder of manifests to another.
func (u *unseenParts) addLinks(before, after *files.Tree, changed map[string]bool, arguments []string) {
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		was, now, hasTurned := turnOf(before, after, name)
		isRead := func(t discover.Target) bool { return t.Reads(now) }
		if hasTurned && slices.ContainsFunc(after.List(now), files.HasManifestExtension) && !slices.ContainsFunc(u.targets, isRead) {
			u.add(name, fmt.Sprintf("the link %s now leads to %s, and no longer to %s", name, now, was), "if it is applied, name it",
				shell.Join(slices.Concat([]string{"kdiff"}, arguments, []string{"./" + name})...))
		}
	}
}

// turnOf returns the folders of the repository that a path leads to on each side, and whether they differ.
func turnOf(before, after *files.Tree, name string) (was, now string, hasTurned bool) {
	was, now = before.Target(name), after.Target(name)
	return was, now, was != now && files.Within(was, ".") && files.Within(now, ".") && before.IsDir(was) && after.IsDir(now)
}

// addLacking is for the unchanged files of a partial clone. Any of them may take a changed file in, or refer to its objects.
func (u *unseenParts) addLacking(after *git.Snapshot) {
	if names := after.Lacking(); len(names) > 0 && len(u.targets) > 0 {
		u.gaps = append(u.gaps, manifest.Gap{
			Message: fmt.Sprintf("this partial clone lacks %s, so what the change does to them is not seen", phrase.Counted(len(names), "unchanged YAML file")),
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
