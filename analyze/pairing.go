package analyze

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/release"
	"github.com/kdiff/kdiff/loader/manifest"
)

// identify gives an object's ID without the help of its CRD, which would have to be parsed.
func (s *scene) identify(o *manifest.Object) graph.ID {
	group, _, versioned := strings.Cut(o.APIVersion, "/")
	if !versioned {
		group = ""
	}
	id := graph.ID{
		GroupKind: release.Canonical(schema.GroupKind{Group: group, Kind: o.Kind}),
		Namespace: cmp.Or(o.Namespace, s.run.Namespace), Name: cmp.Or(o.Name, o.GenerateName),
	}
	if scoped, _ := release.ClusterScoped(id.GroupKind); scoped {
		id.Namespace = ""
	}
	return id
}

// scoped clears the namespace of a cluster-scoped custom resource.
func (s *scene) scoped(o object) graph.ID {
	id := o.id
	if _, builtIn := release.ClusterScoped(id.GroupKind); builtIn {
		return id
	}
	definition, defined := s.newCRDs.Lookup(id.GroupKind)
	looksScoped := o.Namespace == "" && id.Kind != "Cluster" && (strings.HasPrefix(id.Kind, "Cluster") || strings.HasSuffix(id.Kind, "Class"))
	if defined && definition.ClusterScoped || !defined && looksScoped {
		id.Namespace = ""
	}
	return id
}

// inventory is one side of a target. Of two objects with one ID, the later counts, as in an apply.
type inventory struct {
	objects []object
	// last gives the index of the object that counts. Objects whose name is generated have none.
	last map[graph.ID]int
}

func (s *scene) inventory(objects []*manifest.Object) inventory {
	inv := inventory{objects: make([]object, 0, len(objects)), last: make(map[graph.ID]int, len(objects))}
	for _, source := range objects {
		o := object{id: s.identify(source), Object: source}
		if index, taken := inv.last[o.id]; taken && source.Name != "" {
			inv.objects[index] = o
			continue
		}
		if source.Name != "" {
			inv.last[o.id] = len(inv.objects)
		}
		inv.objects = append(inv.objects, o)
	}
	return inv
}

// pair sorts the target's objects into steady ones and edits.
func (s *scene) pair() {
	var before, after inventory
	each([]func(){
		func() { before = s.inventory(s.target.Old) },
		func() { after = s.inventory(s.target.New) },
	}, func(take func()) { take() })
	paired := make([]bool, len(before.objects))
	var created []object
	s.steady = make([]object, 0, len(after.objects))
	for _, o := range after.objects {
		index, found := before.last[o.id]
		if o.Name == "" {
			index = slices.IndexFunc(before.objects, func(old object) bool { return old.id == o.id && bytes.Equal(old.Text, o.Text) })
			found = index >= 0
		}
		if found {
			paired[index] = true
			s.add(before.objects[index].Object, o)
		} else {
			created = append(created, o)
		}
	}
	var deleted []object
	for index, o := range before.objects {
		// An object with a generated name was never tracked, so its leaving deletes nothing.
		if !paired[index] && o.Name != "" {
			deleted = append(deleted, o)
		}
	}
	s.pairLeftovers(deleted, created)
	for _, source := range s.target.Context {
		o := object{id: s.identify(source), Object: source}
		if _, defined := after.last[o.id]; !defined {
			s.context = append(s.context, o)
		}
	}
}

func (s *scene) add(old *manifest.Object, o object) {
	if old != nil && bytes.Equal(old.Text, o.Text) && !s.run.exhaustive {
		s.steady = append(s.steady, o)
	} else {
		s.edits = append(s.edits, &edit{scene: s, id: s.scoped(o), old: old, new: o.Object})
	}
}

// pairLeftovers pairs the custom resources that differ only in a namespace that they do not have.
func (s *scene) pairLeftovers(deleted, created []object) {
	waiting := map[graph.ID]*edit{}
	for _, o := range deleted {
		e := &edit{scene: s, id: s.scoped(o), old: o.Object}
		waiting[e.id] = e
		s.edits = append(s.edits, e)
	}
	for _, o := range created {
		if e := waiting[s.scoped(o)]; e != nil && e.new == nil && o.Name != "" {
			e.new = o.Object
		} else {
			s.add(nil, o)
		}
	}
}

var hashSuffix = regexp.MustCompile(`-[2456789bcdfghkmt]{10}$`)

// pairGeneratedNames joins a delete and a create whose names differ only in kustomize's hash.
func (s *scene) pairGeneratedNames() {
	stem := func(e *edit) (graph.ID, bool) {
		id := e.id
		if id.GroupKind == graph.ConfigMap || id.GroupKind == graph.Secret {
			id.Name = hashSuffix.ReplaceAllString(id.Name, "")
		}
		return id, id != e.id && e.standing == differs
	}
	deletes := map[graph.ID]*edit{}
	for _, e := range s.edits {
		if id, hashed := stem(e); hashed && e.new == nil {
			deletes[id] = e
		}
	}
	joined := map[*edit]bool{}
	for _, e := range s.edits {
		if id, hashed := stem(e); hashed && e.old == nil && deletes[id] != nil {
			e.old, e.previousName = deletes[id].old, deletes[id].id.Name
			joined[deletes[id]] = true
			delete(deletes, id)
		}
	}
	s.edits = slices.DeleteFunc(s.edits, func(e *edit) bool { return joined[e] })
}
