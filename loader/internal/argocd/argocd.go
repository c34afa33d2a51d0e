// Package argocd renders the folders that an Argo CD Application applies.
package argocd

import (
	"context"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Group is the API group of Applications.
const Group = "argoproj.io"

type application struct {
	Metadata struct{ Finalizers []string }
	Spec     struct {
		Source      *source
		Sources     []source
		Destination struct{ Namespace string }
		SyncPolicy  struct{ SyncOptions []string }
	}

	object *manifest.Object
}

// Read returns the definition that an object makes, or nil if it is no Application.
func Read(object *manifest.Object) *unit.Definition {
	if object.Kind != "Application" || kube.KindOf(object).Group != Group {
		return nil
	}
	fields, err := object.Source.Fields()
	if err != nil {
		return nil
	}
	app, _ := document.Convert[application](fields) // A field of the wrong type is passed over.
	app.object = object
	for i := range app.Spec.Sources {
		app.Spec.Sources[i].at = manifest.Path{}.Field("spec", "sources").Item(i)
	}
	if len(app.Spec.Sources) == 0 && app.Spec.Source != nil {
		app.Spec.Source.at = manifest.Path{}.Field("spec", "source")
		app.Spec.Sources = []source{*app.Spec.Source}
	}
	definition := &unit.Definition{Object: object, On: app.on, Cascades: slices.ContainsFunc(app.Metadata.Finalizers, func(finalizer string) bool {
		return strings.HasPrefix(finalizer, "resources-finalizer.argocd.argoproj.io")
	})}
	for _, s := range app.Spec.Sources {
		definition.Source += s.RepoURL + " " + s.Chart + " " + s.TargetRevision + "\n"
	}
	return definition
}

func (app application) on(site *unit.Site) *unit.Unit {
	var parts []*unit.Unit
	for _, s := range app.Spec.Sources {
		if part := app.unitOf(site, s); part != nil {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return nil
	}
	has := func(option string) bool { return slices.Contains(app.Spec.SyncPolicy.SyncOptions, option) }
	whole := &unit.Unit{Dir: parts[0].Dir, Delivery: manifest.Delivery{
		Applier: manifest.ArgoCD, Replace: has("Replace=true"), Force: has("Force=true"),
		ServerSide: has("ServerSideApply=true"), KeepRemoved: has("Prune=false"),
	}}
	for _, part := range parts {
		whole.Inputs = append(whole.Inputs, part.Inputs...)
		whole.Settings += part.Settings
	}
	whole.Render = func(ctx context.Context) (result render.Result) {
		for _, part := range parts {
			result.Add(part.Render(ctx))
		}
		return result
	}
	namespace := app.Spec.Destination.Namespace
	return whole.Then(namespace, func(result render.Result) render.Result { return result.InNamespace(namespace) })
}

// locator finds fields below one of the Application's.
func (app application) locator(parent manifest.Path) render.Locator {
	return func(at manifest.Path) manifest.Location { return app.object.Source.Locate(slices.Concat(parent, at)) }
}
