package argocd

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"sigs.k8s.io/yaml"

	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/manifest"
)

var (
	tag       = document.Pattern(`\{\{(.*?)\}\}`)
	notInName = document.Pattern(`[^-a-z0-9.]`)
	notInSlug = document.Pattern(`[^a-z0-9_]+`)
)

// fill renders a text in the set's syntax. The older one leaves a tag that it does not know as it is.
func (e *expansion) fill(text string, parameters manifest.Fields) (string, error) {
	switch {
	case !strings.Contains(text, "{{"):
		return text, nil
	case e.templates != nil:
		return e.templates.Execute(text, parameters)
	}
	return tag().ReplaceAllStringFunc(text, func(whole string) string {
		if value, isKnown := parameters[strings.TrimSpace(whole[2:len(whole)-2])].(string); isKnown {
			return value
		}
		return whole
	}), nil
}

// fillIn renders every string of a value, and every key.
func (e *expansion) fillIn(value tree.Value, parameters manifest.Fields) (_ tree.Value, err error) {
	switch value := value.(type) {
	case string:
		return e.fill(value, parameters)
	case []tree.Value:
		items := make([]tree.Value, len(value))
		for i := 0; i < len(value) && err == nil; i++ {
			items[i], err = e.fillIn(value[i], parameters)
		}
		return items, err
	case manifest.Fields:
		fields := make(manifest.Fields, len(value))
		for _, written := range slices.Sorted(maps.Keys(value)) {
			key, err := e.fill(written, parameters)
			if err == nil {
				fields[key], err = e.fillIn(value[written], parameters)
			}
			if err != nil {
				return nil, err
			}
		}
		return fields, nil
	}
	return value, nil
}

// shaped gives parameters as the set's syntax takes them: nested for Go templates, and else flat, with dots.
func (e *expansion) shaped(parameters manifest.Fields) manifest.Fields {
	if e.templates != nil {
		return maps.Clone(parameters)
	}
	return flattened(parameters)
}

func flattened(parameters manifest.Fields) manifest.Fields {
	flat := manifest.Fields{}
	tree.Walk(parameters, func(at manifest.Path, value tree.Value) {
		var key strings.Builder
		for i, step := range at {
			if i > 0 {
				key.WriteByte('.')
			}
			if key.WriteString(step.Field); step.IsItem {
				key.WriteString(strconv.Itoa(step.Index))
			}
		}
		if _, isText := value.(string); !isText {
			value = fmt.Sprint(value)
		}
		flat[key.String()] = value
	})
	return flat
}

// addValues adds a generator's values, which may use its other parameters.
func (e *expansion) addValues(parameters manifest.Fields, values map[string]string) error {
	filled, err := e.fillIn(fieldsOf(values), parameters)
	if err == nil && len(values) > 0 {
		maps.Copy(parameters, e.shaped(manifest.Fields{"values": filled}))
	}
	return err
}

func normalise(name string) string {
	const longest = 253
	name = notInName().ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), longest)], "-.")
}

// slugify takes a length and whether to cut between words, both optional, and then the text.
func slugify(arguments ...tree.Value) string {
	longest, atWord, text := 50, true, ""
	for _, argument := range arguments {
		switch argument := argument.(type) {
		case int:
			longest = max(argument, 1)
		case bool:
			atWord = argument
		case string:
			text = strings.Trim(notInSlug().ReplaceAllString(strings.ToLower(argument), "-"), "-_")
		}
	}
	if len(text) <= longest {
		return text
	}
	if end := strings.LastIndexByte(text[:longest+1], '-'); atWord && end > 0 {
		return text[:end]
	}
	return strings.Trim(text[:longest], "-_")
}

func fromYAML[T any](text string) (value T, err error) {
	documents := document.Split("", []byte(text)).Documents
	if len(documents) == 0 {
		return value, nil
	}
	parsed, fault := documents[0].Value()
	if fault != nil {
		return value, errors.New("it is not YAML")
	}
	return document.Convert[T](parsed)
}

var templateFunctions = template.FuncMap{
	"normalize": normalise, "slugify": slugify, "fromYaml": fromYAML[manifest.Fields], "fromYamlArray": fromYAML[[]tree.Value],
	"toYaml": func(value tree.Value) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	},
}
