package incremental

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/loader/internal/blockyaml"
)

// object is a resource at one point of a build. It never changes, so builds share it.
type object struct {
	resource *resource.Resource
	// serial tells it from every other in a key.
	serial uint64
	// ids are all that it has had, the current one last.
	ids []resid.ResId
	key identity
	// repeatsNodes says that some node stands in two places.
	repeatsNodes bool
	// finished is nil for an object that is only there for other steps to read.
	finished func() (*Object, error)
	words    func() []string
}

// identity is equal for two objects that one build cannot hold.
type identity struct{ group, version, kind, namespace, name string }

func identityOf(id resid.ResId) identity {
	return identity{id.Group, id.Version, id.Kind, id.EffectiveNamespace(), id.Name}
}

var serials atomic.Uint64

// freeze takes over a resource. It returns nil for one that a patch has deleted.
func freeze(r *resource.Resource) *object {
	if r.IsNilOrEmpty() {
		return nil
	}
	o := &object{resource: r, serial: serials.Add(1), ids: append(r.PrevIds(), r.CurId()), repeatsNodes: repeatsNodes(r.YNode(), map[*yaml.Node]bool{})}
	o.key, o.finished, o.words = identityOf(o.id()), sync.OnceValues(o.clean), sync.OnceValue(o.collectWords)
	return o
}

func (o *object) id() resid.ResId { return o.ids[len(o.ids)-1] }

func (o *object) wasNamed(name string) bool {
	return slices.ContainsFunc(o.ids, func(id resid.ResId) bool { return id.Name == name })
}

func parse(text []byte) ([]*object, error) {
	if objects, isTaken := parsePlain(text); isTaken {
		return objects, nil
	}
	resources, err := factory().RF().SliceFromBytes(text)
	return lists.Map(resources, freeze), err
}

// parsePlain leaves Lists to kustomize, and so it does comments that name a schema and whatever it may refuse.
func parsePlain(text []byte) (objects []*object, isTaken bool) {
	if bytes.Contains(text, []byte(`{"$`)) {
		return nil, false
	}
	for rest := bytes.TrimPrefix(text, []byte("---\n")); len(rest) > 0; {
		part, after, isCut := bytes.Cut(rest, []byte("\n---\n"))
		if isCut {
			part = rest[:len(part)+1]
		}
		node, isTaken := blockyaml.Node(part)
		if !isTaken || node.Kind != yaml.MappingNode {
			return nil, false
		}
		r := &resource.Resource{RNode: *yaml.NewRNode(node)}
		_, err := r.GetValidatedMetadata()
		if hasNil, _ := r.HasNilEntryInList(); err != nil || hasNil || strings.HasSuffix(r.GetKind(), "List") {
			return nil, false
		}
		objects, rest = append(objects, freeze(r)), after
	}
	return objects, true
}

// thaw returns copies for kustomize to change, in the form that its transformers take.
func thaw(objects ...*object) (copies []*resource.Resource, all resmap.ResMap, err error) {
	all = resmap.New()
	for _, o := range objects {
		copies = append(copies, o.editable())
		err = errors.Join(err, all.Append(copies[len(copies)-1]))
	}
	return copies, all, err
}

func checkDistinct(objects []*object) error {
	seen := make(map[identity]bool, len(objects))
	for _, o := range objects {
		if seen[o.key] {
			return errors.New("an object is defined twice")
		}
		seen[o.key] = true
	}
	return nil
}
