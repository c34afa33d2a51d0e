package discover

import (
	"slices"

	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

func entriesOf(result render.Result) []render.Entry {
	return slices.Concat(lists.Map(result.Entries, func(list func() []render.Entry) []render.Entry { return list() })...)
}

// observeUnmatched notes the entries of kustomizations that the change leaves matching nothing.
func (c *comparison) observeUnmatched(targets []Target) {
	if c.before.Tree.IsEmpty() {
		return
	}
	entries := parallel.Map(targets, func(t Target) []render.Entry { return entriesOf(t.New) })
	// A component or a base need not fit all of its users.
	fitsSome := map[string]bool{}
	for _, e := range slices.Concat(entries...) {
		fitsSome[e.Content] = fitsSome[e.Content] || e.MayMatch
	}
	parallel.Range(len(targets), func(i int) {
		t := &targets[i]
		for _, e := range entries[i] {
			if e.MayMatch || e.IsShared && fitsSome[e.Content] || t.Old.Failed {
				continue
			}
			if verb := c.fateOf(e, t); verb != "" && !e.HasEffect() {
				t.New.Observations = append(slices.Clip(t.New.Observations), manifest.Observation{
					Kind: manifest.Unmatched, Message: e.Title + " " + verb, Location: e.Locate(), Fix: "correct what it selects, or take it out",
				})
			}
		}
	})
}

// fateOf says what is new about an entry that matches nothing, or returns "".
func (c *comparison) fateOf(e render.Entry, t *Target) string {
	olds := entriesOf(t.Old)
	i := slices.IndexFunc(olds, func(old render.Entry) bool { return old.Content == e.Content })
	switch {
	case i >= 0 && e.IsBroad && e.IsShared:
	case i >= 0 && (olds[i].MayMatch || olds[i].HasEffect()):
		return "no longer matches anything"
	case i < 0 && (!e.IsShared || slices.ContainsFunc(e.Files, c.Changed) || len(e.Files) == 0 && c.Changed(files.Relative(c.after.Tree.Display("."), e.Locate().File))):
		return "matches nothing"
	}
	return ""
}
