package analyze

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/diff"
	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// change is one differing field of an edit. Its values are not masked yet.
type change struct {
	diff.Difference
	impact Impact
	// reason is set where the field itself does not suggest one.
	reason string
	// restarts says that pods are replaced for this change, and raised that Options.Impacts set its impact.
	restarts, raised bool
}

var lastApplied = tree.Path("metadata", "annotations", corev1.LastAppliedConfigAnnotation)

func (e *edit) listChanges() {
	rolls := e.updates() && workloadOf(e.id.GroupKind, e.After).rolls()
	for _, difference := range e.differences() {
		c := change{Difference: difference, impact: Update}
		switch {
		case !e.updates():
			c.impact = Create
		case rolls && e.inTemplate(c.Path):
			c.impact, c.restarts = Rollout, true
		}
		e.changes = append(e.changes, c)
	}
	for _, drop := range e.Dropped {
		difference := diff.Difference{Path: drop.Path, Old: drop.Old, New: drop.New}
		e.changes = append(e.changes, change{Difference: difference, impact: Ignored, reason: drop.Reason})
	}
}

// differences compares the stored objects where there are two, and else the manifests.
func (e *edit) differences() []diff.Difference {
	switch {
	case e.was == nil:
		return nil
	case e.Before == nil || e.impact == Invalid:
		return e.writtenDifferences()
	}
	found := diff.Values(e.Before, e.After)
	found = slices.DeleteFunc(found, func(d diff.Difference) bool {
		return e.isAccountAlias(d.Path) || e.previousName != "" && d.Path.HasPrefix(tree.Path("metadata", "name"))
	})
	// The stored objects may not show an unknown value, having left it out.
	for _, d := range e.obscured {
		if d.Path[0].Field != "stringData" && !slices.ContainsFunc(found, func(stored diff.Difference) bool { return tree.Crosses(stored.Path, d.Path) }) {
			found = append(found, d)
		}
	}
	return found
}

func (e *edit) writtenDifferences() []diff.Difference {
	live := apply.IsExport(e.was)
	return slices.DeleteFunc(diff.Values(e.was, e.now), func(d diff.Difference) bool {
		atFault := slices.ContainsFunc(e.Faults, func(fault apply.Fault) bool { return tree.Crosses(d.Path, fault.Path) })
		return d.Path.HasPrefix(lastApplied) || live && d.New == nil && !atFault
	})
}

// droppedWhole is for an object that the applier does not write at all.
func (e *edit) droppedWhole() []apply.Drop {
	var drops []apply.Drop
	for _, d := range e.writtenDifferences() {
		drops = append(drops, apply.Drop{
			Path: d.Path, Old: d.Old, New: d.New,
			Reason: "the applier skips this object, because of " + e.handling.skippedBy,
			Fix:    "if the existing object should change, edit it in the cluster, or change that annotation",
		})
	}
	return drops
}

// isAccountAlias spots serviceAccount, which the server keeps equal to serviceAccountName.
func (e *edit) isAccountAlias(path manifest.Path) bool {
	template, runsPods := graph.PodTemplate(e.id.GroupKind)
	return runsPods && path.HasPrefix(template.Field("spec", "serviceAccount"))
}

func (e *edit) inTemplate(path manifest.Path) bool {
	template, _ := graph.PodTemplate(e.id.GroupKind)
	return len(template) > 0 && path.HasPrefix(template)
}

// changesAt returns the changes that reach the stored object at or below path.
func (e *edit) changesAt(path manifest.Path) []change {
	var found []change
	for _, c := range e.changes {
		if c.impact != Ignored && c.Path.HasPrefix(path) {
			found = append(found, c)
		}
	}
	return found
}

// written returns the path in the manifests that supplies a stored field.
func (e *edit) written(path manifest.Path) manifest.Path {
	if e.id.GroupKind == graph.Secret && len(path) == 2 && path[0].Field == "data" {
		plain := tree.Path("stringData", path[1].Field)
		if has(e.now, plain) || !has(e.now, path) && has(e.was, plain) {
			return plain
		}
	}
	return path
}

func has(fields manifest.Fields, path manifest.Path) bool {
	_, found := tree.At(fields, path)
	return found
}

// at is the place of a stored field in the object's manifest.
func (e *edit) at(path manifest.Path) place { return place{object: e.object(), path: e.written(path)} }

// isDefaulted reports whether a change only follows from another.
func (e *edit) isDefaulted(c change) bool {
	path := e.written(c.Path)
	return !has(e.now, path) && !has(e.was, path)
}

func (e *edit) export(c change) Change {
	// A whole item reads better as it was written than with every default filled in.
	asWritten := func(stored tree.Value, source manifest.Fields) tree.Value {
		if value, _ := tree.At(source, c.Path); tree.Map(stored) != nil && tree.Map(value) != nil {
			return value
		}
		return stored
	}
	was, now := e.mask(c.Path, asWritten(c.Old, e.was), asWritten(c.New, e.now))
	return Change{
		Path: c.Path.String(), Old: was, New: now, Impact: c.impact, Reason: e.reason(c),
		Defaulted: e.isDefaulted(c), Reordered: c.Reordered, Label: e.labelChange(c),
		Location: e.at(c.Path).locate(),
	}
}

// labelChange returns nil for a change that is not to one label.
func (e *edit) labelChange(c change) *LabelChange {
	if len(c.Path) < 3 || c.Path[len(c.Path)-1].IsItem {
		return nil
	}
	label := &LabelChange{Key: c.Path[len(c.Path)-1].Field, Action: LabelOverwritten}
	parent := c.Path[:len(c.Path)-1]
	for _, set := range []LabelSet{MetadataLabels, TemplateLabels, SelectorLabels} {
		if path, exists := labelsPath(e.id.GroupKind, set); exists && slices.Equal(parent, path) {
			label.Set = set
		}
	}
	if len(parent) == 5 && e.inClaimTemplates(parent) && slices.Equal(parent[3:], tree.Path("metadata", "labels")) {
		label.Set = ClaimTemplateLabels
	}
	switch {
	case label.Set == "":
		return nil
	case c.impact == Invalid && slices.ContainsFunc(e.Faults, func(fault apply.Fault) bool { return fault.Path.HasPrefix(c.Path) }):
		label.Action = LabelInvalid
	case c.Old == nil:
		label.Action = LabelAdded
	case c.New == nil:
		label.Action = LabelRemoved
	}
	return label
}
