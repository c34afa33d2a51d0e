package incremental

import (
	"cmp"
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/kdiff/kdiff/internal/lists"
)

// gathering is what a layer has so far.
type gathering struct {
	// objects has a nil for each that the running steps have deleted.
	objects []*object
	fields  *fieldSpecs
	vars    []types.Var
	// indexes has the places of objects by their keys, and perhaps more places. Each is made when a step first needs it.
	indexes map[*keying]map[string][]int
}

// keying gives the keys by which a step can find an object, so that many steps need not each look at all.
type keying struct{ of func(*object) []string }

var byName = &keying{func(o *object) []string { return lists.Map(o.ids, func(id resid.ResId) string { return id.Name }) }}

// selection is the objects that a test picks. Where by is set, each of them has one of the keys.
type selection struct {
	picks func(*object) bool
	by    *keying
	keys  []string
}

var everything = selection{picks: func(*object) bool { return true }}

// named selects whatever has had one of some names.
func named(names ...string) selection {
	return selection{func(o *object) bool { return slices.ContainsFunc(names, o.wasNamed) }, byName, names}
}

// where returns the places of a selection.
func (g *gathering) where(s selection) (places []int) {
	if s.by == nil {
		for at, o := range g.objects {
			if o != nil && s.picks(o) {
				places = append(places, at)
			}
		}
		return places
	}
	for _, key := range s.keys {
		places = append(places, g.index(s.by)[key]...)
	}
	slices.Sort(places)
	return lists.Filter(slices.Compact(places), func(at int) bool { return g.objects[at] != nil && s.picks(g.objects[at]) })
}

func (g *gathering) index(by *keying) map[string][]int {
	if g.indexes == nil {
		g.indexes = map[*keying]map[string][]int{}
	}
	if g.indexes[by] == nil {
		g.indexes[by] = map[string][]int{}
		for at := range g.objects {
			g.enter(by, at)
		}
	}
	return g.indexes[by]
}

func (g *gathering) enter(by *keying, at int) {
	if g.objects[at] == nil {
		return
	}
	for _, key := range by.of(g.objects[at]) {
		if known := g.indexes[by][key]; len(known) == 0 || known[len(known)-1] != at {
			g.indexes[by][key] = append(known, at)
		}
	}
}

func (g *gathering) set(at int, o *object) {
	if g.objects[at] == o {
		return
	}
	g.objects[at] = o
	for by := range g.indexes {
		g.enter(by, at)
	}
}

func (g *gathering) add(objects ...*object) {
	for _, o := range objects {
		g.objects = append(g.objects, nil)
		g.set(len(g.objects)-1, o)
	}
}

func (g *gathering) at(places []int) []*object {
	return lists.Map(places, func(at int) *object { return g.objects[at] })
}

// ErrCollision is for kustomize to judge, since a later step may part the two again.
var ErrCollision = errors.New("a step gives two objects the same kind and name")

// replace puts objects at some places. A nil one has been deleted.
func (g *gathering) replace(places []int, objects []*object) error {
	var names []string
	for i, at := range places {
		if objects[i] != nil && objects[i].key != g.objects[at].key {
			names = append(names, objects[i].key.name)
		}
		g.set(at, objects[i])
	}
	if len(names) == 0 {
		return nil
	}
	rivals := everything
	if len(names) == 1 {
		rivals = named(names...)
	}
	if checkDistinct(g.at(g.where(rivals))) != nil {
		return ErrCollision
	}
	return nil
}

func (g *gathering) closeGaps() {
	if slices.Contains(g.objects, nil) {
		g.objects, g.indexes = slices.DeleteFunc(g.objects, func(o *object) bool { return o == nil }), nil
	}
}

// checkDistinct gives kustomize's own error for an object that is there twice.
func checkDistinct(objects []*object) error {
	seen := make(map[identity]*object, len(objects))
	for _, o := range objects {
		if first := seen[o.key]; first != nil {
			_, _, err := new(drafts).thaw(first, o)
			return cmp.Or(err, errUnsupported)
		}
		seen[o.key] = o
	}
	return nil
}
