// Package incremental builds kustomizations with kustomize's own transformers, one object at a time.
//
// kustomize starts afresh for each root and each side, and searches all objects at every step. Here objects never
// change, and each step remembers what it made of each, so a shared base costs once. A build that this package
// cannot finish is for kustomize itself to do, or to explain.
package incremental

import (
	"cmp"
	"errors"
	"sync"

	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kdiff/kdiff/internal/parallel"
)

// Layer is one kustomization.
type Layer interface {
	Spec() *types.Kustomization
	// Enter returns the kustomization that an entry names, or nil if the entry is not a folder.
	Enter(entry string) Layer
	// Read returns a file that the kustomization names.
	Read(entry string) ([]byte, error)
}

// Object is a finished object.
type Object struct {
	APIVersion, Kind, Namespace, Name string
	// JSON is shared and read-only.
	JSON []byte
}

// Builder remembers the work of all its builds. The zero value is ready for concurrent use.
type Builder struct {
	files      parallel.Memo[string, outcome[[]*object]]
	recipes    parallel.Memo[plugin, outcome[*recipe]]
	steps      parallel.Memo[stepKey, outcome[step]]
	patches    parallel.Memo[patchKey, *change]
	fields     fieldCache
	referrers  parallel.Memo[referrerKey, outcome[*referrer]]
	nameFields parallel.Memo[nameFieldsKey, []nameField]
	fixed      parallel.Memo[referenceKey, outcome[*object]]
	varied     parallel.Memo[varKey, *objectStep]
}

type outcome[T any] struct {
	value T
	err   error
}

func remember[K comparable, T any](memo *parallel.Memo[K, outcome[T]], key K, compute func() (T, error)) (T, error) {
	known := memo.Get(key, func() (o outcome[T]) {
		o.value, o.err = compute()
		return o
	})
	return known.value, known.err
}

// mapAll is parallel.Map for work that can fail. It gives the first item's error.
func mapAll[T, R any](items []T, work func(T) (R, error)) ([]R, error) {
	results, errs := make([]R, len(items)), make([]error, len(items))
	parallel.Range(len(items), func(i int) { results[i], errs[i] = work(items[i]) })
	return results, cmp.Or(errs...)
}

var (
	errUnsupported = errors.New("only kustomize itself builds this")

	factory = sync.OnceValue(func() *resmap.Factory { return resmap.NewFactory(provider.NewDepProvider().GetResourceFactory()) })
)

// Failure is an error, with the innermost layer in which it arose.
type Failure struct {
	Layer Layer
	Err   error
}

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }

// Build returns what kustomize build gives, in the order of the resources.
func (b *Builder) Build(root Layer) ([]Object, error) {
	var g gathering
	if root.Spec().SortOptions != nil {
		return nil, errUnsupported
	}
	if err := b.gather(root, &g); err != nil {
		return nil, err
	}
	return b.finish(&g)
}

// gather adds a layer. A component is given what its parent has gathered, and acts on that too.
func (b *Builder) gather(l Layer, g *gathering) error {
	err := b.addLayer(l, g)
	if err != nil && !errors.As(err, new(*Failure)) {
		return &Failure{l, err}
	}
	return err
}

func (b *Builder) addLayer(l Layer, g *gathering) error {
	spec := l.Spec()
	if len(spec.BuildMetadata)+len(spec.OpenAPI)+len(spec.Crds)+len(spec.Validators)+len(spec.HelmCharts) > 0 {
		return errUnsupported
	}
	if err := b.addResources(l, g); err != nil {
		return err
	}
	own, err := b.fields.of(l)
	if err == nil {
		g.fields, err = b.fields.merge(g.fields, own)
	}
	if err != nil {
		return err
	}
	if err := b.run(l, g, generatorsOf); err != nil {
		return err
	}
	for _, entry := range spec.Components {
		component := l.Enter(entry)
		if component == nil {
			return errUnsupported
		}
		if err := b.gather(component, g); err != nil {
			return err
		}
		if g.fields, err = b.fields.merge(nil, g.fields); err != nil {
			return err
		}
	}
	if err := b.run(l, g, transformersOf); err != nil {
		return err
	}
	return g.declare(spec.Vars)
}

func (b *Builder) addResources(l Layer, g *gathering) error {
	parts, err := mapAll(l.Spec().Resources, func(entry string) (part gathering, err error) {
		if base := l.Enter(entry); base != nil {
			err = b.gather(base, &part)
			return part, err
		}
		text, err := l.Read(entry)
		if err == nil {
			part.objects, err = remember(&b.files, string(text), func() ([]*object, error) { return parse(text) })
		}
		return part, err
	})
	if err != nil || len(parts) == 0 {
		return err
	}
	for _, part := range parts {
		g.add(part.objects...)
		g.vars = append(g.vars, part.vars...)
		if g.fields, err = b.fields.merge(g.fields, part.fields); err != nil {
			return err
		}
	}
	return cmp.Or(checkDistinct(g.objects), new(types.NewVarSet()).MergeSlice(g.vars))
}

// run configures all of a layer's generators or transformers before it runs any, as kustomize does.
func (b *Builder) run(l Layer, g *gathering, pluginsOf func(*types.Kustomization, *fieldSpecs) ([]plugin, error)) error {
	plugins, err := pluginsOf(l.Spec(), g.fields)
	if err != nil {
		return err
	}
	steps, err := mapAll(plugins, func(p plugin) (step, error) { return b.stepOf(l, p) })
	for i := 0; err == nil && i < len(steps); i++ {
		err = steps[i].apply(g)
	}
	g.closeGaps()
	return err
}
