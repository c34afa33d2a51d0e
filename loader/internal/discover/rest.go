package discover

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Rest is what a comparison has left unrendered.
type Rest struct {
	*comparison
	changed map[string]*Target
	// isChanged has the cluster and the identity of each definition whose target has changed.
	isChanged map[[2]string]bool
	others    func() map[string]*pair

	rendered     parallel.Memo[*pair, *Target]
	releases     parallel.Memo[*Target, []*pair]
	vocabularies parallel.Memo[string, *vocabulary]
	chartInputs  parallel.Memo[string, []string]
	spelt        parallel.Memo[spelling, bool]
}

func (c *comparison) restOf(changed []Target) *Rest {
	r := &Rest{comparison: c, changed: map[string]*Target{}, isChanged: map[[2]string]bool{}}
	for _, target := range changed {
		r.changed[target.Name] = &target
		if m := target.pair.either(); m != nil && m.definition != nil {
			r.isChanged[m.placeInCluster()] = true
		}
	}
	r.others = sync.OnceValue(r.findOthers)
	return r
}

func (m *candidate) placeInCluster() [2]string {
	return [2]string{cmp.Or(m.cluster.name, m.root), m.identity()}
}

func (r *Rest) findOthers() map[string]*pair {
	others := map[string]*pair{}
	for _, p := range slices.Concat(r.pairs, r.plainFolders()) {
		if m := p.new; m.exists() && !m.isLoneChart && r.changed[p.name] == nil && r.Selected(m.folder()) && !r.AsWritten {
			others[p.name] = p
		}
	}
	return others
}

// plainFolders returns the folders of plain manifests that the user has set apart. No other can be in a named cluster.
func (r *Rest) plainFolders() (pairs []*pair) {
	if r.isWhole || r.Apart == nil {
		return nil
	}
	_, names, _ := r.plainNames(r.pairs)
	folderOf := func(name string) string {
		for name = files.Parent(name); name != "." && !r.Apart(name); {
			name = files.Parent(name)
		}
		return name
	}
	for _, group := range lists.GroupBy(names, folderOf) {
		if dir := folderOf(group[0]); dir != "." {
			pairs = append(pairs, &pair{name: r.after.Tree.Display(dir), new: &candidate{Unit: r.after.Files(dir, group), side: r.after, key: dir, root: dir}})
		}
	}
	return pairs
}

// Outline returns the unchanged targets, with no objects.
func (r *Rest) Outline() []Target {
	others := r.others()
	return lists.Map(slices.Sorted(maps.Keys(others)), func(name string) (target Target) {
		r.describe(others[name], &target)
		return target
	})
}

// Search renders what may answer a query among the named targets and the releases in them.
func (r *Rest) Search(names []string, queries []manifest.Query) (found []*Target) {
	asked := r.newQuestions(r.withCharts(queries))
	var holders []*Target
	var pairs []*pair
	for _, name := range names {
		if target := r.changed[name]; target != nil {
			holders = append(holders, target)
		} else if p := r.others()[name]; p != nil {
			pairs = append(pairs, p)
		}
	}
	for range maxDepth {
		mayAnswer := parallel.Map(pairs, func(p *pair) *pair {
			if r.mayAnswer(p.new, asked) {
				return p
			}
			return nil
		})
		targets := parallel.Map(lists.Filter(mayAnswer, func(p *pair) bool { return p != nil }), r.render)
		found = append(found, targets...)
		pairs, holders = slices.Concat(parallel.Map(append(holders, targets...), r.releasesIn)...), nil
	}
	return found
}

func (r *Rest) render(p *pair) *Target {
	return r.rendered.Get(p, func() *Target {
		target := &Target{New: r.renderAlone(p.new)}
		r.describe(p, target)
		return target
	})
}

// releasesIn returns the definitions that show only once a target is rendered, unless their own targets have changed.
func (r *Rest) releasesIn(holder *Target) []*pair {
	return r.releases.Get(holder, func() (pairs []*pair) {
		if r.AsWritten {
			return nil
		}
		same := *holder
		same.Old = render.Result{}
		for _, m := range r.newFollower(nil).definedIn(same)[1] {
			if m.exists() && !r.isChanged[m.placeInCluster()] && m.cluster == m.parent.cluster {
				m.Delivery.Substitutes = m.Delivery.Substitutes || holder.Delivery.Substitutes
				pairs = append(pairs, &pair{name: holder.Name + " (" + kube.IDOf(m.definition.Object).Name + ")", new: m})
			}
		}
		return pairs
	})
}
