package helm

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

var valuesReference = document.Pattern(`\.Values((?:\.\w+)+)`)

// templateLocator traces the values of one rendered object.
type templateLocator struct {
	template *document.File
	fields   manifest.Fields
	values   []Values
}

// locate gives the line of a values file if the template's line for the field takes exactly that value from it,
// else the template's line if only one sets such a field, else the template.
func (t templateLocator) locate(path manifest.Path) manifest.Location {
	location := manifest.Location{File: t.template.Name, Line: 1}
	if len(path) == 0 || path[len(path)-1].IsItem {
		return location
	}
	key, want := path[len(path)-1].Field+":", tree.Lookup(t.fields, path)
	var setters, supplied []manifest.Location
	for i, line := range strings.Split(string(t.template.Text), "\n") {
		if !strings.HasPrefix(strings.TrimLeft(line, " -"), key) {
			continue
		}
		setters = append(setters, manifest.Location{File: t.template.Name, Line: i + 1, Column: strings.Index(line, key) + 1})
		if references := valuesReference().FindAllStringSubmatch(line, 2); len(references) == 1 {
			if place, found := t.supplier(strings.Split(references[0][1][1:], "."), want); found && !slices.Contains(supplied, place) {
				supplied = append(supplied, place)
			}
		}
	}
	switch {
	case len(supplied) == 1:
		return supplied[0]
	case len(setters) == 1:
		return setters[0]
	}
	return location
}

// supplier returns the place of the value that wins at keys, if it is want.
func (t templateLocator) supplier(keys []string, want any) (manifest.Location, bool) {
	for _, values := range slices.Backward(t.values) {
		for _, d := range document.Split("", values.Text).Documents {
			all := d.Peek()
			value := tree.Get(all, keys...)
			if value == nil {
				continue
			}
			if values.Locate == nil || fmt.Sprint(value) != fmt.Sprint(want) {
				return manifest.Location{}, false
			}
			location := values.Locate(manifest.Path{}.Field(keys...))
			// The other values on a line in flow style may end up in a Secret.
			if strings.ContainsAny(location.Excerpt, "{[") {
				location.Excerpt = ""
			}
			return location, true
		}
	}
	return manifest.Location{}, false
}

// pipedSource points at the template that helm named, since the lines of a pipe lead nowhere.
type pipedSource struct {
	manifest.Source
	template string
}

func (s pipedSource) Locate(path manifest.Path) manifest.Location {
	text, _ := files.Disk(".").Read(s.template) //nolint:errcheck // Without the template, a finding points at its first line.
	fields := kube.Peek(&manifest.Object{Source: s.Source})
	return templateLocator{template: document.Split(s.template, text), fields: fields}.locate(path)
}

// Unwrap lets the pairing see the document.
func (s pipedSource) Unwrap() manifest.Source { return s.Source }

// TraceToTemplates makes piped output of helm template point at its templates.
func TraceToTemplates(result render.Result) {
	for i, object := range result.Objects {
		if !bytes.HasPrefix(object.Text, []byte("# Source: ")) {
			continue
		}
		traced := *object
		traced.Source = pipedSource{object.Source, sourceOf(object.Text)}
		result.Objects[i] = &traced
	}
}
