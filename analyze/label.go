package analyze

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/labeledit"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// LabelRequest is a label edit, as kubectl label takes one.
type LabelRequest struct {
	// Objects are TYPE or TYPE/NAME. With none, every object is edited.
	Objects []string
	// Namespace, if set, leaves the objects of other namespaces alone.
	Namespace string
	// Edits are KEY=VALUE and KEY-.
	Edits []string
	// In defaults to MetadataLabels.
	In        []LabelSet
	Overwrite bool
	// ResourceVersion is written into the one object that is edited.
	ResourceVersion string
}

// LabelOutcome is kubectl's word for what an edit did to an object.
type LabelOutcome string

// The outcomes of a label edit.
const (
	Labeled    LabelOutcome = "labeled"
	Unlabeled  LabelOutcome = "unlabeled"
	NotLabeled LabelOutcome = "not labeled"
)

// LabeledObject is one object after a label edit.
type LabeledObject struct {
	// Name is as kubectl prints it: deployment.apps/web.
	Name    string
	Outcome LabelOutcome
	// Absent are the keys to remove that the object did not have.
	Absent []string
	// Labels are those of the edited sets.
	Labels map[string]string
	// Object is nil for a Secret, and for an object that embeds one.
	Object manifest.Fields
	// Patch is the edit as a JSON merge patch.
	Patch manifest.Fields
}

// Label edits the new side of the targets in memory, and analyses that edit.
// The selectors in options choose the objects to edit, and do not narrow the result.
func Label(manifests *manifest.Change, request LabelRequest, options Options) ([]LabeledObject, *Result, error) {
	edit, err := labeledit.Parse(request.Edits)
	for _, set := range request.In {
		err = cmp.Or(err, oneOf("label set", set, MetadataLabels, TemplateLabels, SelectorLabels))
	}
	if err != nil {
		return nil, nil, err
	}
	r, err := newRun(manifests, options)
	if err != nil {
		return nil, nil, err
	}
	var labeled []LabeledObject
	change, matched := &manifest.Change{Problems: slices.Clone(manifests.Problems)}, map[string]bool{}
	for _, s := range r.scenes {
		target := s.target
		target.Old, target.New = target.New, slices.Clone(target.New)
		for i, source := range target.Old {
			o := object{id: s.identify(source), Object: source}
			if !request.chooses(s, o, matched) || r.fields(source) == nil {
				continue
			}
			var done LabeledObject
			if done, target.New[i], err = request.apply(edit, o); err != nil {
				return nil, nil, fmt.Errorf("%s: %s: %w", source.Source.Locate(nil), named(o.id), err)
			}
			labeled = append(labeled, done)
		}
		change.Targets = append(change.Targets, target)
	}
	change.Problems = r.problems
	if err := cmp.Or(r.filter.unsupported(), request.checkMatches(matched, len(labeled))); err != nil && len(r.problems) == 0 {
		return nil, nil, err
	}
	options.LabelSelector, options.FieldSelector = "", ""
	result, err := Compare(change, options)
	return labeled, result, err
}

func (q LabelRequest) chooses(s *scene, o object, matched map[string]bool) bool {
	if namespace := s.scoped(o).Namespace; q.Namespace != "" && namespace != "" && namespace != q.Namespace {
		return false
	}
	chosen := len(q.Objects) == 0
	for _, wanted := range q.Objects {
		if types, name, _ := strings.Cut(wanted, "/"); (name == "" || name == o.id.Name) && s.isOfType(o, types) {
			chosen, matched[wanted] = true, true
		}
	}
	return chosen && s.run.filter.keeps(s, o)
}

func (q LabelRequest) checkMatches(matched map[string]bool, count int) error {
	for _, wanted := range q.Objects {
		if !matched[wanted] {
			return fmt.Errorf("the manifests hold no %s%s", wanted, when(q.Namespace != "", " in the namespace "+q.Namespace))
		}
	}
	switch {
	case count == 0:
		return errors.New("no object in the manifests matches")
	case count > 1 && q.ResourceVersion != "":
		return fmt.Errorf("--resource-version is for one object, and %d match", count)
	}
	return nil
}

func (q LabelRequest) apply(edit labeledit.Edit, o object) (LabeledObject, *manifest.Object, error) {
	done := LabeledObject{Name: kubectlName(o), Outcome: NotLabeled, Labels: map[string]string{}, Patch: manifest.Fields{}}
	before, sets := peek(o.Object), q.In
	if len(sets) == 0 {
		sets = []LabelSet{MetadataLabels}
	}
	after, absences, edited := before, map[string]int{}, 0
	for _, set := range sets {
		path, exists := labelsPath(o.id.GroupKind, set)
		if !exists {
			continue
		}
		labels, _ := tree.At(before, path)
		patch, absent, err := edit.Patch(tree.Map(labels), q.Overwrite)
		if err != nil {
			return done, nil, err
		}
		for key, value := range patch {
			after, done.Patch = tree.With(after, path.Field(key), value), tree.With(done.Patch, path, patch)
		}
		labels, _ = tree.At(after, path)
		for key, value := range tree.Map(labels) {
			done.Labels[key] = fmt.Sprint(value)
		}
		for _, key := range absent {
			absences[key]++
		}
		edited++
	}
	done.Absent = slices.DeleteFunc(slices.Clone(edit.Remove), func(key string) bool { return absences[key] < edited })
	if len(done.Patch) > 0 {
		// kubectl goes by whether the object got shorter.
		if done.Outcome = Labeled; !q.Overwrite && len(compactJSON(after)) < len(compactJSON(before)) {
			done.Outcome = Unlabeled
		}
	}
	changed := *o.Object
	if done.Outcome != NotLabeled {
		changed.Text, changed.Source = []byte(compactJSON(after)), editedSource{o.Source, after}
	}
	if version := tree.Path("metadata", "resourceVersion"); q.ResourceVersion != "" {
		after, done.Patch = tree.With(after, version, q.ResourceVersion), tree.With(done.Patch, version, q.ResourceVersion)
	}
	if !isSecret(o.Kind) && tree.Equal(after, hideEmbedded(after, hidden)) {
		done.Object = after
	}
	return done, &changed, nil
}

// editedSource has new fields in the places of the old ones.
type editedSource struct {
	manifest.Source
	fields manifest.Fields
}

func (s editedSource) Fields() (manifest.Fields, error) { return s.fields, nil }
