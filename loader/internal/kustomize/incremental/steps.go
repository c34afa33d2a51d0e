package incremental

import (
	"cmp"
	"encoding/binary"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/utils"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"

	"github.com/kdiff/kdiff/internal/parallel"
)

// step is a generator or a transformer that is ready to run.
type step interface{ apply(*gathering) error }

// objectStep changes each object by itself.
type objectStep struct {
	selects selection
	*change
}

// change remembers what it made of each object. Steps that select differently may share one.
type change struct {
	of      func(*object) (*object, error)
	results parallel.Memo[*object, outcome[*object]]
}

func editing(edit func(*resource.Resource) error) *change {
	return &change{of: func(o *object) (*object, error) { return o.edit(edit) }}
}

func through(t resmap.Transformer) *change {
	return editing(func(r *resource.Resource) error { return t.Transform(factory().FromResource(r)) })
}

func (s *objectStep) apply(g *gathering) error {
	places := g.where(s.selects)
	changed, err := mapAll(places, func(at int) (*object, error) {
		return remember(&s.results, g.objects[at], func() (*object, error) { return s.of(g.objects[at]) })
	})
	if err != nil {
		return err
	}
	return g.replace(places, changed)
}

// jointStep needs several objects at once, or fails if it finds none. It is shown all that it might look at.
type jointStep struct {
	configured
	involves selection
	// sources are those of its replacements.
	sources []*types.SourceSelector
	results parallel.Memo[string, outcome[[]*object]]
}

func keyOf(objects []*object) string {
	var key []byte
	for _, o := range objects {
		key = binary.AppendUvarint(key, o.serial)
	}
	return string(key)
}

func (s *jointStep) apply(g *gathering) error {
	places := g.where(s.involves)
	objects := g.at(places)
	changed, err := remember(&s.results, keyOf(objects), func() ([]*object, error) {
		return withDrafts(func(d *drafts) ([]*object, error) { return s.run(d, objects) })
	})
	if err != nil {
		return err
	}
	return g.replace(places, changed)
}

func (s *jointStep) run(d *drafts, objects []*object) ([]*object, error) {
	if slices.ContainsFunc(objects, s.declines) {
		return nil, errUnsupported
	}
	// These plugins write to their own patches, so each run gets a new one.
	t, err := s.transformer()
	copies, all, copyErr := d.thaw(objects...)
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
}

// declines reports whether a replacement may copy a map or a list of an object. That can go into YAML text, which
// would show the comments and the order of keys, and objects here keep neither.
func (s *jointStep) declines(o *object) bool {
	return slices.ContainsFunc(s.sources, func(source *types.SourceSelector) bool {
		if !slices.ContainsFunc(o.ids, isSource(source)) {
			return false
		}
		path := utils.SmarterPathSplitter(cmp.Or(source.FieldPath, types.DefaultReplacementFieldPath), ".")
		value, err := o.resource.Pipe(yaml.Lookup(path...))
		return err == nil && value != nil && value.YNode().Kind != yaml.ScalarNode
	})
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
	return &generatorStep{generated: adopt(made.GetByIndex(0))}, nil
}

func (s *generatorStep) apply(g *gathering) error {
	namesakes := named(s.generated.key.name)
	namesakes.picks = func(o *object) bool { return slices.ContainsFunc(o.ids, s.generated.id().Equals) }
	places := g.where(namesakes)
	result, err := remember(&s.results, keyOf(g.at(places)), func() (*object, error) {
		// The result keeps the nodes of these drafts, so they are not discarded.
		d := &drafts{}
		_, all, err := d.thaw(g.at(places)...)
		if err = cmp.Or(err, all.AbsorbAll(factory().FromResource(d.of(s.generated)))); err != nil {
			return nil, err
		}
		return adopt(all.GetByIndex(0)), nil
	})
	if err != nil {
		return err
	}
	if len(places) == 0 {
		g.add(result)
		return nil
	}
	return g.replace(places, []*object{result})
}
