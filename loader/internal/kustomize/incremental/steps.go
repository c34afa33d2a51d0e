package incremental

import (
	"cmp"
	"encoding/binary"
	"slices"

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/parallel"
)

// step is a generator or a transformer that is ready to run.
type step interface{ apply(*gathering) error }

// objectStep changes each object by itself.
type objectStep struct {
	// selects is nil for a step that takes every object.
	selects func(*object) bool
	change  func(*resource.Resource) error
	results parallel.Memo[*object, outcome[*object]]
}

func through(t resmap.Transformer) func(*resource.Resource) error {
	return func(r *resource.Resource) error { return t.Transform(factory().FromResource(r)) }
}

func (s *objectStep) apply(g *gathering) error {
	places := g.where(func(o *object) bool { return s.selects == nil || s.selects(o) })
	changed, err := mapAll(places, func(at int) (*object, error) {
		return remember(&s.results, g.objects[at], func() (*object, error) {
			r := g.objects[at].editable()
			if err := s.change(r); err != nil {
				return nil, err
			}
			return g.objects[at].become(r), nil
		})
	})
	if err != nil {
		return err
	}
	return g.replace(places, changed)
}

// jointStep needs several objects at once, or fails if it finds none. It is shown all that it might look at.
type jointStep struct {
	configured
	involves func(*object) bool
	results  parallel.Memo[string, outcome[[]*object]]
}

func keyOf(objects []*object) string {
	var key []byte
	for _, o := range objects {
		key = binary.AppendUvarint(key, o.serial)
	}
	return string(key)
}

func (g *gathering) at(places []int) []*object {
	return lists.Map(places, func(at int) *object { return g.objects[at] })
}

func (s *jointStep) apply(g *gathering) error {
	places := g.where(s.involves)
	objects := g.at(places)
	changed, err := remember(&s.results, keyOf(objects), func() ([]*object, error) {
		// These plugins write to their own patches, so each run gets a new one.
		t, err := s.transformer()
		copies, all, copyErr := thaw(objects...)
		if err = cmp.Or(err, copyErr); err == nil {
			err = t.Transform(all)
		}
		if err != nil {
			return nil, err
		}
		results := make([]*object, len(copies))
		for i, r := range copies {
			results[i] = objects[i].become(r)
		}
		return results, nil
	})
	if err != nil {
		return err
	}
	return g.replace(places, changed)
}

// generatorStep adds an object, or merges it into the one that has had its name.
type generatorStep struct {
	generated *object
	results   parallel.Memo[string, outcome[*object]]
}

func (c configured) generatorStep() (step, error) {
	p := generators[c.kind]()
	if err := c.configure(p); err != nil {
		return nil, err
	}
	made, err := p.Generate()
	if err != nil {
		return nil, err
	}
	return &generatorStep{generated: freeze(made.GetByIndex(0))}, nil
}

func (s *generatorStep) apply(g *gathering) error {
	places := g.where(func(o *object) bool {
		return o.wasNamed(s.generated.key.name) && slices.ContainsFunc(o.ids, func(id resid.ResId) bool { return id.Equals(s.generated.id()) })
	})
	result, err := remember(&s.results, keyOf(g.at(places)), func() (*object, error) {
		_, all, err := thaw(g.at(places)...)
		if err = cmp.Or(err, all.AbsorbAll(factory().FromResource(s.generated.editable()))); err != nil {
			return nil, err
		}
		return freeze(all.GetByIndex(0)), nil
	})
	if err != nil {
		return err
	}
	if len(places) == 0 {
		g.objects = append(g.objects, result)
		return nil
	}
	return g.replace(places, []*object{result})
}
