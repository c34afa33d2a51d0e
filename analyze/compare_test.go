package analyze

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kdiff/kdiff/loader/manifest"
)

func TestGeneratedNameIsOneCreate(t *testing.T) {
	before := edited(configMap, "name: web", "name: web-2456789bcd")
	result := compare(t, load(t, before, edited(before, "2456789bcd", "fghkmt2456", "info", "debug")), Options{})
	r := result.Resources[0]
	if result.Summary != (Summary{Create: 1}) || r.PreviousName != "web-2456789bcd" || len(r.Changes) != 1 || r.Changes[0].Path != "data.level" {
		t.Error(asJSON(result))
	}
}

func TestObjectThatMovesBetweenTargetsIsNotDeleted(t *testing.T) {
	moved := load(t, documents(claim, configMap, deployment), documents(claim, edited(configMap, "spare: x", "spare: z"))).Targets[0]
	result := compare(t, &manifest.Change{Targets: []manifest.Target{
		{Name: "a", Old: moved.Old, New: moved.Old[2:]}, {Name: "b", New: moved.New},
	}}, Options{})
	if result.Summary != (Summary{Unchanged: 2, Update: 1}) || len(result.Findings) > 0 || len(result.Notices) != 1 || result.Resources[0].Target != "b" {
		t.Error(asJSON(result))
	}
}

func TestFindingThatTargetsShareAppearsOnce(t *testing.T) {
	change := load(t, statefulSet, edited(statefulSet, "10Gi", "20Gi"))
	change.Targets = append(change.Targets, change.Targets[0])
	change.Targets[1].Name = "other"
	result := compare(t, change, Options{})
	if len(result.Resources) != 2 || len(result.Findings) != 1 || !slices.Equal(result.Findings[0].Targets, []string{"app", "other"}) {
		t.Error(asJSON(result))
	}
}

func TestJobWithOnlyAGeneratedNameIsAlwaysNew(t *testing.T) {
	before := edited(job, "name: migrate", "generateName: migrate-")
	if result := compare(t, load(t, before, edited(before, "migrate:1", "migrate:2")), Options{}); result.Summary != (Summary{Create: 1}) {
		t.Error(asJSON(result))
	}
}

// Users keep fingerprints in their config, so these values must never change.
func TestFingerprintsAreStable(t *testing.T) {
	var got []string
	for _, rule := range Rules() {
		if all := situations()[rule.ID]; len(all) > 0 {
			here := findingsOf(compare(t, load(t, all[0].before, all[0].after), Options{}), rule.ID)
			lower := findingsOf(compare(t, load(t, "\n\n"+all[0].before, "# moved\n"+all[0].after), Options{}), rule.ID)
			if len(here) == 0 || here[0].Fingerprint != lower[0].Fingerprint {
				t.Fatalf("%s depends on the line", rule.ID)
			}
			got = append(got, string(rule.ID)+" "+here[0].Fingerprint)
		}
	}
	if text := strings.Join(got, "\n") + "\n"; text != storedFingerprints {
		t.Errorf("got\n%s", text)
	}
}

const storedFingerprints = `immutable-field 3629630b839b
invalid-object 5cb4e7d20995
change-ignored 4ee672487006
rollout-held aec670bb5745
rollout-released 9d095e0c0f32
rollout-downtime 67ca35787219
rollout-stuck 641bf3f19b05
replicas-reset cf0297873f57
data-loss e770eca43aa1
expansion-unsupported a8be4fa72c09
volume-orphaned 1233a97919e2
selector-lost 16ddab1a5f33
selector-gained 3988d536bebc
selector-gap f46e71f33ffa
selector-overlap 1b3d2cde81af
reference-broken 6f43773f4259
stale-config e52952cf3fbd
crd-breaking c9898e1e049b
api-removed fa8af6ff6c2c
api-deprecated 1e58e5a3b2f4
storage-version 560bbd39a42e
not-analysed 5e3163706c89
`

