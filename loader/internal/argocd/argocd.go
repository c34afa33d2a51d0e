// Package argocd renders the folders that an Argo CD Application applies.
package argocd

import (
	"context"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/strict"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Group is the API group of Applications.
const Group = "argoproj.io"

type application struct {
	Spec   spec
	object *manifest.Object
	unread []strict.Unread
}

type spec struct {
	Source      *source
	Sources     []source
	Destination destination
	SyncPolicy  struct {
		SyncOptions              []string
		Automated, Retry         strict.NoEffect
		ManagedNamespaceMetadata strict.Harmless
	}

	Project, Info, RevisionHistoryLimit strict.NoEffect
	IgnoreDifferences                   strict.Harmless
	SourceHydrator                      strict.NotModelled
}

type destination struct{ Server, Name, Namespace string }

// cluster gives the zero value for Argo CD's own cluster, under either of its names.
func (d destination) cluster() unit.Destination {
	switch server := strings.TrimSuffix(d.Server, "/"); {
	case server == "https://kubernetes.default.svc" || server == "" && d.Name == "in-cluster":
		return unit.Destination{}
	case server != "":
		return unit.Destination{Server: server}
	}
	return unit.Destination{Name: d.Name}
}

// Read returns the definition that an object makes, or nil if it is no Application.
func Read(object *manifest.Object) *unit.Definition {
	if object.Kind != "Application" || kube.KindOf(object).Group != Group {
		return nil
	}
	fields, err := object.Source.Fields()
	if err != nil {
		return nil // The target that holds the object reports why.
	}
	app := application{object: object}
	app.Spec, app.unread = strict.Decode[spec](fields, tree.Path("spec"))
	for i := range app.Spec.Sources {
		app.Spec.Sources[i].at = manifest.Path{}.Field("spec", "sources").Item(i)
	}
	if len(app.Spec.Sources) == 0 && app.Spec.Source != nil {
		app.Spec.Source.at = manifest.Path{}.Field("spec", "source")
		app.Spec.Sources = []source{*app.Spec.Source}
	}
	definition := &unit.Definition{Object: object, On: app.on, Destination: app.Spec.Destination.cluster()}
	definition.Cascades = slices.ContainsFunc(tree.List(fields, "metadata", "finalizers"), func(finalizer tree.Value) bool {
		return strings.HasPrefix(tree.String(finalizer), "resources-finalizer.argocd.argoproj.io")
	})
	for _, s := range app.Spec.Sources {
		definition.Source += s.RepoURL + " " + s.Chart + " " + s.TargetRevision + "\n"
	}
	return definition
}

func (app application) on(builder *unit.Builder) *unit.Unit {
	var parts []*unit.Unit
	for _, s := range app.Spec.Sources {
		if part := app.unitOf(builder, s); part != nil {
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
	return whole.Then(namespace, func(result render.Result) render.Result { return result.InNamespace(namespace) }).
		Omitting(strict.Omissions(app.object, app.unread))
}

// locator finds fields below one of the Application's.
func (app application) locator(parent manifest.Path) render.Locator {
	return func(at manifest.Path) manifest.Location { return app.object.Source.Locate(slices.Concat(parent, at)) }
}
