package discover

import (
	"cmp"
	"slices"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
)

// joinMoved makes one target of a removed and an added one that hold mostly the same objects.
// The best matches go first, so that overlays that move together are not crossed.
func joinMoved(targets []Target) []Target {
	pairs := lists.Map(targets, func(t Target) pair { return t.pair })
	holders := map[kube.ID][]int{}
	indexes := map[int]map[kube.ID]string{}
	for i, p := range pairs {
		if p.new != nil || p.old.isRestOfSet() {
			continue
		}
		indexes[i] = map[kube.ID]string{}
		for _, object := range targets[i].Old.Objects {
			identity := kube.IDOf(object)
			holders[identity], indexes[i][identity] = append(holders[identity], i), string(object.Text)
		}
		for _, omission := range targets[i].Old.Omissions {
			identity := kube.ID{Name: omission.Subject}
			holders[identity], indexes[i][identity] = append(holders[identity], i), omission.Content
		}
	}
	type move struct{ from, to, shared, equal, sameName int }
	var moves []move
	for to, p := range pairs {
		if p.old != nil || p.new.isRestOfSet() || p.new.isLoneChart && p.new.Label != "" {
			continue
		}
		found := map[int]move{}
		count := func(identity kube.ID, text string) {
			for _, from := range holders[identity] {
				m := found[from]
				m.shared++
				m.equal += oneIf(indexes[from][identity] == text)
				found[from] = m
			}
		}
		for _, object := range targets[to].New.Objects {
			count(kube.IDOf(object), string(object.Text))
		}
		for _, omission := range targets[to].New.Omissions {
			count(kube.ID{Name: omission.Subject}, omission.Content)
		}
		for from := range indexes {
			if old := pairs[from].old.definition; old != nil && old.Cascades && p.new.definition == nil {
				continue // Its controller deletes it, wherever the files have gone.
			}
			if !mayShareCluster(pairs[from].old, p.new) {
				continue
			}
			m := found[from]
			m.from, m.to, m.sameName = from, to, oneIf(pairs[from].old.shortName() == p.new.shortName())
			// What a broken target holds is not known, and it must not make another look deleted.
			if 2*m.shared > min(len(indexes[from]), len(targets[to].New.Objects)) || targets[to].New.Failed && (m.sameName > 0 || len(indexes) == 1) {
				moves = append(moves, m)
			}
		}
	}
	slices.SortFunc(moves, func(a, b move) int {
		return cmp.Or(b.shared-a.shared, b.sameName-a.sameName, b.equal-a.equal, a.to-b.to, a.from-b.from)
	})
	isGone, isJoined := map[int]bool{}, map[int]bool{}
	for _, m := range moves {
		if !isGone[m.from] && !isJoined[m.to] {
			isGone[m.from], isJoined[m.to] = true, true
			targets[m.to].Old, targets[m.to].pair.old = targets[m.from].Old, pairs[m.from].old
			targets[m.to].Inputs = append(targets[m.to].Inputs, pairs[m.from].old.madeFrom()...)
		}
	}
	var kept []Target
	for i, target := range targets {
		if !isGone[i] {
			kept = append(kept, target)
		}
	}
	return kept
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
