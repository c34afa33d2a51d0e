package kustomize

import (
	"io"
	"log"
	"os"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/openapi"
)

// schema guards kustomize's one OpenAPI schema, which builds read without a lock. Loading it
// is slow, so that waits for the first build that merges.
var schema struct {
	sync.RWMutex
	isLoaded bool
}

// warnings counts the builds for which the process's error output is silenced.
var warnings struct {
	sync.Mutex
	builds int
	stderr *os.File
	log    io.Writer
}

// guardGlobals prepares what kustomize shares between builds, and returns the function that undoes it.
func guardGlobals(root *layer) (release func()) {
	var ownSchema, merges, warns bool
	root.each(func(l *layer) {
		spec := &l.spec
		ownSchema = ownSchema || len(spec.OpenAPI) > 0
		merges = merges || len(spec.Patches)+len(spec.PatchesStrategicMerge)+len(spec.Transformers)+len(spec.Validators) > 0
		warns = warns || len(spec.CommonLabels)+len(spec.PatchesStrategicMerge)+len(spec.PatchesJson6902)+len(spec.Vars) > 0 || spec.SortOptions != nil
	})
	unlock := lockSchema(ownSchema, merges)
	if !warns {
		return unlock
	}
	silence(1)
	return func() {
		silence(-1)
		unlock()
	}
}

func lockSchema(ownSchema, merges bool) (unlock func()) {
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

// silence points the process's error output elsewhere while any build runs that kustomize would print warnings for.
//
//nolint:forbidigo // kustomize has no other switch for them.
func silence(builds int) {
	warnings.Lock()
	defer warnings.Unlock()
	if warnings.builds == 0 {
		warnings.stderr, warnings.log = os.Stderr, log.Writer()
		os.Stderr = nil // Writing to a nil file fails quietly.
		log.SetOutput(io.Discard)
	}
	if warnings.builds += builds; warnings.builds == 0 {
		os.Stderr = warnings.stderr
		log.SetOutput(warnings.log)
	}
}
