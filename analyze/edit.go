package analyze

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/diff"
	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/release"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// edit is an object whose manifest differs, and what applying it does.
type edit struct {
	scene *scene
	id    graph.ID
	// old is nil for a creation, and new for a deletion.
	old, new     *manifest.Object
	previousName string
	standing     standing

	// was and now are the manifests as the server gets them.
	was, now manifest.Fields
	handling handling
	apply.Outcome
	// acceptedIn is a release that accepts what the assumed one refuses, or zero.
	acceptedIn release.Minor
	// obscured are the changed fields whose real values kdiff does not know.
	obscured []diff.Difference

	impact  Impact
	changes []change
	// restarts says that pods are replaced now.
	restarts bool
}

// standing is whether an edit is still one, once its manifests have been read.
type standing int

const (
	differs standing = iota
	sameFields
	// outsideChange is an object that stays in the cluster and is not this target's to apply.
	outsideChange
)

func (e *edit) object() object { return object{id: e.id, Object: cmp.Or(e.new, e.old), edit: e} }

func (e *edit) oldID() graph.ID {
	id := e.id
	id.Name = cmp.Or(e.previousName, id.Name)
	return id
}

// updates reports whether the edit meets a stored object of the same name.
func (e *edit) updates() bool { return e.Before != nil && e.new != nil && e.previousName == "" }

// removes reports whether the object leaves the cluster.
func (e *edit) removes() bool { return e.new == nil && e.handling.keptBy == "" }

// settled is the stored object once the whole change is in place. An invalid edit leaves the old one.
func (e *edit) settled() manifest.Fields {
	switch {
	case e.removes():
		return nil
	case e.new == nil, e.impact == Invalid && e.updates():
		return e.Before
	}
	return e.After
}

func (e *edit) simulate() {
	if e.standing != differs || !e.read() {
		return
	}
	server := e.scene.server
	e.handling = handlingOf(e.scene.delivery, e.was, e.now)
	switch {
	case e.new == nil:
		e.Before, e.impact = server.Store(e.was, e.id.Namespace), Delete
	case e.handling.skips(e):
		e.Before = server.Store(e.was, e.id.Namespace)
		e.After, e.impact = e.Before, Ignored
		e.Dropped = e.droppedWhole()
		e.listChanges()
	default:
		request := e.request()
		e.Outcome = server.Apply(request)
		if e.previousName != "" {
			e.Before = server.Store(e.was, e.id.Namespace)
		}
		if e.Verdict != apply.Accepted && e.scene.assumed {
			e.acceptedIn = e.releaseThatAccepts(request)
		}
		e.obscured = e.findObscured(request.Unknown)
		e.classify()
	}
}

// read parses both manifests, and reports whether there is anything to simulate.
func (e *edit) read() bool {
	if e.old != nil && e.new != nil && bytes.Equal(e.old.Text, e.new.Text) && !e.scene.run.exhaustive {
		e.standing = sameFields
		return false
	}
	e.was, e.now = readable(e.scene.run.fields(e.old)), readable(e.scene.run.fields(e.new))
	if e.was != nil && e.now != nil {
		e.revertIgnored()
	}
	switch {
	case e.old != nil && e.was == nil, e.new != nil && e.now == nil, e.new == nil && e.madeByCluster():
		e.standing = outsideChange
	case tree.Equal(e.was, e.now):
		e.standing = sameFields
	}
	return e.standing == differs
}

func (e *edit) revertIgnored() {
	for _, field := range e.scene.run.ignore {
		if !field.appliesTo(e.id.Kind) {
			continue
		}
		// Backward, so that taking out one item does not move those still to be visited.
		for _, path := range slices.Backward(slices.Concat(field.pattern.Find(e.was), field.pattern.Find(e.now))) {
			old, _ := tree.At(e.was, path)
			if e.now = tree.With(e.now, path, old); old != nil {
				if _, restored := tree.At(e.now, path); !restored {
					e.was = tree.With(e.was, path, nil)
				}
			}
		}
	}
}

func (e *edit) request() apply.Request {
	request := apply.Request{
		Old: e.was, New: e.now, Namespace: e.id.Namespace,
		Mode: e.handling.mode, ForceConflicts: e.handling.forceConflicts,
		Subresource: apply.Subresource(e.scene.run.Subresource),
		Unknown:     e.unknownValues(),
	}
	if e.previousName != "" {
		request.Old = nil
	}
	if e.new.Name == "" && e.new.GenerateName != "" {
		// The server keeps this much of the prefix, and adds five characters.
		const longestPrefix = 58
		name := e.new.GenerateName[:min(len(e.new.GenerateName), longestPrefix)] + "xxxxx"
		request.New = tree.With(e.now, tree.Path("metadata", "name"), name)
	}
	return request
}

// releaseThatAccepts tries only the ends of the range, since a rule that comes or goes stays so.
func (e *edit) releaseThatAccepts(request apply.Request) release.Minor {
	for _, minor := range []release.Minor{release.Newest, release.OldestModelled} {
		if minor != e.scene.release && e.scene.serverOf(minor, minor).Accepts(request, e.Outcome) {
			return minor
		}
	}
	return 0
}

func (e *edit) resource() Resource {
	source := e.object()
	resource := Resource{
		Target: e.scene.target.Name, APIVersion: source.APIVersion, Kind: e.id.Kind,
		Namespace: e.id.Namespace, Name: e.id.Name, PreviousName: e.previousName,
		Impact: e.impact, Assumption: e.Assumption, Remark: e.remark(),
		Location: place{object: source}.locate(), Changes: make([]Change, len(e.changes)),
	}
	for i, c := range e.changes {
		resource.Changes[i] = e.export(c)
	}
	return resource
}

func (e *edit) isCustom() bool { return !release.BuiltInGroup(e.id.Group) }
