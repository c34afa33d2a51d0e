package analyze

import (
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
	if result.Summary != (Summary{Unchanged: 2, Update: 1}) || len(result.Findings) > 0 || result.Resources[0].Target != "b" {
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

const storedFingerprints = `immutable-field d5a28b8d4897
invalid-object e83bcf1f6b5f
change-ignored a3fd74bde856
rollout-held ce113a87bd1e
rollout-released 43a249b5aec0
rollout-downtime 5d649684966d
rollout-stuck 610753abc72a
replicas-reset eaaf6818655d
data-loss 8c266b9089d8
expansion-unsupported c8c1fff9f84d
volume-orphaned 1b76edd6237f
selector-lost 96528e89a3fc
selector-gained a0c7ab507427
selector-gap aa399d63f43a
selector-overlap d38e4b986404
reference-broken c9a4546660c4
stale-config 51c7eacce902
crd-breaking 94b795429252
api-removed f4f4656565de
api-deprecated 0901a0371bd0
storage-version c70b3a6d71d5
not-analysed 69db8fc2f56a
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
