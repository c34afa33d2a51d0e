package analyze

import (
	"encoding/base64"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kdiff/kdiff/loader/manifest"
)

// world draws objects from so few names and labels that they often select and refer to each other.
type world struct{ *rand.Rand }

func (w world) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w world) label() string {
	return w.pick("app", "tier") + ": " + w.pick("red", "green", `"b\x6cue"`, "''")
}

func (w world) selector() string {
	return w.pick(
		"{matchLabels: {"+w.label()+"}}", "{matchLabels: {"+w.label()+"}}", "{}",
		"{matchExpressions: [{key: "+w.pick("app", "tier")+", operator: "+w.pick("Exists", "DoesNotExist", "In, values: [red, blue]", "NotIn, values: [red]")+"}]}")
}

var worldKinds = []string{"Deployment", "Deployment", "Service", "ConfigMap", "PodDisruptionBudget", "NetworkPolicy", "ServiceMonitor", "Ingress", "Namespace"}

// object gives the object in a slot. The slot fixes its identity, and the rest is drawn.
func (w world) object(slot int) string {
	kind := worldKinds[slot%len(worldKinds)]
	name, namespace := fmt.Sprint("n", slot/len(worldKinds)%2, "x", slot%len(worldKinds)/8), fmt.Sprint("ns", slot/len(worldKinds)/2)
	other := w.pick("n0x0", "n1x0")
	if slot%len(worldKinds) == 1 {
		name += "b"
	}
	if kind == "Namespace" {
		name = fmt.Sprint("ns", slot/len(worldKinds))
	}
	head := func(apiVersion string) string {
		return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: %s, labels: {%s}}\n", apiVersion, kind, name, namespace, w.label())
	}
	switch kind {
	case "Deployment":
		own := "app: " + w.pick("red", "green", "blue")
		return head("apps/v1") + fmt.Sprintf("spec: {selector: {matchLabels: {%s}}, template: {metadata: {labels: {%[1]s%s}}, spec: {containers: "+
			"[{name: c, image: i, ports: [{name: %s, containerPort: 80}], env: [{name: V, valueFrom: {configMapKeyRef: {name: %s, key: %s}}}]}]}}}\n",
			own, w.pick("", ", tier: red", ", tier: ''"), w.pick("http", "www"), other, w.pick("a", "b"))
	case "Service":
		return head("v1") + fmt.Sprintf("spec: {selector: {%s}, ports: [{port: %s, targetPort: %s}]}\n", w.label(), w.pick("80", "81"), w.pick("http", "www", "80"))
	case "ConfigMap":
		return head("v1") + fmt.Sprintf("data: {%s: %s}\n", w.pick("a", "b"), w.pick("one", "two"))
	case "PodDisruptionBudget":
		return head("policy/v1") + "spec: {minAvailable: 1, selector: " + w.selector() + "}\n"
	case "NetworkPolicy":
		peer := w.pick("podSelector: "+w.selector(), "namespaceSelector: "+w.selector(), "podSelector: "+w.selector()+", namespaceSelector: "+w.selector())
		return head("networking.k8s.io/v1") + "spec: {podSelector: " + w.selector() + ", ingress: [{from: [{" + peer + "}]}]}\n"
	case "ServiceMonitor":
		return head("monitoring.coreos.com/v1") + "spec: {selector: " + w.selector() + ", namespaceSelector: " + w.pick("{}", "{any: true}", "{matchNames: [ns1]}") + "}\n"
	case "Ingress":
		return head("networking.k8s.io/v1") + fmt.Sprintf("spec: {defaultBackend: {service: {name: %s, port: {number: %s}}}}\n", other, w.pick("80", "81"))
	}
	return head("v1")
}

// change gives a few dozen objects, of which a few are edited, added or removed.
func (w world) change() (before, after []string) {
	for slot := range 4 * len(worldKinds) {
		object := w.object(slot)
		switch w.IntN(30) {
		case 0:
			before = append(before, object)
		case 1:
			after = append(after, object)
		case 2, 3:
			before, after = append(before, object), append(after, w.object(slot))
		default:
			before, after = append(before, object), append(after, object)
		}
	}
	return before, after
}

