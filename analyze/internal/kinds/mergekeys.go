package kinds

import (
	"maps"
	"slices"

	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Unmergeable finds the lists whose items a three-way merge cannot tell apart.
func (k *Kind) Unmergeable(fields manifest.Fields) []Fault { return k.shape.unmergeable(nil, fields) }

func (s *shape) unmergeable(path manifest.Path, value tree.Value) []Fault {
	var faults []Fault
	for _, name := range slices.Sorted(maps.Keys(tree.Map(value))) {
		field, child := s.fields[name], tree.Get(value, name)
		if field == nil {
			continue
		}
		if field.shape.form != listForm {
			faults = append(faults, field.shape.unmergeable(path.Field(name), child)...)
			continue
		}
		if problem := keyProblem(tree.List(child), field.patch.GetPatchMergeKey()); problem != "" {
			faults = append(faults, Fault{Path: path.Field(name), Message: problem})
		}
		for index, item := range tree.List(child) {
			faults = append(faults, field.shape.element.unmergeable(path.Field(name).Item(index), item)...)
		}
	}
	return faults
}

func keyProblem(items []tree.Value, key string) string {
	if key == "" {
		return ""
	}
	seen := map[string]bool{}
	for _, item := range items {
		name := tree.ItemName(item, key)
		switch {
		case tree.Get(item, key) == nil:
			return "has an item without a " + key + ", by which a three-way merge tells items apart"
		case seen[name]:
			return "has two items with " + key + " " + name + ", and a three-way merge tells items apart by " + key + " alone"
		}
		seen[name] = true
	}
	return ""
}
