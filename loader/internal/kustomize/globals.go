package kustomize

import (
	"sync"

	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/kdiff/kdiff/loader/internal/quiet"
)

// schema guards kustomize's one OpenAPI schema, which builds read without a lock. Loading it
// is slow, so that waits for the first build that merges.
var schema struct {
	sync.RWMutex
	isLoaded bool
}

// silenceWarnings keeps kustomize from writing about deprecated fields, until the function that it returns is called.
func silenceWarnings(root *layer) (restore func()) {
	warns := false
	root.each(func(l *layer) {
		spec := &l.spec
		warns = warns || len(spec.CommonLabels)+len(spec.PatchesStrategicMerge)+len(spec.PatchesJson6902)+len(spec.Vars) > 0 || spec.SortOptions != nil
	})
	if !warns {
		return func() {}
	}
	restoreLog, restoreStderr := quiet.Log(), quiet.Stderr()
	return func() {
		restoreStderr()
		restoreLog()
	}
}

func lockSchema(root *layer) (unlock func()) {
	var ownSchema, merges bool
	root.each(func(l *layer) {
		spec := &l.spec
		ownSchema = ownSchema || len(spec.OpenAPI) > 0
		merges = merges || len(spec.Patches)+len(spec.PatchesStrategicMerge)+len(spec.Transformers)+len(spec.Validators) > 0
	})
	return lock(ownSchema, merges)
}

// LoadSchema does now what the first build that merges would have all others wait for.
func LoadSchema() { lock(false, true)() }

func lock(ownSchema, merges bool) (unlock func()) {
	if ownSchema {
		schema.Lock()
		openapi.ResetOpenAPI()
		return func() {
			openapi.ResetOpenAPI()
			schema.isLoaded = false
			schema.Unlock()
		}
	}
	for schema.RLock(); merges && !schema.isLoaded; schema.RLock() {
		schema.RUnlock()
		schema.Lock()
		openapi.Schema()
		schema.isLoaded = true
		schema.Unlock()
	}
	return schema.RUnlock
}
