// Package analyze says what applying a change does to a cluster. It reads no files.
//
// It pairs the objects of each target, follows the applier and the API server for those that
// differ, and runs the rules over the stored objects that result.
package analyze

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"k8s.io/client-go/util/workqueue"

	"github.com/kdiff/kdiff/loader/manifest"
)

// Compare analyses a change. It fails only on malformed options; input that could not be read
// is in Result.Problems.
func Compare(change *manifest.Change, options Options) (*Result, error) {
	r, err := newRun(change, options)
	if err != nil {
		return nil, err
	}
	r.simulate()
	var findings []finding
	for _, s := range r.scenes {
		findings = append(findings, s.check()...)
	}
	return r.result(findings)
}

// run is one analysis.
type run struct {
	*policy
	scenes             []*scene
	substitutedSecrets func() []string

	mutex    sync.Mutex
	problems []manifest.Problem
	notices  []string
}

func newRun(change *manifest.Change, options Options) (*run, error) {
	policy, err := options.compile()
	if err != nil {
		return nil, err
	}
	r := &run{policy: policy, problems: slices.Clone(change.Problems)}
	r.substitutedSecrets = sync.OnceValue(r.findSubstitutedSecrets)
	for _, target := range change.Targets {
		s, err := newScene(r, target)
		if err != nil {
			return nil, err
		}
		r.scenes = append(r.scenes, s)
	}
	return r, nil
}

func (r *run) simulate() {
	each(r.scenes, (*scene).pair)
	pairAcrossTargets(r.scenes)
	var edits []*edit
	for _, s := range r.scenes {
		s.pairGeneratedNames()
		edits = append(edits, s.edits...)
	}
	each(edits, (*edit).simulate)
	for _, s := range r.scenes {
		s.settle()
	}
}

// fields parses an object. It records why, and gives nil, if that fails.
func (r *run) fields(object *manifest.Object) manifest.Fields {
	if object == nil {
		return nil
	}
	fields, err := object.Source.Fields()
	if err != nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.problems = append(r.problems, problemOf(err, object))
		return nil
	}
	return fields
}

// peek parses an object that the change does not touch, and whose faults are not its concern.
func peek(object *manifest.Object) manifest.Fields {
	fields, _ := object.Source.Fields()
	return fields
}

func (r *run) result(findings []finding) (*Result, error) {
	version, err := r.cluster.version(r.KubeVersion)
	if err != nil {
		return nil, err
	}
	result := &Result{
		SchemaVersion: schemaVersion, KubeVersion: version.release.String(), KubeVersionAssumed: version.assumed,
		Applier:   cmp.Or(r.Applier, manifest.ClientSide),
		Resources: []Resource{},
	}
	if len(r.scenes) > 0 {
		first := r.scenes[0]
		if !slices.ContainsFunc(r.scenes, func(s *scene) bool { return s.delivery.Applier != first.delivery.Applier }) {
			result.Applier = first.delivery.Applier
		}
		if !slices.ContainsFunc(r.scenes, func(s *scene) bool { return s.kubeVersion != first.kubeVersion }) {
			result.KubeVersion, result.KubeVersionAssumed = first.release.String(), first.assumed
		}
	}
	for _, s := range r.scenes {
		s.list(result)
	}
	r.publish(findings, result)
	slices.SortFunc(r.problems, func(a, b manifest.Problem) int {
		return cmp.Or(compareLocations(a.Location, b.Location), cmp.Compare(a.Message, b.Message))
	})
	if r.Baseline != nil {
		// An edit above a fault moves its line, so the line is not compared.
		r.problems = slices.DeleteFunc(r.problems, func(p manifest.Problem) bool {
			return slices.ContainsFunc(r.Baseline.Problems, func(old manifest.Problem) bool {
				return old.Location.File == p.Location.File && old.Message == p.Message
			})
		})
	}
	result.Problems = append([]manifest.Problem{}, slices.Compact(r.problems)...)
	if version.notice != "" {
		r.notices = append(r.notices, version.notice)
	}
	slices.Sort(r.notices)
	result.Notices = append([]string{}, slices.Compact(r.notices)...)
	return result, r.filter.unsupported()
}

// each calls do with every item, on all cores.
func each[T any](items []T, do func(T)) {
	eachIndex(len(items), func(i int) { do(items[i]) })
}

func eachIndex(count int, do func(int)) {
	workqueue.ParallelizeUntil(context.Background(), runtime.GOMAXPROCS(0), count, do, workqueue.WithChunkSize(1+count/256))
}
