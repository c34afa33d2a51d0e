package kustomize

import (
	"context"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/store"
)

type tally struct{ same, refused, leftToKustomize int }

// compareBuilds builds every kustomization below a folder in both ways, with one cache.
func compareBuilds(t *testing.T, folder string, cache *Cache) (count tally) {
	tree, err := files.OnDisk(folder)
	if err != nil {
		t.Fatal(err)
	}
	index := &Index{Tree: tree, Cache: cache, Helm: &helm.Renderer{Store: &store.Store{}}}
	for _, one := range parallel.Map(tree.List("."), func(name string) tally {
		if !IsKustomization(name) {
			return tally{}
		}
		p := index.newPlan(render.Setting{Context: context.Background()}, Request{Dir: files.Parent(name)})
		root := p.addLayer(p.request.Dir, "", nil)
		if p.fault != nil {
			return tally{}
		}
		p.setSchemasAside()
		defer lockSchema(root)()
		got, gotErr := cache.builder.Build(shownLayer{p.fileSystem(nil), root})
		want, wantErr := p.runKustomize(root, p.fileSystem(nil))
		switch {
		case gotErr != nil && wantErr == nil && !lacksObject(gotErr):
			t.Logf("%s: %v", name, gotErr)
			return tally{leftToKustomize: 1}
		case gotErr != nil && wantErr != nil && (!lacksObject(gotErr) || lacksObject(wantErr)):
			return tally{refused: 1}
		case gotErr != nil || wantErr != nil || len(got) != len(want):
			t.Errorf("%s: %d objects and %v, where kustomize has %d and %v", name, len(got), gotErr, len(want), wantErr)
			return tally{}
		}
		for i := range want {
			if !reflect.DeepEqual(got[i], want[i]) {
				t.Errorf("%s:\n got %s\nwant %s", name, got[i].JSON, want[i].JSON)
			}
		}
		return tally{same: 1}
	}) {
		count = tally{count.same + one.same, count.refused + one.refused, count.leftToKustomize + one.leftToKustomize}
	}
	return count
}

// REPOSITORIES names checkouts, separated by spaces.
func TestRealKustomizationsBuildAlike(t *testing.T) {
	if os.Getenv("REPOSITORIES") == "" {
		t.Skip("REPOSITORIES is not set")
	}
	for folder := range strings.FieldsSeq(os.Getenv("REPOSITORIES")) {
		t.Logf("%s: %+v", folder, compareBuilds(t, folder, &Cache{}))
	}
}
