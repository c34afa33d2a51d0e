package helm

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

// IncludeCRDs is the flag of the appliers that, unlike helm upgrade, apply a chart's crds folder.
const IncludeCRDs = "--include-crds"

var (
	sourceComment = document.Pattern(`(?m)^# Source: (\S.*)$`)
	templatePlace = document.Pattern(`[\w.-]+/((?:charts/[^\s:]+/)?templates/[^\s:"()]+)(?::(\d+))?`)
	// These two messages are the chart author's or helm's own, and quote no value.
	requiredValue = document.Pattern(`execution error at \([^)]*\): ([^\n]+)`)
	plainCause    = document.Pattern(`nil pointer evaluating [^\n]+|function "\w+" not defined|unexpected EOF|no template "[^"]+"|` +
		`chart requires kubeVersion[^\n]+|YAML parse error|chart\.metadata\.\w+ is \w+|unknown flag: [\w-]+|don't meet the specifications of the schema`)
)

// sourceOf returns the template that helm names above a document, with the chart's name in front.
func sourceOf(text []byte) string {
	if match := sourceComment().FindSubmatch(text[:min(len(text), 1024)]); match != nil {
		return string(match[1])
	}
	return ""
}

// objects turns two renders of a release into its objects.
func (c *chart) objects(first, second []byte, release Release) render.Result {
	documents, faults := document.Split(c.place().File, first).Objects()
	again, _ := document.Split("", second).Objects()
	var result render.Result
	values := append([]Values{FileValues(c.open("values.yaml"))}, release.Values...)
	for i, d := range documents {
		value, fault := d.Value()
		if fault != nil {
			faults = append(faults, *fault)
			continue
		}
		if len(again) == len(documents) && !bytes.Equal(d.Text, again[i].Text) {
			other := again[i].Peek()
			value = stable(value, other, d.Kind == "Secret")
		}
		fields, _ := value.(manifest.Fields)
		_, key, _ := strings.Cut(sourceOf(d.Text), "/")
		place := templateLocator{template: c.open(key), fields: fields, values: values}
		result.Objects = append(result.Objects, render.FromFields(fields, place.locate))
	}
	if len(faults) > 0 {
		_, key, _ := strings.Cut(sourceOf(faults[0].Text), "/")
		return render.Failure(render.FaultAt(manifest.Location{File: c.open(key).Name, Line: 1}, "in the chart's output: "+faults[0].Message))
	}
	if crds := c.digest("crds/"); crds != nil && !slices.Contains(release.Flags, IncludeCRDs) {
		result.Omissions = append(result.Omissions, render.Omission{
			Subject: "the crds folder of the chart " + c.metadata.Name, Content: string(crds),
			Reason: "helm upgrade does not apply it", Fix: "apply the CRDs yourself, and compare the two folders with kdiff OLD NEW", Location: c.place(),
		})
	}
	if release.Alone {
		result.Omissions = append(result.Omissions, c.unusedValues(release)...)
	}
	return result
}

// unusedValues stands for the values files beside Chart.yaml that the render did not take.
func (c *chart) unusedValues(release Release) (omissions []render.Omission) {
	for _, key := range slices.Sorted(maps.Keys(c.files)) {
		if key == "values.yaml" || strings.Contains(key, "/") || !strings.Contains(key, "values") || !files.IsYAML(key) {
			continue
		}
		file := c.open(key)
		if !slices.ContainsFunc(release.Values, func(values Values) bool { return values.Locate != nil && values.Locate(nil).File == file.Name }) {
			omissions = append(omissions, render.Omission{
				Subject: key, Content: render.Digest(file.Text), OnlyEdits: true, Location: manifest.Location{File: file.Name, Line: 1},
				Reason: "the chart was rendered without it", Fix: "pass --values " + file.Name,
			})
		}
	}
	return omissions
}

// open returns a file of the chart. Chart.yaml, with no text, stands in for one that is in an archive.
func (c *chart) open(key string) *document.File {
	if file, found := c.files[key]; found {
		if opened, fault := c.tree.Open(file.name); fault == nil {
			return opened
		}
	}
	return document.Split(c.place().File, nil)
}

// explain places helm's error. Its text is passed on only where it cannot quote a value.
func (c *chart) explain(err error, release Release) document.Fault {
	location := c.place()
	if match := templatePlace().FindStringSubmatch(err.Error()); match != nil && c.files[match[1]].name != "" {
		line, _ := strconv.Atoi(match[2]) //nolint:errcheck // The pattern matches digits, or nothing for the first line.
		location = manifest.Location{File: c.open(match[1]).Name, Line: max(line, 1)}
	}
	for _, values := range append([]Values{FileValues(c.open("values.yaml"))}, release.Values...) {
		for _, d := range document.Split("", values.Text).Documents {
			if _, fault := d.Value(); fault != nil && values.Locate != nil {
				fault.Location.File = values.Locate(nil).File
				return render.FaultAt(fault.Location, fault.Message)
			}
		}
	}
	cause := plainCause().FindString(err.Error())
	if match := requiredValue().FindStringSubmatch(err.Error()); match != nil && c.spells(match[1]) {
		cause = match[1]
	}
	return render.FaultAt(location, "helm cannot render the chart: "+cmp.Or(cause, "run helm template "+c.tree.Display(c.dir)+" to see why"))
}

// spells reports whether a template holds a message word for word, so that no value is part of it.
func (c *chart) spells(message string) bool {
	for key, file := range c.files {
		if strings.Contains(path.Dir(key), "templates") && bytes.Contains(file.data, []byte(message)) {
			return true
		}
	}
	return false
}
