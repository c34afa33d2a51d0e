// Package flux renders a folder as a Flux Kustomization applies it.
package flux

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/kustomize"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/strict"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Group is the API group of Flux Kustomizations.
const Group = "kustomize.toolkit.fluxcd.io"

// bootstrapSource is the name that flux bootstrap gives the repository it writes to.
const bootstrapSource = "flux-system"

type spec struct {
	Path                                    string
	SourceRef                               objectReference
	TargetNamespace, NamePrefix, NameSuffix string
	Components                              []string
	IgnoreMissingComponents                 bool
	Patches                                 []types.Patch
	Images                                  []types.Image
	CommonMetadata                          struct{ Labels, Annotations map[string]string }
	PostBuild                               postBuild
	KubeConfig                              kubeConfig
	Force, Prune                            bool
	DeletionPolicy                          string

	Interval, RetryInterval, Timeout, Wait, HealthChecks, HealthCheckExprs strict.NoEffect
	DependsOn, Decryption, ServiceAccountName                              strict.NoEffect
	Ignore                                                                 strict.Harmless
	Suspend, BuildMetadata                                                 strict.NotModelled
}

type objectReference struct {
	APIVersion            strict.NoEffect `json:"apiVersion"`
	Kind, Namespace, Name string
}

type kubeConfig struct {
	SecretRef    struct{ Name, Key string }
	ConfigMapRef struct{ Name string }
}

func (k kubeConfig) destination(namespace string) unit.Destination {
	name := cmp.Or(k.SecretRef.Name, k.ConfigMapRef.Name)
	return unit.Destination{KubeConfig: phrase.When(name != "", path.Join(namespace, name))}
}

// kustomization is a Flux Kustomization with its variables looked up.
type kustomization struct {
	object    *manifest.Object
	spec      spec
	variables variables
	unread    []strict.Unread
}

// Read returns the definition that an object makes, or nil if it is no Flux Kustomization.
func Read(object *manifest.Object, find Finder) *unit.Definition {
	if object.Kind != "Kustomization" || kube.KindOf(object).Group != Group {
		return nil
	}
	fields, err := object.Source.Fields()
	if err != nil {
		return nil // The target that holds the object reports why.
	}
	k := kustomization{object: object}
	k.spec, k.unread = strict.Decode[spec](fields, tree.Path("spec"))
	k.variables = gather(object, k.spec.PostBuild, find)
	policy := k.spec.DeletionPolicy
	return &unit.Definition{
		Object: object, Source: k.spec.SourceRef.Kind + "/" + k.spec.SourceRef.Name, On: k.on,
		Destination: k.spec.KubeConfig.destination(object.Namespace),
		Cascades:    policy == "Delete" || policy == "WaitForTermination" || policy != "Orphan" && k.spec.Prune,
	}
}

func (k kustomization) on(builder *unit.Builder) *unit.Unit {
	// Every repository has a top folder, so that path alone does not say that this one is meant.
	if path.Join(".", k.spec.Path) == "." && k.spec.SourceRef.Name != bootstrapSource {
		return nil
	}
	dir, root, found := builder.Folder(k.spec.Path)
	if !found {
		return nil
	}
	override := &kustomize.Override{Locate: k.locate, Spec: types.Kustomization{
		Namespace: k.spec.TargetNamespace, NamePrefix: k.spec.NamePrefix, NameSuffix: k.spec.NameSuffix,
		Patches: k.spec.Patches, Images: k.spec.Images,
	}}
	for _, component := range k.spec.Components {
		if !k.spec.IgnoreMissingComponents || builder.Tree.IsDir(path.Join(dir, component)) {
			override.Spec.Components = append(override.Spec.Components, component)
		}
	}
	if builder.Kustomization(dir) == nil {
		override.Spec.Resources = scan(builder, root, dir)
	}
	u := builder.Kustomize(kustomize.Request{Dir: dir, Unrestricted: true, Override: override})
	u.Delivery = manifest.Delivery{Applier: manifest.Flux, Force: k.spec.Force, KeepRemoved: !k.spec.Prune, Substitutes: k.variables.Enabled}
	return u.Then([]any{k.variables, k.spec.CommonMetadata}, k.afterBuild).Omitting(strict.Omissions(k.object, k.unread))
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

func (k kustomization) afterBuild(result render.Result) render.Result {
	result.Objects = slices.Clone(result.Objects)
	for i, object := range result.Objects {
		substituted, fault := k.variables.substitute(object)
		if fault != nil {
			return render.Failure(*fault)
		}
		result.Objects[i] = k.addMetadata(substituted)
	}
	for i, omission := range result.Omissions {
		result.Omissions[i].Overlay = render.Digest([]byte(omission.Overlay), document.Encode([]any{k.variables, k.spec.CommonMetadata}))
	}
	result.Omissions = append(result.Omissions, k.variables.withheld(result.Objects)...)
	return result
}

// addMetadata sets the common labels and annotations, on the object alone and not on its templates.
func (k kustomization) addMetadata(object *manifest.Object) *manifest.Object {
	common := map[string]map[string]string{"labels": k.spec.CommonMetadata.Labels, "annotations": k.spec.CommonMetadata.Annotations}
	maps.DeleteFunc(common, func(_ string, pairs map[string]string) bool { return len(pairs) == 0 })
	if len(common) == 0 {
		return object
	}
	fields := kube.Peek(object)
	for section, pairs := range common {
		for key, value := range pairs {
			fields = tree.With(fields, tree.Path("metadata", section, key), value)
		}
	}
	return render.FromFields(fields, func(at manifest.Path) manifest.Location {
		if len(at) == 3 && at[0].Field == "metadata" {
			if _, isCommon := common[at[1].Field][at[2].Field]; isCommon {
				return k.locate(append(manifest.Path{}.Field("commonMetadata"), at[1:]...))
			}
		}
		return object.Source.Locate(at)
	})
}
