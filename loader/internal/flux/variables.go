package flux

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"sigs.k8s.io/yaml"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/strict"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

var variableName = document.Pattern(`\$\{[#!]?(\w+)`)

type postBuild struct {
	Substitute     map[string]any
	SubstituteFrom []struct {
		Kind, Name string
		Optional   strict.NoEffect
	}
	SubstituteStrategy strict.NotModelled
}

// variables are what is known of the values that Flux substitutes. The exported fields decide the result.
type variables struct {
	Enabled bool
	Known   map[string]string
	// Secret has a digest for each variable that a Secret sets. Those are never substituted.
	Secret map[string]string
	// Open says that some source is out of sight, so a variable with a default may yet be set.
	Open bool

	places map[string]func() manifest.Location
}

func gather(owner *manifest.Object, settings postBuild, finder unit.Finder) variables {
	v := variables{
		Enabled: len(settings.Substitute)+len(settings.SubstituteFrom) > 0,
		Known:   map[string]string{}, Secret: map[string]string{}, places: map[string]func() manifest.Location{},
	}
	set := func(values map[string]any, object *manifest.Object, keys ...string) {
		for name, value := range values {
			delete(v.Known, name)
			delete(v.Secret, name)
			v.places[name] = func() manifest.Location { return object.Source.Locate(manifest.Path{}.Field(keys...).Field(name)) }
			if text := strings.ReplaceAll(fmt.Sprint(value), "\n", ""); object.Kind == "Secret" || strings.HasPrefix(text, "ENC[") {
				v.Secret[name] = render.Digest([]byte(text))
			} else if value != nil {
				v.Known[name] = text
			}
		}
	}
	for _, reference := range settings.SubstituteFrom {
		source, isCertain := finder.Find(reference.Kind, owner.Namespace, reference.Name)
		v.Open = v.Open || !isCertain
		if source == nil {
			continue
		}
		fields, err := source.Source.Fields()
		v.Open = v.Open || err != nil
		for _, key := range []string{"data", "stringData"} {
			values, _ := fields[key].(manifest.Fields)
			set(values, source, key)
		}
	}
	set(settings.Substitute, owner, "spec", "postBuild", "substitute")
	return v
}

// substitute expands the variables in an object's YAML text, as Flux does, so a value can change its type.
func (v variables) substitute(object *manifest.Object) (*manifest.Object, *document.Fault) {
	if !v.Enabled || !bytes.Contains(object.Text, []byte("${")) && !bytes.Contains(object.Text, []byte("$$")) {
		return object, nil
	}
	before := kube.Peek(object)
	for _, section := range []string{"labels", "annotations"} {
		if tree.String(before, "metadata", section, Group+"/substitute") == "disabled" {
			return object, nil
		}
	}
	text, err := yaml.JSONToYAML(object.Text)
	if err != nil {
		return nil, new(render.FaultAt(object.Source.Locate(nil), "this "+object.Kind+" cannot be written as YAML, in which Flux substitutes its variables"))
	}
	documents, _ := document.Split("", []byte(v.expand(string(text)))).Objects()
	if len(documents) == 1 {
		if after, err := documents[0].Fields(); err == nil {
			return render.FromFields(after, func(at manifest.Path) manifest.Location { return v.locate(object, after, at) }), nil
		}
	}
	return nil, new(render.FaultAt(object.Source.Locate(nil),
		"this "+object.Kind+" is not a valid object once Flux has substituted its variables; a value may need quotes"))
}

// withheld stands for the variables from Secrets that some objects use, so that a new value does not go unnoticed.
func (v variables) withheld(objects []*manifest.Object) (omissions []render.Omission) {
	if len(v.Secret) == 0 {
		return nil
	}
	used := map[string]bool{}
	for _, object := range objects {
		for _, match := range variableName().FindAllSubmatch(object.Text, -1) {
			used[string(match[1])] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.Secret)) {
		if used[name] {
			omissions = append(omissions, render.Omission{
				Subject: "the variable " + name, Content: v.Secret[name], OnlyEdits: true, Location: v.places[name](),
				Reason: "kdiff does not substitute secret values", Fix: "check by hand the fields that use it, or move it to a ConfigMap if it is no secret",
			})
		}
	}
	return omissions
}

// expand leaves an expression as it is unless its value is certain.
func (v variables) expand(text string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		end := closingBrace(rest)
		if end < 0 {
			out.WriteString("$")
			text = strings.TrimPrefix(rest, "$")
			continue
		}
		expression, isCertain := "$"+rest[:end+1], true
		value, err := envsubst.Eval(expression, func(name string) (string, bool) {
			value, isKnown := v.Known[name]
			isCertain = isCertain && (isKnown || !v.Open && v.Secret[name] == "" && hasDefault(expression, name))
			return value, true
		})
		if err != nil || !isCertain {
			value = expression
		}
		out.WriteString(value)
		text = rest[end+1:]
	}
}

// closingBrace returns the index of the brace that closes the one that text starts with, or -1.
func closingBrace(text string) int {
	depth := 0
	for i := 0; i < len(text) && text[0] == '{'; i++ {
		if text[i] == '{' && (i == 0 || text[i-1] == '$') {
			depth++
		} else if text[i] == '}' {
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

func hasDefault(expression, name string) bool {
	_, rest, _ := strings.Cut(expression, "${"+name)
	return strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, ":=") || strings.HasPrefix(rest, ":-")
}

// locate points at a variable's own line where it makes up the whole value.
func (v variables) locate(written *manifest.Object, after manifest.Fields, at manifest.Path) manifest.Location {
	before := kube.Peek(written)
	at = append(manifest.Path{}, at...)
	for i := range at {
		// The name of an item may have come from a variable, and its position has not changed.
		if at[i].Key != "" && tree.Lookup(before, at[:i+1]) == nil && tree.Lookup(after, at[:i+1]) != nil {
			at[i].Key = ""
		}
	}
	text, _ := tree.Lookup(before, at).(string)
	if names := variableName().FindAllStringSubmatch(text, 2); len(names) == 1 && strings.HasPrefix(text, "${") && strings.HasSuffix(text, "}") {
		if _, isKnown := v.Known[names[0][1]]; isKnown {
			return v.places[names[0][1]]()
		}
	}
	return written.Source.Locate(at)
}
