package analyze

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kdiff/kdiff/loader"
	"github.com/kdiff/kdiff/loader/manifest"
)

const statefulSet = `apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: pg
  annotations: {owner: dba}
spec:
  replicas: 3
  serviceName: pg
  selector:
    matchLabels: {app: pg}
  template:
    metadata:
      labels: {app: pg, tier: db}
      annotations: {scrape: "true"}
    spec:
      serviceAccountName: pg
      terminationGracePeriodSeconds: 60
      initContainers:
      - name: init
        image: busybox:1
        ports: [{containerPort: 81}]
        resources: {requests: {cpu: 100m}}
        env: [{name: STEP, value: one}]
        envFrom: [{configMapRef: {name: init-settings}}]
      containers:
      - name: main
        image: postgres:16.2
        ports: [{name: sql, containerPort: 5432}]
        resources: {requests: {cpu: 500m}}
        env: [{name: MODE, value: primary}]
        envFrom: [{configMapRef: {name: settings}}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 10Gi}}
`

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web, tier: front}
    spec:
      containers:
      - name: web
        image: nginx:1
        ports: [{name: http, containerPort: 80}]
        env: [{name: LEVEL, valueFrom: {configMapKeyRef: {name: web, key: level}}}]
`

const (
	service   = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  selector: {tier: front}\n  ports: [{port: 80, targetPort: http}]\n"
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\ndata: {level: info, spare: x}\n"
	claim     = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\nspec:\n  storageClassName: fast\n  accessModes: [ReadWriteOnce]\n  resources: {requests: {storage: 1Gi}}\n"
	class     = "apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: fast\nprovisioner: example.com/disk\n"
	job       = "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: migrate\nspec:\n  template:\n    spec:\n      restartPolicy: Never\n      containers: [{name: run, image: \"migrate:1\"}]\n"
	widget    = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: w\nspec: {size: 1}\n"
)

const widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    selectableFields: [{jsonPath: .spec.size}]
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer, maximum: 9}}}}}}
  - name: v2
    storage: false
    served:  true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`

func documents(texts ...string) string { return strings.Join(texts, "---\n") }

// edited makes replacements, given in pairs, each of which must find its text.
func edited(text string, pairs ...string) string {
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			panic("the fixture has no " + pair[0])
		}
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}

func inSpec(text, lines string) string { return edited(text, "\nspec:\n", "\nspec:\n  "+lines+"\n") }

func annotated(text, annotations string) string {
	return edited(text, "\nmetadata:\n", "\nmetadata:\n  annotations: {"+annotations+"}\n")
}

func load(t testing.TB, before, after string) *manifest.Change {
	t.Helper()
	dir := t.TempDir()
	oldPath, newPath := filepath.Join(dir, "old.yaml"), filepath.Join(dir, "new.yaml")
	for path, text := range map[string]string{oldPath: before, newPath: after} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	change, err := loader.Paths(t.Context(), oldPath, newPath, loader.Options{})
	if err != nil || len(change.Problems) > 0 || len(change.Targets) != 1 {
		t.Fatalf("loading gave %v, %+v", err, change)
	}
	change.Targets[0].Name = "app"
	return change
}

func compare(t testing.TB, change *manifest.Change, options Options) *Result {
	t.Helper()
	if options.KubeVersion == "" {
		options.KubeVersion = "1.34"
	}
	result, err := Compare(change, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func asJSON(value any) string {
	text, _ := json.MarshalIndent(value, "", " ")
	return string(text)
}

// verdicts lists the findings as "rule/severity", less the notes that go with any rollout.
func verdicts(result *Result) string {
	var found []string
	for _, f := range result.Findings {
		if f.Rule != rollout.ID && f.Rule != labelOverwritten.ID {
			found = append(found, string(f.Rule)+"/"+string(f.Severity))
		}
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

func findingsOf(result *Result, id RuleID) []Finding {
	return slices.DeleteFunc(slices.Clone(result.Findings), func(f Finding) bool { return f.Rule != id })
}
