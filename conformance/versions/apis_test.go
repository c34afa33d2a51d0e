package versions

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/kdiff/kdiff/analyze/conformance/internal/cluster"
	"github.com/kdiff/kdiff/internal/release"
)

func discover(t *testing.T, c *cluster.Cluster) map[schema.GroupVersionKind]metav1.APIResource {
	client := discovery.NewDiscoveryClientForConfigOrDie(c.Config)
	client.UseLegacyDiscovery = true // only this form gives storage versions
	_, lists, err := client.ServerGroupsAndResources()
	if err != nil {
		t.Fatal(err)
	}
	resources := map[schema.GroupVersionKind]metav1.APIResource{}
	for _, list := range lists {
		for _, resource := range list.APIResources {
			if !strings.Contains(resource.Name, "/") {
				resources[schema.FromAPIVersionAndKind(list.GroupVersion, resource.Kind)] = resource
			}
		}
	}
	return resources
}

func compareServed(t *testing.T, c *cluster.Cluster, server release.Server) {
	resources := discover(t, c)
	for _, api := range release.APIs() {
		if _, served := resources[api.GroupVersionKind()]; served != (server.Availability(api) == release.Served) {
			t.Errorf("%s: the server says served is %t", api.GroupVersionKind(), served)
		}
	}
	t.Logf("%d APIs compared, %d of them served", len(release.APIs()), len(resources))
}

func compareStorage(t *testing.T, c *cluster.Cluster, server release.Server) {
	compared := 0
	for gvk, resource := range discover(t, c) {
		api, known := release.Lookup(gvk)
		if !known || api.Resource != resource.Name || api.ClusterScoped == resource.Namespaced {
			t.Errorf("%s is served as %s, namespaced %t; kdiff has %+v", gvk, resource.Name, resource.Namespaced, api)
			continue
		}
		hash := ""
		want, stored := server.StorageVersion(api.GroupResource())
		if stored {
			hash = hashOf(want)
			compared++
		}
		if hash != resource.StorageVersionHash {
			t.Errorf("%s is stored as %s; kdiff says %q", gvk, versionWithHash(resource.StorageVersionHash), want.Version)
		}
	}
	t.Logf("the storage versions of %d APIs and of %d objects in etcd compared", compared, compareEtcd(t, c, server))
}

// hashOf returns an API as discovery names a storage version.
func hashOf(api release.API) string {
	sum := sha256.Sum256([]byte(api.Group + "/" + api.Version + "/" + api.Kind))
	return base64.StdEncoding.EncodeToString(sum[:8])
}

func versionWithHash(hash string) string {
	for _, api := range release.APIs() {
		if hashOf(api) == hash {
			return api.Version
		}
	}
	return "the hash " + hash
}

// compareEtcd checks the objects that the server wrote for itself, and counts them.
func compareEtcd(t *testing.T, c *cluster.Cluster, server release.Server) int {
	entries, err := c.Stored()
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for key, value := range entries {
		var object runtime.Unknown
		if encoded, isProtobuf := bytes.CutPrefix(value, []byte("k8s\x00")); isProtobuf {
			err = object.Unmarshal(encoded)
		} else {
			err = json.Unmarshal(value, &object.TypeMeta)
		}
		if err != nil {
			t.Fatalf("%s: %v", key, err)
		}
		if api, isResource := release.Lookup(object.GroupVersionKind()); isResource {
			compared++
			if want, _ := server.StorageVersion(api.GroupResource()); want != api {
				t.Errorf("%s is written as %s; kdiff says %q", key, api.Version, want.Version)
			}
		}
	}
	if compared == 0 {
		t.Error("etcd holds no object")
	}
	return compared
}
