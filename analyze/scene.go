package analyze

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/crd"
	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/release"
	"github.com/kdiff/kdiff/loader/manifest"
)

// scene is one target as it is analysed.
type scene struct {
	run    *run
	target manifest.Target
	kubeVersion
	delivery         manifest.Delivery
	oldCRDs, newCRDs *crd.Catalog
	server           *apply.Server

	// edits are the objects that differ, steady those that do not, and context those that are
	// taken to exist without being part of the target.
	edits           []*edit
	steady, context []object
	byID            func() map[graph.ID]object
	relations       func() *relations
	autoscaled      func() map[graph.ID]bool
	valuesUsers     func() map[graph.ID]object
}

// object is one manifest with its identity.
type object struct {
	id graph.ID
	*manifest.Object
	// edit is nil if the object is the same on both sides.
	edit *edit
}

func newScene(r *run, target manifest.Target) (*scene, error) {
	settings, err := r.settingsFor(target.Name)
	if err != nil {
		return nil, err
	}
	s := &scene{run: r, target: target, delivery: deliveryOf(target.Delivery, settings.Applier)}
	if s.kubeVersion, err = r.cluster.version(settings.KubeVersion); err != nil {
		return nil, err
	}
	if s.notice != "" {
		r.notices = append(r.notices, s.notice)
	}
	s.oldCRDs, s.newCRDs = s.catalog(oldSide, settings.CRDs), s.catalog(newSide, settings.CRDs)
	s.server = s.serverOf(s.release, s.binary)
	s.byID = sync.OnceValue(s.index)
	s.relations = sync.OnceValue(s.relate)
	s.autoscaled = sync.OnceValue(s.findAutoscaled)
	s.valuesUsers = sync.OnceValue(s.findValuesUsers)
	return s, nil
}

func (s *scene) serverOf(minor, binary release.Minor) *apply.Server {
	return apply.NewServer(apply.Config{Release: minor, Binary: binary, OldCRDs: s.oldCRDs, NewCRDs: s.newCRDs})
}

// settle moves the edits that turned out to be none, and fixes an order that does not depend on the input's.
func (s *scene) settle() {
	s.edits = slices.DeleteFunc(s.edits, func(e *edit) bool {
		switch e.standing {
		case sameFields:
			s.steady = append(s.steady, object{id: e.id, Object: e.new})
		case outsideChange:
			s.context = append(s.context, object{id: e.id, Object: cmp.Or(e.old, e.new)})
		}
		return e.standing != differs
	})
	slices.SortStableFunc(s.edits, func(a, b *edit) int { return compareIDs(a.id, b.id) })
}

func compareIDs(a, b graph.ID) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Kind, b.Kind),
		cmp.Compare(a.Name, b.Name), cmp.Compare(a.Group, b.Group))
}

func (s *scene) index() map[graph.ID]object {
	index := make(map[graph.ID]object, len(s.steady)+len(s.edits))
	for _, o := range slices.Concat(s.context, s.steady) {
		index[o.id] = o
	}
	for _, e := range s.edits {
		index[e.oldID()], index[e.id] = e.object(), e.object()
	}
	return index
}

// ofKind returns the objects of a kind on either side, in a fixed order.
func (s *scene) ofKind(kind schema.GroupKind) []object {
	var found []object
	for _, objects := range [][]object{s.steady, s.context} {
		for _, o := range objects {
			if o.id.GroupKind == kind {
				found = append(found, o)
			}
		}
	}
	for _, e := range s.edits {
		if e.id.GroupKind == kind {
			found = append(found, e.object())
		}
	}
	slices.SortFunc(found, func(a, b object) int { return compareIDs(a.id, b.id) })
	return found
}

// stored returns an object as the cluster holds it before and after the change, or nil.
func (s *scene) stored(o object) (before, after manifest.Fields) {
	switch {
	case o.Object == nil:
		return nil, nil
	case o.edit != nil:
		return o.edit.Before, o.edit.settled()
	}
	fields := peek(o.Object)
	if fields == nil {
		return nil, nil
	}
	stored := s.server.Store(readable(fields), o.id.Namespace)
	return stored, stored
}

// list adds the target's objects to the result.
func (s *scene) list(result *Result) {
	var listed []*edit
	for _, e := range s.edits {
		if s.run.filter.keeps(s, e.object()) {
			listed = append(listed, e)
			result.Summary.add(e.impact, 1)
		}
	}
	for _, o := range s.steady {
		if s.run.filter.keeps(s, o) {
			result.Summary.Unchanged++
		}
	}
	slices.SortStableFunc(listed, func(a, b *edit) int { return b.impact.rank() - a.impact.rank() })
	resources := make([]Resource, len(listed))
	eachIndex(len(listed), func(i int) {
		resources[i] = listed[i].resource()
		if s.release.String() != result.KubeVersion {
			resources[i].KubeVersion = s.release.String()
		}
		if s.delivery.Applier != result.Applier {
			resources[i].Applier = s.delivery.Applier
		}
	})
	result.Resources = append(result.Resources, resources...)
}

func problemOf(err error, source *manifest.Object) manifest.Problem {
	if problem, ok := errors.AsType[manifest.Problem](err); ok {
		return problem
	}
	return manifest.Problem{Message: err.Error(), Location: source.Source.Locate(nil)}
}
