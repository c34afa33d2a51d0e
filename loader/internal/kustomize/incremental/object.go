package incremental

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/resid"
)

// object is a resource at one point of a build. It never changes, so builds share it.
type object struct {
	resource *resource.Resource
	// serial tells it from every other in a key.
	serial uint64
	// ids are all that it has had, the current one last.
	ids      []resid.ResId
	key      identity
	repeated nodeSet
	finished func() (*Object, error)
	words    func() []string
}

// identity is equal for two objects that one build cannot hold.
type identity struct{ group, version, kind, namespace, name string }

func identityOf(id resid.ResId) identity {
	return identity{id.Group, id.Version, id.Kind, id.EffectiveNamespace(), id.Name}
}

var serials atomic.Uint64

// freeze takes over a resource.
func freeze(r *resource.Resource, repeated nodeSet) *object {
	o := &object{resource: r, serial: serials.Add(1), ids: append(r.PrevIds(), r.CurId()), repeated: repeated}
	o.finished = sync.OnceValues(func() (*Object, error) { return withDrafts(o.clean) })
	o.key, o.words = identityOf(o.id()), sync.OnceValue(func() []string { return wordsIn(r.YNode()) })
	return o
}

// adopt takes over a resource that kustomize has made.
func adopt(r *resource.Resource) *object { return freeze(r, markRepeated(r.YNode())) }

func (o *object) id() resid.ResId { return o.ids[len(o.ids)-1] }

func (o *object) wasNamed(name string) bool {
	return slices.ContainsFunc(o.ids, func(id resid.ResId) bool { return id.Name == name })
}

// thaw returns copies for kustomize to change, in the form that its transformers take.
func (d *drafts) thaw(objects ...*object) (copies []*resource.Resource, all resmap.ResMap, err error) {
	all = resmap.New()
	for _, o := range objects {
		copies = append(copies, d.of(o))
		err = errors.Join(err, all.Append(copies[len(copies)-1]))
	}
	return copies, all, err
}