func TestAcceptedFindingIsForOneValue(t *testing.T) {
	grown := load(t, statefulSet, edited(statefulSet, "10Gi", "20Gi"))
	options := Options{Accept: []string{compare(t, grown, Options{}).Findings[0].Fingerprint}}
	if result := compare(t, grown, options); len(result.Findings) != 0 || len(result.Accepted) != 1 {
		t.Error(asJSON(result))
	}
	if result := compare(t, load(t, statefulSet, edited(statefulSet, "10Gi", "30Gi")), options); len(result.Findings) != 1 {
		t.Error(asJSON(result))
	}
}

func TestIgnoredFieldsCountAsNotEdited(t *testing.T) {
	after := edited(statefulSet, "10Gi", "20Gi", "replicas: 3", "replicas: 4", "[{name: MODE, value: primary}]", "[{name: TZ, value: UTC}]")
	result := compare(t, load(t, statefulSet, after), Options{Ignore: []Field{
		{"StatefulSet", "spec.volumeClaimTemplates[*].spec.resources"}, {"", "spec.template.spec.containers[*].env[*]"}, {"Deployment", "spec.replicas"},
	}})
	if r := result.Resources[0]; r.Impact != Update || len(r.Changes) != 1 || len(result.Findings) > 0 {
		t.Error(asJSON(result))
	}
}

func TestImpactsRaiseAndNeverLower(t *testing.T) {
	options := Options{Impacts: []FieldImpact{{Field{"Widget", "spec.size"}, Rollout}, {Field{"", "spec.serviceName"}, Update}}}
	before := documents(widget, statefulSet)
	result := compare(t, load(t, before, edited(before, "size: 1", "size: 2", "serviceName: pg", "serviceName: db")), options)
	if result.Summary != (Summary{Rollout: 1, Replace: 1}) {
		t.Error(asJSON(result))
	}
}

func TestFiltersNarrowTheReportAndNotTheAnalysis(t *testing.T) {
	before := documents(deployment, edited(service, "  name: web", "  name: web\n  labels: {team: a}"), widgetCRD, widget)
	change := load(t, before, edited(before, "app: web, tier: front", "app: web, tier: edge", "size: 1", "size: 2"))
	for _, tc := range []struct {
		options Options
		summary Summary
		want    string
	}{
		{Options{LabelSelector: "team in (a)"}, Summary{Unchanged: 1}, "selector-lost/error"},
		{Options{FieldSelector: "spec.type=ClusterIP"}, Summary{Unchanged: 1}, "selector-lost/error"},
		{Options{FieldSelector: "spec.size=2,metadata.namespace!=x"}, Summary{Update: 1}, ""},
	} {
		if result := compare(t, change, tc.options); result.Summary != tc.summary || verdicts(result) != tc.want {
			t.Errorf("%+v: %s", tc.options, asJSON(result))
		}
	}
	if _, err := Compare(change, Options{FieldSelector: "spec.typo=1"}); err == nil {
		t.Error("a field that no kind has hides everything without an error")
	}
}

func TestSecretChangeShowsWithoutItsValue(t *testing.T) {
	secret := "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {password: one}\n"
	c := compare(t, load(t, secret, edited(secret, "one", "two")), Options{}).Resources[0].Changes[0]
	if c.Path != "data.password" || c.Old != hidden || c.New != hiddenChanged || c.Location.Column != 24 {
		t.Error(asJSON(c))
	}
}

func TestSecretInsideAnotherKindIsHidden(t *testing.T) {
	for _, spec := range []string{
		"{objects: [{kind: Secret, metadata: {name: s}, stringData: {a: MARK1}}]}",
		`{patches: [{patch: "kind: Secret\nstringData: {a: MARK1}"}]}`,
		`{patches: [{target: {kind: Secret}, patch: "[{op: add, path: /data/a, value: MARK1}]"}]}`,
	} {
		holder := edited(widget, "{size: 1}", spec)
		for _, before := range []string{widget, edited(holder, "MARK1", "MARK0")} {
			if result := compare(t, load(t, before, holder), Options{}); result.Summary.Update != 1 || strings.Contains(fmt.Sprintf("%+v", *result), "MARK") {
				t.Error(asJSON(result))
			}
		}
	}
}

