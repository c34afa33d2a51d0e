package admission

import (
	"cmp"
	"slices"
	"strings"
)

// The generators write YAML in flow style, where an empty string stands for a field or an item that is left out.

func mapOf(pairs ...string) string {
	var entries []string
	for pair := range slices.Chunk(pairs, 2) {
		entries = append(entries, when(pair[1] != "", pair[0]+": "+pair[1]))
	}
	return enclose("{", entries, "}")
}

func listOf(items ...string) string { return enclose("[", items, "]") }

func enclose(opening string, items []string, closing string) string {
	items = present(items)
	return when(len(items) > 0, opening+strings.Join(items, ", ")+closing)
}

func present(items []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item == "" })
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func document(apiVersion, kind, metadata string, pairs ...string) string {
	return mapOf(append([]string{"apiVersion", apiVersion, "kind", kind, "metadata", metadata}, pairs...)...)
}

func named(namespace, name string, pairs ...string) string {
	return mapOf(append([]string{"name", name, "namespace", namespace}, pairs...)...)
}

const plainPod = "{containers: [{name: main, image: 'registry.example.com/app:1'}]}"

// workload is written as any of the kinds that make pods. Its pods have the label app, with its name.
type workload struct {
	kind, namespace, name, replicas, strategy string
	labels, annotations                       string
	podLabels                                 []string
	podAnnotations, podSpec                   string
}

func (w workload) String() string {
	metadata := named(w.namespace, w.name, "labels", w.labels, "annotations", w.annotations)
	podLabels, podSpec := mapOf(append([]string{"app", w.name}, w.podLabels...)...), cmp.Or(w.podSpec, plainPod)
	if w.kind == "Job" || w.kind == "CronJob" {
		podSpec = "{restartPolicy: Never, " + podSpec[1:]
	}
	template := mapOf("metadata", mapOf("labels", podLabels, "annotations", w.podAnnotations), "spec", podSpec)
	job := mapOf("parallelism", w.replicas, "template", template)
	switch w.kind {
	case "Pod":
		return document("v1", w.kind, named(w.namespace, w.name, "labels", podLabels, "annotations", w.podAnnotations), "spec", podSpec)
	case "Job":
		return document("batch/v1", w.kind, metadata, "spec", job)
	case "CronJob":
		return document("batch/v1", w.kind, metadata, "spec", mapOf("schedule", "'@daily'", "jobTemplate", mapOf("spec", job)))
	}
	return document("apps/v1", w.kind, metadata, "spec", mapOf("replicas", when(w.kind != "DaemonSet", w.replicas),
		"strategy", when(w.kind == "Deployment", w.strategy), "selector", "{matchLabels: {app: "+w.name+"}}", "template", template))
}
