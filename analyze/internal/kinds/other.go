package kinds

import (
	"reflect"

	resourcev1 "k8s.io/api/resource/v1"

	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// otherRules are those of a kind that is decoded and has its metadata checked, and little more.
func otherRules(kind string) rules {
	other := rules{anyFinalizer: true, assumption: func(object, old manifest.Fields) string {
		if tree.Equal(withEntry(object, "metadata", nil), withEntry(old, "metadata", nil)) {
			return ""
		}
		return "Of a " + kind + ", kdiff checks the fields' names and types; their values are taken to be valid."
	}}
	switch kind {
	case "IPAddress", "ClusterTrustBundle", "Event", "LeaseCandidate", "StorageVersion":
		other.name = pathSegment
	case "Node":
		other.createsStatus = true
	case "ResourceClaim", "ResourceClaimTemplate", "VolumeAttachment":
		other.checkUpdate = keepFields("cannot change once a "+kind+" exists", tree.Path("spec"))
	}
	return other
}

func deviceDefaults() defaulters {
	oneDevice := func(request manifest.Fields) {
		if setDefault(request, "allocationMode", "ExactCount"); request["allocationMode"] == "ExactCount" {
			setDefault(request, "count", int64(1))
		}
	}
	return defaulters{
		reflect.TypeFor[resourcev1.ExactDeviceRequest](): oneDevice,
		reflect.TypeFor[resourcev1.DeviceSubRequest]():   oneDevice,
	}
}
