package analyze

import (
	"slices"
	"strings"
	"testing"
)

func TestEachStatefulSetFieldHasItsImpactAndReason(t *testing.T) {
	const pod = "spec.template.spec."
	for _, tc := range []struct {
		from, to, path string
		impact         Impact
		reason         string
	}{
		{"replicas: 3", "replicas: 5", "spec.replicas", Update, "scaling"},
		{"owner: dba", "owner: sre", "metadata.annotations.owner", Update, "own annotations"},
		{"app: pg", "app: db", "spec.selector.matchLabels.app", Replace, "which pods are its own"},
		{"    matchLabels:", "    matchExpressions: [{key: tier, operator: Exists}]\n    matchLabels:", "spec.selector.matchExpressions[key=tier]", Replace, "which pods are its own"},
		{"serviceName: pg", "serviceName: db", "spec.serviceName", Replace, "DNS name"},
		{"  replicas:", "  podManagementPolicy: Parallel\n  replicas:", "spec.podManagementPolicy", Replace, "starts and stops pods"},
		{"  replicas:", "  updateStrategy: {rollingUpdate: {partition: 2}}\n  replicas:", "spec.updateStrategy.rollingUpdate.partition", Update, "update strategy"},
		{"  replicas:", "  persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}\n  replicas:", "spec.persistentVolumeClaimRetentionPolicy.whenScaled", Update, "retention policy"},

		{"      containers:\n", "      containers:\n      - {name: proxy, image: envoy}\n", pod + "containers[name=proxy]", Rollout, "container proxy is added"},
		{"serviceAccountName: pg", "serviceAccountName: db", pod + "serviceAccountName", Rollout, "the service account changes"},
		{"Seconds: 60", "Seconds: 90", pod + "terminationGracePeriodSeconds", Rollout, "the termination grace period changes"},
		{"      containers:", "      affinity: {}\n      containers:", pod + "affinity", Rollout, "the affinity is added"},
		{"tier: db", "tier: data", "spec.template.metadata.labels.tier", Rollout, "the pod label tier changes"},
		{`scrape: "true"`, `scrape: "false"`, "spec.template.metadata.annotations.scrape", Rollout, "the pod annotation scrape changes"},

		{"name: main", "name: db", pod + "containers[name=db].name", Rollout, "the name of container db changes"},
		{"16.2", "16.4", pod + "containers[name=main].image", Rollout, "the image of container main changes"},
		{"5432", "5433", pod + "containers[name=main].ports[name=sql].containerPort", Rollout, "a port of container main changes"},
		{"cpu: 500m", "cpu: 1", pod + "containers[name=main].resources.requests.cpu", Rollout, "a resource request or limit of container main changes"},
		{"value: primary", "value: standby", pod + "containers[name=main].env[name=MODE].value", Rollout, "the variable MODE of container main changes"},
		{"name: settings", "name: other", pod + "containers[name=main].envFrom[0].configMapRef.name", Rollout, "an envFrom source of container main changes"},

		{"name: init\n", "name: setup\n", pod + "initContainers[name=setup].name", Rollout, "the name of init container setup changes"},
		{"busybox:1", "busybox:2", pod + "initContainers[name=init].image", Rollout, "the image of init container init changes"},
		{"Port: 81", "Port: 82", pod + "initContainers[name=init].ports[containerPort=82].containerPort", Rollout, "a port of init container init changes"},
		{"cpu: 100m", "cpu: 200m", pod + "initContainers[name=init].resources.requests.cpu", Rollout, "limit of init container init changes"},
		{"value: one", "value: two", pod + "initContainers[name=init].env[name=STEP].value", Rollout, "the variable STEP of init container init changes"},
		{"init-settings", "other", pod + "initContainers[name=init].envFrom[0].configMapRef.name", Rollout, "an envFrom source of init container init changes"},

		{"  volumeClaimTemplates:\n", "  volumeClaimTemplates:\n  - {metadata: {name: wal}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}\n",
			"spec.volumeClaimTemplates[name=wal]", Replace, "the claim template wal is added"},
		{"{name: data}", "{name: disk}", "spec.volumeClaimTemplates[name=disk].metadata.name", Replace, "the name of claim template disk changes"},
		{"{name: data}", "{name: data, annotations: {a: b}}", "spec.volumeClaimTemplates[name=data].metadata.annotations.a", Replace, "an annotation of claim template data changes"},
		{"10Gi", "20Gi", "spec.volumeClaimTemplates[name=data].spec.resources.requests.storage", Replace, "the size of claim template data changes"},
		{"[ReadWriteOnce]", "[ReadWriteMany]", "spec.volumeClaimTemplates[name=data].spec.accessModes", Replace, "the spec of claim template data changes"},
	} {
		t.Run(tc.path, func(t *testing.T) {
			resource := compare(t, load(t, statefulSet, edited(statefulSet, tc.from, tc.to)), Options{}).Resources[0]
			index := slices.IndexFunc(resource.Changes, func(c Change) bool { return c.Path == tc.path })
			if index < 0 || resource.Impact != tc.impact || resource.Changes[index].Impact != tc.impact || !strings.Contains(resource.Changes[index].Reason, tc.reason) {
				t.Errorf("want %s because %q, got %s", tc.impact, tc.reason, asJSON(resource))
			}
		})
	}
}

