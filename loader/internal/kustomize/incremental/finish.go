package incremental

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/api/filters/refvar"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kdiff/kdiff/internal/lists"
)

// finish does what kustomize does once for a whole build.
func (b *Builder) finish(g *gathering) (built []Object, err error) {
	hashes, err := b.stepOf(nil, plugin{hasher, "{}"})
	if err == nil {
		err = hashes.apply(g)
	}
	if err == nil {
		g.objects, err = b.fixReferences(g)
		g.indexes = nil
	}
	if err == nil {
		err = b.resolveVars(g)
	}
	if err != nil {
		return nil, err
	}
	finished, err := mapAll(g.objects, func(o *object) (*Object, error) { return o.finished() })
	for _, one := range lists.Filter(finished, func(one *Object) bool { return one != nil }) {
		built = append(built, *one)
	}
	return built, err
}

// historyAnnotations are kept only by a build that asks for them with buildMetadata.
var historyAnnotations = []string{"config.kubernetes.io/origin", "alpha.config.kubernetes.io/transformations"}

// clean takes out kustomize's notes.
func (o *object) clean(d *drafts) (*Object, error) {
	if kept, err := factory().RF().DropLocalNodes([]*yaml.RNode{&o.resource.RNode}); len(kept) == 0 {
		return nil, err
	}
	r := o.holding(d.withOwnMetadata(o.resource.YNode()))
	annotations := r.GetAnnotations()
	for _, note := range slices.Concat(resource.BuildAnnotations, historyAnnotations) {
		delete(annotations, note)
	}
	if err := setAnnotations(&r.RNode, annotations); err != nil {
		return nil, err
	}
	text, err := toJSON(r)
	return &Object{r.GetApiVersion(), r.GetKind(), r.GetNamespace(), r.GetName(), text}, err
}

// declare marks the object that each var reads, so that it is found under whatever name it gets.
func (g *gathering) declare(vars []types.Var) error {
	for _, v := range vars {
		id := resid.NewResIdWithNamespace(v.ObjRef.GVK(), v.ObjRef.Name, v.ObjRef.Namespace)
		isMeant := id.Equals
		if id.Namespace == "" && !id.IsClusterScoped() {
			isMeant = id.GvknEquals
		}
		places := g.where(selection{func(o *object) bool { return slices.ContainsFunc(o.ids, isMeant) }, byName, []string{id.Name}})
		if len(places) > 1 {
			return errors.New("a var means several objects")
		}
		for _, at := range places {
			r := g.objects[at].holding(g.objects[at].resource.YNode())
			r.AppendRefVarName(v)
			g.objects[at] = freeze(r, g.objects[at].repeated)
		}
	}
	g.vars = append(g.vars, vars...)
	return nil
}

type varKey struct {
	fields *fieldSpecs
	values string
}

func (b *Builder) resolveVars(g *gathering) error {
	set, values := types.NewVarSet(), map[string]any{}
	if err := set.MergeSlice(g.vars); err != nil || len(g.vars) == 0 {
		return err
	}
	for _, v := range set.AsSlice() {
		at := slices.IndexFunc(g.objects, func(o *object) bool { return slices.Contains(o.resource.GetRefVarNames(), v.Name) })
		if at < 0 {
			return errUnsupported
		}
		value, err := g.objects[at].resource.GetFieldValue(v.FieldRef.FieldPath)
		if err != nil {
			return errUnsupported
		}
		values[v.Name] = value
	}
	fields := g.fields
	return b.varied.Get(varKey{fields, fmt.Sprintf("%#v", values)}, func() *objectStep {
		return &objectStep{everything, editing(func(r *resource.Resource) (err error) {
			kind, fill := r.GetKind(), refvar.MakePrimitiveReplacer(map[string]int{}, values)
			for _, field := range fields.VarReference {
				if err == nil && cmp.Or(field.Kind, kind) == kind {
					err = r.ApplyFilter(refvar.Filter{MappingFunc: fill, FieldSpec: field})
				}
			}
			return err
		})}
	}).apply(g)
}
