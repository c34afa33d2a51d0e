package kinds

import (
	"slices"

	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Reservation is a node port or a cluster IP that a Service asks for by value, and that no other Service can have.
type Reservation struct {
	Path  manifest.Path
	Value tree.Value
}

// Reservations lists those of a Service, as it is written or stored.
func Reservations(service manifest.Fields) []Reservation {
	spec := newRoot(service, nil, 0).at("spec")
	var found []Reservation
	reserve := func(place *node, isReal bool) {
		if isReal && !slices.ContainsFunc(found, func(earlier Reservation) bool { return earlier.Value == place.value }) {
			found = append(found, Reservation{tree.Named(service, place.path()), place.value})
		}
	}
	for _, address := range slices.AppendSeq([]*node{spec.at("clusterIP")}, spec.at("clusterIPs").items()) {
		reserve(address, ipAddress(address.text()) == "")
	}
	if hasNodePorts(tree.Map(spec.value)) {
		for port := range spec.at("ports").items() {
			reserve(port.at("nodePort"), port.at("nodePort").int() > 0)
		}
		reserve(spec.at("healthCheckNodePort"), spec.at("healthCheckNodePort").int() > 0)
	}
	return found
}
