package crd

import (
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// TypeConverter tells a field manager how the lists and maps of each version merge.
// If any version's schema is unusable, all lists are taken to be atomic.
func (d *Definition) TypeConverter() managedfields.TypeConverter { return d.typeConverter() }

func (d *Definition) newTypeConverter() managedfields.TypeConverter {
	models := map[string]*spec.Schema{}
	for _, v := range d.Versions {
		compiled, usable := v.Schema()
		if !usable || compiled.shape == nil {
			return managedfields.NewDeducedTypeConverter()
		}
		model := compiled.shape.ToKubeOpenAPI()
		addIdentity(model, true)
		model.AddExtension("x-kubernetes-group-version-kind", []any{
			map[string]any{"group": d.Kind.Group, "version": v.Name, "kind": d.Kind.Kind},
		})
		models[v.Name] = model
	}
	converter, err := managedfields.NewTypeConverter(models, d.keepsUnknown)
	if err != nil {
		return managedfields.NewDeducedTypeConverter()
	}
	return converter
}

// addIdentity declares apiVersion, kind and metadata in the object and in those that it embeds.
func addIdentity(model *spec.Schema, isRoot bool) {
	for name, property := range model.Properties {
		addIdentity(&property, false)
		model.Properties[name] = property
	}
	if model.Items != nil && model.Items.Schema != nil {
		addIdentity(model.Items.Schema, false)
	}
	if model.AdditionalProperties != nil && model.AdditionalProperties.Schema != nil {
		addIdentity(model.AdditionalProperties.Schema, false)
	}
	if embedded, _ := model.Extensions.GetBool("x-kubernetes-embedded-resource"); embedded || isRoot {
		model.SetProperty("apiVersion", *spec.StringProperty())
		model.SetProperty("kind", *spec.StringProperty())
		model.SetProperty("metadata", metadataModel())
	}
}

// metadataModel spells out the two lists of ObjectMeta that merge. The rest can be deduced.
func metadataModel() spec.Schema {
	open := func() *spec.Schema {
		object := new(spec.Schema).Typed("object", "")
		object.AddExtension("x-kubernetes-preserve-unknown-fields", true)
		return object
	}
	finalizers := spec.ArrayProperty(spec.StringProperty())
	finalizers.AddExtension("x-kubernetes-list-type", "set")
	owner := open().SetProperty("uid", *spec.StringProperty())
	owner.AddExtension("x-kubernetes-map-type", "atomic")
	owners := spec.ArrayProperty(owner)
	owners.AddExtension("x-kubernetes-list-type", "map")
	owners.AddExtension("x-kubernetes-list-map-keys", []any{"uid"})
	return *open().SetProperty("finalizers", *finalizers).SetProperty("ownerReferences", *owners)
}
