package flux

import (
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/kustomize"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/strict"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

type kustomizationSpec struct {
	Path                                    string
	SourceRef                               objectReference
	TargetNamespace, NamePrefix, NameSuffix string
	Components                              []string
	IgnoreMissingComponents                 bool
	Patches                                 []types.Patch
	Images                                  []types.Image
	CommonMetadata                          render.Metadata
	PostBuild                               postBuild
	KubeConfig                              kubeConfig
	Force, Prune                            bool
	DeletionPolicy                          string

	Interval, RetryInterval, Timeout, Wait, HealthChecks, HealthCheckExprs strict.NoEffect
	DependsOn, Decryption, ServiceAccountName                              strict.NoEffect
	Ignore                                                                 strict.Harmless
	Suspend, BuildMetadata                                                 strict.NotModelled
}

// kustomization is a Flux Kustomization with its variables looked up.
type kustomization struct {
	object    *manifest.Object
	spec      kustomizationSpec
	source    *source
	origin    unit.Origin
	variables variables
	unread    []strict.Unread
}

// readKustomization looks the source up, unless it is given.
func readKustomization(object *manifest.Object, fields manifest.Fields, finder unit.Finder, from *source) *unit.Definition {
	k := kustomization{object: object, source: from}
	k.spec, k.unread = strict.Decode[kustomizationSpec](fields, tree.Path("spec"))
	if from == nil {
		k.source = findSource(finder, k.spec.SourceRef, object.Namespace)
	}
	k.origin = k.source.origin(finder, object, k.spec.Path, placeOf(object, tree.Path("spec", "path")))
	k.variables = gather(object, k.spec.PostBuild, finder)
	policy := k.spec.DeletionPolicy
	definition := &unit.Definition{
		Object: object, Origins: []unit.Origin{k.origin}, On: k.on, Destination: k.spec.KubeConfig.destination(object.Namespace),
		Cascades: policy == "Delete" || policy == "WaitForTermination" || policy != "Orphan" && k.spec.Prune,
	}
	if k.origin.URL != "" {
		definition.Inputs = k.source.objects()
	}
	return definition
}

func (k kustomization) on(builder *unit.Builder) *unit.Unit {
	u := builder.From(k.origin, k.override().Spec, func(root, dir string) *unit.Unit { return k.build(builder, root, dir) })
	if u == nil {
		return nil
	}
	u.Delivery = manifest.Delivery{Applier: manifest.Flux, Force: k.spec.Force, KeepRemoved: !k.spec.Prune, Substitutes: k.variables.Enabled}
	return u.Then([]tree.Value{k.variables, k.spec.CommonMetadata}, k.afterBuild).
		Omitting(slices.Concat(strict.Omissions(k.object, k.unread), strict.Omissions(k.source.object, k.source.unread)))
}

func (k kustomization) override() *kustomize.Override {
	return &kustomize.Override{Locate: k.locate, Spec: types.Kustomization{
		Namespace: k.spec.TargetNamespace, NamePrefix: k.spec.NamePrefix, NameSuffix: k.spec.NameSuffix,
		Patches: k.spec.Patches, Images: k.spec.Images, Components: k.spec.Components,
	}}
}

func (k kustomization) build(builder *unit.Builder, root, dir string) *unit.Unit {
	override := k.override()
	override.Spec.Components = lists.Filter(k.spec.Components, func(component string) bool {
		return !k.spec.IgnoreMissingComponents || strings.Contains(component, "://") || builder.Tree.IsDir(path.Join(dir, component))
	})
	if builder.Kustomization(dir) == nil {
		override.Spec.Resources = scan(builder, root, dir)
	}
	return builder.Kustomize(kustomize.Request{Dir: dir, Unrestricted: true, Override: override})
}

// locate finds a field of the override in the Flux object.
func (k kustomization) locate(at manifest.Path) manifest.Location {
	switch {
	case len(at) == 0 || at[0].Field == "resources":
		at = manifest.Path{}.Field("path")
	case at[0].Field == "namespace":
		at = manifest.Path{}.Field("targetNamespace")
	}
	return k.object.Source.Locate(append(manifest.Path{}.Field("spec"), at...))
}

func (k kustomization) afterBuild(_ render.Setting, result render.Result) render.Result {
	result.Objects = slices.Clone(result.Objects)
	for i, object := range result.Objects {
		substituted, fault := k.variables.substitute(object)
		if fault != nil {
			return render.Failure(*fault)
		}
		result.Objects[i] = k.spec.CommonMetadata.AddTo(substituted, render.Below(k.object, tree.Path("spec", "commonMetadata")))
	}
	result.Omissions = append(result.Omissions, k.variables.withheld(result.Objects)...)
	return result
}