func TestResourcesCompareAsQuantities(t *testing.T) {
	result := compare(t, load(t, statefulSet, edited(statefulSet, "cpu: 500m", `cpu: "0.5"`, "10Gi", "10240Mi")), Options{})
	if resource := result.Resources[0]; resource.Impact != Unchanged || len(resource.Changes)+len(result.Findings) > 0 {
		t.Error(asJSON(result))
	}
}

func TestRemedyFitsTheCase(t *testing.T) {
	const orphan = "kubectl -n default delete statefulset pg --cascade=orphan"
	for name, tc := range map[string]struct {
		edits         []string
		has, hasNever []string
	}{
		"grow":     {[]string{"10Gi", "20Gi"}, []string{`patch pvc data-pg-0 data-pg-1 data-pg-2 -p '{"spec":{"resources":{"requests":{"storage":"20Gi"}}}}'`, orphan}, []string{"DATA"}},
		"shrink":   {[]string{"10Gi", "5Gi"}, []string{"put 10Gi back", "LOSES THE DATA", "delete pvc data-pg-0"}, []string{"patch"}},
		"class":    {[]string{"      accessModes", "      storageClassName: fast\n      accessModes", "10Gi", "20Gi"}, []string{"new claims only", "LOSES THE DATA"}, []string{"patch"}},
		"rename":   {[]string{"{name: data}", "{name: disk}"}, []string{"NO LONGER SEE THEIR DATA"}, []string{"patch"}},
		"selector": {[]string{"app: pg", "app: db"}, []string{orphan, "label pods --overwrite -l app=pg app=db"}, []string{"pvc"}},
		"service":  {[]string{"serviceName: pg", "serviceName: db"}, []string{orphan, "rollout restart"}, []string{"pvc"}},
		"leftover": {[]string{"  replicas:", "  updateStrategy: {type: OnDelete}\n  replicas:"}, []string{"rollingUpdate: null"}, []string{"delete"}},
	} {
		t.Run(name, func(t *testing.T) {
			findings := findingsOf(compare(t, load(t, statefulSet, edited(statefulSet, tc.edits...)), Options{}), immutableField.ID)
			if len(findings) != 1 {
				t.Fatal(asJSON(findings))
			}
			says := func(text string) bool { return strings.Contains(findings[0].Fix, text) }
			if slices.ContainsFunc(tc.has, func(text string) bool { return !says(text) }) || slices.ContainsFunc(tc.hasNever, says) {
				t.Error(findings[0].Fix)
			}
		})
	}
}

func TestRemedyDoesNotGrowWhatTheClassForbids(t *testing.T) {
	before := documents(edited(statefulSet, "      accessModes", "      storageClassName: fast\n      accessModes"), class)
	if fix := compare(t, load(t, before, edited(before, "10Gi", "20Gi")), Options{}).Findings[0].Fix; !strings.Contains(fix, "does not allow expansion") || strings.Contains(fix, "patch") {
		t.Error(fix)
	}
}

func TestRemedyNamesManyClaimsAsARange(t *testing.T) {
	before := inSpec(edited(statefulSet, "replicas: 3", "replicas: 40"), "ordinals: {start: 5}")
	if fix := compare(t, load(t, before, edited(before, "10Gi", "20Gi")), Options{}).Findings[0].Fix; !strings.Contains(fix, "pvc data-pg-{5..44} -p") {
		t.Error(fix)
	}
}

func TestCommandsQuoteNames(t *testing.T) {
	binding := "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: \"--all $(id) it's\"}\nroleRef: {kind: ClusterRole, name: view}\n"
	fix := compare(t, load(t, binding, edited(binding, "view", "edit")), Options{}).Findings[0].Fix
	if !strings.Contains(fix, `kubectl delete -- clusterrolebinding '--all $(id) it'\''s'`) {
		t.Error(fix)
	}
}
