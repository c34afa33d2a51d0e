package unit

import (
	"strings"

	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Definition is an object that has a controller apply a folder or a chart.
type Definition struct {
	Object *manifest.Object
	// Inputs are the other objects that it is made from.
	Inputs []*manifest.Object
	// Origins are the folders that it takes from repositories.
	Origins []Origin
	// Cascades says that deleting the object deletes what it applied.
	Cascades bool
	// Destination is where it applies. The zero value is the cluster that holds the object itself.
	Destination Destination
	// IsBootstrap says that it is the top of a Flux tree, wherever it is written.
	IsBootstrap bool
	// Generator is the ApplicationSet that makes Object, or nil. It is Object itself for the part that cannot be expanded.
	Generator *manifest.Object
	// StandIn is the cluster that the generator was taken to have, or nil.
	StandIn *Cluster
	// On returns the unit that it makes of a tree, or nil if nothing says where its folder is.
	On func(*Builder) *Unit
}

// Revisions is equal for two definitions that name the same revisions.
func (d *Definition) Revisions() string {
	return strings.Join(lists.Distinct(lists.Map(d.Origins, func(o Origin) string { return phrase.When(!o.isTip(), o.Ref) })), "\n")
}

// Destination is a cluster as a definition names it. At most one of the names is set.
type Destination struct {
	// Server and Name are Argo CD's two ways to name a cluster.
	Server, Name string
	// KubeConfig is the object that holds Flux's way into a cluster.
	KubeConfig string
	// IsStandIn says that the name is made up.
	IsStandIn bool
}

// Cluster is one that Argo CD knows.
type Cluster struct {
	Name, Server        string
	Labels, Annotations map[string]string
}

// Finder looks up the objects that a definition refers to, in the cluster that holds it.
type Finder interface {
	// Find returns nil if there is no such object in sight. It is not certain where the object may be only part of the real one.
	Find(kind, namespace, name string) (object *manifest.Object, isCertain bool)
	// Existed reports whether the old side has an object, if this is the new one.
	Existed(kind, namespace, name string) bool
	// Written returns the objects of a kind in the files that contain a text.
	Written(kind, text string) []*manifest.Object
}
