package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/loader/manifest"
	"github.com/kdiff/kdiff/report"
)

// printer gives edited objects as kubectl label prints them.
type printer func([]analyze.LabeledObject) (string, error)

var objectPrinters = map[string]printer{
	"name": lines(func(o analyze.LabeledObject) []string { return []string{o.Name} }),
	"yaml": documents("---\n", func(object manifest.Fields) ([]byte, error) { return yaml.Marshal(object) }),
	"json": documents("", func(object manifest.Fields) ([]byte, error) {
		text, err := json.MarshalIndent(object, "", "    ")
		return append(text, '\n'), err
	}),
	"patch": lines(func(o analyze.LabeledObject) []string {
		text, _ := json.Marshal(o.Patch) // labels always encode
		return []string{string(text)}
	}),
}

var printOutcomes = lines(func(o analyze.LabeledObject) []string { return []string{o.Name + " " + string(o.Outcome)} })

func lines(of func(analyze.LabeledObject) []string) printer {
	return func(objects []analyze.LabeledObject) (string, error) {
		var text strings.Builder
		for _, o := range objects {
			for _, line := range of(o) {
				text.WriteString(report.Plain(line) + "\n")
			}
		}
		return text.String(), nil
	}
}

func documents(separator string, encode func(manifest.Fields) ([]byte, error)) printer {
	return func(objects []analyze.LabeledObject) (string, error) {
		texts := make([]string, len(objects))
		for i, o := range objects {
			if o.Object == nil {
				return "", fmt.Errorf("%s is a Secret, whose values kdiff never prints; use -o patch", o.Name)
			}
			text, err := encode(o.Object)
			if err != nil {
				return "", err
			}
			texts[i] = string(text)
		}
		return strings.Join(texts, separator), nil
	}
}

func printLabels(objects []analyze.LabeledObject) (string, error) {
	return lines(func(o analyze.LabeledObject) []string {
		var listed []string
		indent := ""
		if len(objects) > 1 {
			listed, indent = []string{o.Name + ":"}, " "
		}
		for _, key := range slices.Sorted(maps.Keys(o.Labels)) {
			listed = append(listed, indent+key+"="+o.Labels[key])
		}
		return listed
	})(objects)
}

func absentLabels(objects []analyze.LabeledObject) string {
	text, _ := lines(func(o analyze.LabeledObject) (remarks []string) {
		for _, key := range o.Absent {
			remarks = append(remarks, fmt.Sprintf("label %q not found on %s", key, o.Name))
		}
		return remarks
	})(objects)
	return text
}