func TestVariableThatFillsASecretIsHidden(t *testing.T) {
	before := documents(edited(widget, "{size: 1}", "{postBuild: {substitute: {PASS: MARK1, SIZE: small}}}"),
		"{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {url: 'db://u:MARK1@host'}}\n")
	change := load(t, before, edited(before, "MARK1", "MARK2", "small", "large"))
	change.Targets[0].Delivery.Substitutes = true
	if text := asJSON(compare(t, change, Options{})); strings.Contains(text, "MARK") || !strings.Contains(text, "large") {
		t.Error(text)
	}
}

func TestRelationThatOverlaysShareAppearsOnce(t *testing.T) {
	change := load(t, documents(deployment, configMap), documents(deployment, edited(configMap, "info", "debug")))
	moved := func(objects []*manifest.Object) (copies []*manifest.Object) {
		for _, o := range objects {
			inProd := *o
			inProd.Namespace = "prod"
			copies = append(copies, &inProd)
		}
		return copies
	}
	change.Targets = append(change.Targets, manifest.Target{Name: "prod", Old: moved(change.Targets[0].Old), New: moved(change.Targets[0].New)})
	if findings := compare(t, change, Options{}).Findings; len(findings) != 1 || !strings.HasSuffix(findings[0].Fix, "for prod/web in prod") {
		t.Error(asJSON(findings))
	}
}

func TestLiveObjectsThatTheClusterMadeAreNotDeleted(t *testing.T) {
	live := func(text, name string) string { return edited(text, "  name: "+name, "  uid: u\n  name: "+name) }
	export := documents(statefulSet, live(edited(claim, "name: data", "name: data-pg-0"), "data"), live(edited(configMap, "name: web", "name: kube-root-ca.crt"), "kube"), live(claim, "data"))
	if result := compare(t, load(t, export, statefulSet), Options{}); result.Summary != (Summary{Unchanged: 1, Delete: 1}) || result.Resources[0].Name != "data" {
		t.Error(asJSON(result))
	}
}

func TestMoveOutOfAPruningControllerIsADeletion(t *testing.T) {
	moved := load(t, claim, claim).Targets[0]
	result := compare(t, &manifest.Change{Targets: []manifest.Target{
		{Name: "app", Old: moved.Old, Delivery: manifest.Delivery{Applier: manifest.Flux}}, {Name: "archive", New: moved.New},
	}}, Options{})
	if verdicts(result) != "data-loss/error" {
		t.Error(asJSON(result))
	}
}

func TestRetiredVariantOfAnObjectThatStaysIsAWarning(t *testing.T) {
	stays := load(t, claim, claim).Targets[0]
	if result := compare(t, &manifest.Change{Targets: []manifest.Target{stays, {Name: "retired", Old: stays.Old}}}, Options{}); verdicts(result) != "data-loss/warning" {
		t.Error(asJSON(result))
	}
}

func TestServerSideApplyKeepsWhatControllersAnnotated(t *testing.T) {
	applied := `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"annotations":{},"name":"web"},"data":{"level":"info","spare":"x"}}`
	export := annotated(edited(configMap, "  name: web", "  name: web\n  uid: u"), "seen-by: controller, "+lastApplied[2].Field+": '"+applied+"'")
	if result := compare(t, load(t, export, configMap), Options{Settings: Settings{Applier: manifest.ServerSide}}); result.Summary != (Summary{Unchanged: 1}) {
		t.Error(asJSON(result))
	}
}

func TestEmulatingServerDropsANewerField(t *testing.T) {
	change := load(t, deployment, edited(deployment, "      containers:", "      hostnameOverride: web\n      containers:"))
	older, emulated := compare(t, change, Options{Settings: Settings{KubeVersion: "1.33"}}), compare(t, change, Options{EmulatedVersion: "1.33"})
	if older.Summary.Invalid != 1 || emulated.Summary.Ignored != 1 {
		t.Error(asJSON(older), asJSON(emulated))
	}
}

func TestNewVariantDoesNotHideADeletion(t *testing.T) {
	prod := load(t, documents(claim, configMap), configMap).Targets[0]
	if result := compare(t, &manifest.Change{Targets: []manifest.Target{prod, {Name: "qa", New: prod.Old}}}, Options{}); verdicts(result) != "data-loss/error" {
		t.Error(asJSON(result))
	}
}