func eachWorld(t *testing.T, count uint64, test func(w world, before, after []string)) {
	for seed := range count {
		w := world{rand.New(rand.NewPCG(seed, 1))}
		before, after := w.change()
		if test(w, before, after); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

var worlds = flag.Uint64("worlds", 150, "how many changes TestShortcutsChangeNoAnswer draws")

func TestShortcutsChangeNoAnswer(t *testing.T) {
	t.Parallel()
	fired := map[RuleID]bool{}
	eachWorld(t, *worlds, func(_ world, before, after []string) {
		change := load(t, documents(before...), documents(after...))
		fast, full := compare(t, change, Options{}), compare(t, change, Options{exhaustive: true})
		if asJSON(fast) != asJSON(full) {
			t.Errorf("fast: %s\nfull: %s", asJSON(fast.Findings), asJSON(full.Findings))
		}
		for _, f := range full.Findings {
			fired[f.Rule] = true
		}
	})
	for _, r := range []*rule{selectorLost, selectorGained, selectorOverlap, referenceBroken, staleConfig} {
		if !fired[r.ID] {
			t.Errorf("no world fires %s", r.ID)
		}
	}
}

func TestInputComparedWithItselfHasNoChange(t *testing.T) {
	t.Parallel()
	eachWorld(t, 20, func(_ world, before, _ []string) {
		commented := strings.ReplaceAll(documents(before...), "\nkind:", " # read again\nkind:")
		result := compare(t, load(t, documents(before...), commented), Options{})
		if result.Summary != (Summary{Unchanged: len(before)}) || len(result.Resources)+len(result.Findings) > 0 {
			t.Error(asJSON(result))
		}
	})
}

func TestOrderOfDocumentsAndKeysDoesNotMatter(t *testing.T) {
	t.Parallel()
	placeless := func(result *Result) (lines []string) {
		for _, f := range result.Findings {
			lines = append(lines, fmt.Sprint(f.Fingerprint, f.Severity, f.Message, f.Fix))
		}
		slices.Sort(lines)
		for _, r := range result.Resources {
			lines = append(lines, fmt.Sprint(r.Kind, r.Namespace, r.Name, r.Impact, len(r.Changes)))
		}
		return append(lines, fmt.Sprint(result.Summary))
	}
	eachWorld(t, 40, func(w world, before, after []string) {
		shuffled := func(objects []string) string {
			var texts []string
			for _, index := range w.Perm(len(objects)) {
				keys := slices.Collect(strings.Lines(objects[index]))
				w.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
				texts = append(texts, strings.Join(keys, ""))
			}
			return documents(texts...)
		}
		want := placeless(compare(t, load(t, documents(before...), documents(after...)), Options{}))
		if got := placeless(compare(t, load(t, shuffled(before), shuffled(after)), Options{})); !slices.Equal(got, want) {
			t.Errorf("got %s\nwant %s", asJSON(got), asJSON(want))
		}
	})
}

func TestSecretValuesStayOutOfResults(t *testing.T) {
	t.Parallel()
	const marker = "MARKER"
	encoded := base64.StdEncoding.EncodeToString([]byte(marker))
	for seed := range uint64(300) {
		w := world{rand.New(rand.NewPCG(seed, 2))}
		secret := func() string {
			value := w.pick(marker, marker+"2", encoded, "["+marker+"]", "{nested: "+marker+"}", "'${"+marker+"}'", `"a\n`+marker+`"`)
			return fmt.Sprintf("apiVersion: %s\nkind: Secret\nmetadata: {name: web, annotations: {%s}}\n%s%s: %s\n",
				w.pick("v1", "v1", "v1", "v2", "example.com/v1"),
				w.pick("", `kubectl.kubernetes.io/last-applied-configuration: '{"stringData":{"level":"`+marker+`"}}'`, `kapp.k14s.io/original: '{"a":"`+marker+`"}'`),
				w.pick("", "", "immutable: true\n", "type: kubernetes.io/dockerconfigjson\n", "type: kubernetes.io/tls\n"),
				w.pick("data", "stringData", "stringData", "stringdata", "status"), w.pick("{level: "+value+"}", "{.dockerconfigjson: "+value+"}", "'"+marker+"'"))
		}
		reader := edited(deployment, "configMapKeyRef", "secretKeyRef")
		change := load(t, documents(secret(), reader), documents(secret(), reader))
		result := compare(t, change, Options{Settings: Settings{Applier: []manifest.Applier{manifest.ClientSide, manifest.ServerSide}[seed%2]}})
		// %+v shows the excerpts, which JSON leaves out.
		if text := fmt.Sprintf("%+v", *result); strings.Contains(text, marker) || strings.Contains(text, encoded) {
			t.Fatalf("seed %d: %s", seed, text)
		}
	}
}
