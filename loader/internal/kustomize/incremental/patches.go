package incremental

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/yaml"

	"github.com/kdiff/kdiff/internal/lists"
)

func (c configured) patchText() string {
	return cmp.Or(strings.TrimSpace(c.Patch), string(c.files[c.Path]))
}

// mergeStep is for patches that find their objects by name.
func (c configured) mergeStep() (step, error) {
	texts := []string{c.patchText(), c.Patches}
	for _, entry := range c.Paths {
		if text, isFile := c.files[string(entry)]; isFile {
			entry = types.PatchStrategicMerge(text)
		}
		texts = append(texts, string(entry))
	}
	var names []string
	for _, text := range lists.Filter(texts, func(text string) bool { return text != "" }) {
		patches, err := parse([]byte(text))
		if err != nil {
			return nil, err
		}
		names = append(names, lists.Map(patches, func(patch *object) string { return patch.ids[0].Name })...)
	}
	return &jointStep{configured: c, involves: named(names...)}, nil
}

// patchKey is equal for the JSON patches that do the same to an object.
type patchKey struct {
	kind pluginKind
	text string
}

// operationsStep returns nil unless a step is a JSON patch that kustomize would take. Many entries name one such patch.
func (b *Builder) operationsStep(c configured) (step, error) {
	key, isInline := patchKey{c.kind, c.patchText()}, strings.TrimSpace(c.Patch) != ""
	if c.kind == jsonPatch {
		key.text, isInline = cmp.Or(c.JSONOp, string(c.files[c.Path])), c.JSONOp != ""
	}
	if c.Target == nil || isInline == (c.Path != "") || c.kind != anyPatch && (c.kind != jsonPatch || c.Target.Name == "") {
		return nil, nil
	}
	patch := b.patches.Get(key, func() *change {
		all, err := decodeOperations([]byte(key.text))
		if err != nil {
			return nil
		} else if _, err := parse([]byte(key.text)); err == nil {
			return nil
		}
		return &change{of: func(o *object) (*object, error) { return all.applyTo(o, key.kind == anyPatch) }}
	})
	if patch == nil {
		return nil, nil
	}
	selects, err := selectorOf(c.Target)
	return &objectStep{selects, patch}, err
}

// selectorOf matches an object's first or current name and namespace, and its current kind, labels and annotations.
func selectorOf(target *types.Selector) (s selection, err error) {
	patterns, err := types.NewSelectorRegex(target)
	byLabel, labelErr := labels.Parse(target.LabelSelector)
	byAnnotation, annotationErr := labels.Parse(target.AnnotationSelector)
	if isLiteral(target.Name) {
		s = named(target.Name)
	}
	s.picks = func(o *object) bool {
		first, now := &o.ids[0], &o.ids[len(o.ids)-1]
		return patterns.MatchGvk(now.Gvk) && (patterns.MatchName(first.Name) || patterns.MatchName(now.Name)) &&
			(patterns.MatchNamespace(first.EffectiveNamespace()) || patterns.MatchNamespace(o.key.namespace)) &&
			(byLabel.Empty() || byLabel.Matches(labels.Set(o.resource.GetLabels()))) &&
			(byAnnotation.Empty() || byAnnotation.Matches(labels.Set(o.resource.GetAnnotations())))
	}
	return s, cmp.Or(err, labelErr, annotationErr)
}

func isLiteral(pattern string) bool { return pattern != "" && regexp.QuoteMeta(pattern) == pattern }

// replacementStep involves whatever has had the kind and the name of a source or a target.
func (c configured) replacementStep() (step, error) {
	var tests []func(resid.ResId) bool
	var names []string
	var sources []*types.SourceSelector
	for _, field := range c.Replacements {
		all := []types.Replacement{field.Replacement}
		if text := c.files[field.Path]; field.Path != "" && yaml.Unmarshal(text, &all[0]) != nil && yaml.Unmarshal(text, &all) != nil {
			return nil, errUnsupported
		}
		for _, replacement := range all {
			if source := replacement.Source; source != nil {
				sources, names, tests = append(sources, source), append(names, source.Name), append(tests, isSource(source))
			}
			for _, target := range replacement.Targets {
				if target == nil || target.Select == nil {
					return nil, errUnsupported
				}
				patterns, err := types.NewSelectorRegex(target.Select)
				if err != nil {
					return nil, err
				}
				names = append(names, target.Select.Name)
				tests = append(tests, func(id resid.ResId) bool { return patterns.MatchGvk(id.Gvk) && patterns.MatchName(id.Name) })
			}
		}
	}
	var involves selection
	if !slices.ContainsFunc(names, func(name string) bool { return !isLiteral(name) }) {
		involves = named(names...)
	}
	involves.picks = func(o *object) bool {
		return slices.ContainsFunc(tests, func(test func(resid.ResId) bool) bool { return slices.ContainsFunc(o.ids, test) })
	}
	return &jointStep{configured: c, involves: involves, sources: sources}, nil
}

func isSource(source *types.SourceSelector) func(resid.ResId) bool {
	return func(id resid.ResId) bool {
		return id.IsSelected(&source.Gvk) && cmp.Or(source.Name, id.Name) == id.Name
	}
}
