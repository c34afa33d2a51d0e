package analyze

import (
	"strings"
	"testing"
)

// situation is a change with every finding that it must give, as verdicts lists them.
type situation struct {
	name, before, after, want string
}

func situations() map[RuleID][]situation {
	change := func(name, before, want string, edits ...string) situation {
		return situation{name, before, edited(before, edits...), want}
	}
	bump := []string{"nginx:1", "nginx:2"}
	app := documents(deployment, service, configMap)
	mounts := documents(edited(deployment, "      containers:", "      volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]\n      containers:"), claim)
	hostPort := edited(deployment, "containerPort: 80", "containerPort: 80, hostPort: 80")
	partitioned := inSpec(statefulSet, "updateStrategy: {rollingUpdate: {partition: 2}}")
	deleting := inSpec(statefulSet, "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Delete}")
	worker := edited(deployment, "name: web\nspec", "name: worker\nspec", "app: web", "app: worker", "tier: front", "tier: back")
	twin := edited(deployment, "name: web\nspec", "name: twin\nspec")
	endpoints := "apiVersion: v1\nkind: Endpoints\nmetadata: {name: web}\n"
	budget := "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: web}\nspec: {minAvailable: 1, selector: {matchLabels: {tier: front}}}\n"
	policy := "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: {name: p, namespace: db}\nspec:\n  podSelector: {}\n" +
		"  ingress: [{from: [{namespaceSelector: {matchLabels: {team: a}}, podSelector: {matchLabels: {app: web}}}]}]\n"
	namespace := "apiVersion: v1\nkind: Namespace\nmetadata: {name: default, labels: {team: a}}\n"
	helm := "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: web}\nspec: {interval: 1h, chart: {spec: {version: 1.0.0}}, valuesFrom: [{kind: ConfigMap, name: web}]}\n"
	sops := "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata: {key: 'ENC[AES256_GCM,data:aaa,type:str]'}\nsops: {mac: one}\n"
	account := "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: web}\nimagePullSecrets: [{name: s}]\n"
	const podName = "statefulset.kubernetes.io/pod-name: pg-2"
	thirdPod := edited(service, "tier: front", podName, "http", "sql")
	broken := edited(deployment, "replicas: 2", "replicas: -1")
	return map[RuleID][]situation{
		immutableField.ID: {
			change("selector", deployment, "immutable-field/error", "app: web", "app: shop"),
			change("two fields of one template", job, "immutable-field/error", "migrate:1", "migrate:2", "Never", "OnFailure"),
			change("expiring Job", inSpec(job, "ttlSecondsAfterFinished: 60"), "immutable-field/warning", "migrate:1", "migrate:2"),
			change("old never existed", broken, "", "app: web", "app: shop", "replicas: -1", "replicas: 1"),
		},
		invalidObject.ID: {
			{"negative", deployment, broken, "invalid-object/error"},
			change("as before", broken, "invalid-object/note", bump...),
			change("too large before", edited(configMap, "info", strings.Repeat("x", 300_000)), "invalid-object/note", "spare: x", "spare: longer"),
			{"dual stack", class, documents(class, inSpec(service, "ipFamilyPolicy: RequireDualStack")), "invalid-object/warning"},
			change("later CEL function", widgetCRD, "invalid-object/error", "maximum: 9", `x-kubernetes-validations: [{rule: "[self].sort() == [1]"}]`),
			change("zero", deployment, "", "replicas: 2", "replicas: 0"),
		},
		changeIgnored.ID: {
			change("account removed", statefulSet, "change-ignored/warning", "      serviceAccountName: pg\n", ""),
			{"default spelt out", deployment, inSpec(deployment, "revisionHistoryLimit: 10"), ""},
		},
		rolloutHeld.ID: {
			change("partition", partitioned, "rollout-held/warning", "16.2", "16.4"),
			change("scaled to zero", edited(partitioned, "replicas: 3", "replicas: 0"), "", "16.2", "16.4"),
		},
		rolloutReleased.ID: {
			change("partition lowered", partitioned, "rollout-released/warning", "partition: 2", "partition: 1"),
			{"unpaused", inSpec(deployment, "paused: true"), deployment, "rollout-released/warning"},
			{"leaves OnDelete", inSpec(statefulSet, "updateStrategy: {type: OnDelete}"), statefulSet, "rollout-released/warning"},
			{"ordinals", statefulSet, inSpec(statefulSet, "ordinals: {start: 1}"), "rollout-released/warning"},
			change("partition raised", partitioned, "", "partition: 2", "partition: 3"),
		},
		rolloutDowntime.ID: {
			change("down to one", statefulSet, "rollout-downtime/warning", "replicas: 3", "replicas: 1", "16.2", "16.4"),
			{"all unavailable", deployment, inSpec(edited(deployment, bump...), "strategy: {rollingUpdate: {maxUnavailable: 100%}}"), "rollout-downtime/warning"},
			change("Recreate as before", inSpec(deployment, "strategy: {type: Recreate}"), "rollout-downtime/note", bump...),
			change("one replica surges", edited(deployment, "replicas: 2", "replicas: 1"), "", bump...),
		},
		rolloutStuck.ID: {
			change("claim", mounts, "rollout-stuck/warning", bump...),
			change("host port", hostPort, "rollout-stuck/warning", bump...),
			change("shared claim", edited(mounts, "ReadWriteOnce", "ReadWriteMany"), "", bump...),
			change("no surge", inSpec(hostPort, "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}"), "", bump...),
		},
		replicasReset.ID: {
			change("dropped", deployment, "replicas-reset/warning", "  replicas: 2\n", ""),
			change("set to one", deployment, "", "replicas: 2", "replicas: 1"),
		},
		dataLoss.ID: {
			{"claim deleted", documents(claim, class), class, "data-loss/error"},
			{"class retains", documents(claim, class+"reclaimPolicy: Retain\n"), class + "reclaimPolicy: Retain\n", "data-loss/warning"},
			change("claim replaced", claim, "data-loss/error immutable-field/error", "fast", "slow"),
			{"CRD deleted", documents(widgetCRD, class), class, "data-loss/error"},
			change("scaled down", deleting, "data-loss/error", "replicas: 3", "replicas: 2"),
			change("pinned uid", claim, "immutable-field/error", "  name: data", "  name: data\n  uid: other"),
			change("scaled up", deleting, "", "replicas: 3", "replicas: 4"),
		},
		expansionUnsupported.ID: {
			change("class forbids", documents(claim, class), "expansion-unsupported/warning", "1Gi", "2Gi"),
			change("class allows", documents(claim, class+"allowVolumeExpansion: true\n"), "", "1Gi", "2Gi"),
		},
		volumeOrphaned.ID: {
			change("set renamed", statefulSet, "volume-orphaned/warning", "  name: pg", "  name: db"),
			change("template renamed", statefulSet, "immutable-field/error volume-orphaned/warning", "{name: data}", "{name: disk}"),
			change("no volumes", deployment, "", "name: web\nspec", "name: shop\nspec"),
		},
		selectorLost.ID: {
			change("one label, two selectors", documents(app, budget), "selector-lost/error", "app: web, tier: front", "app: web, tier: edge"),
			change("selector mistyped", app, "selector-lost/error", "{tier: front}", "{tier: frnt}"),
			change("namespace relabelled", documents(deployment, policy, namespace), "selector-lost/error", "default, labels: {team: a}", "default, labels: {team: b}"),
			change("mistyped beside a namesake", documents(app, edited(widget, "name: w\n", "name: web\n")), "selector-lost/error", "{tier: front}", "{app: webb}"),
			change("selected pod scaled away", documents(statefulSet, thirdPod), "selector-lost/error", "replicas: 3", "replicas: 2"),
			{"narrowed to one pod", documents(statefulSet, edited(thirdPod, podName, "app: pg")), documents(statefulSet, thirdPod), ""},
			change("selected pod arrives", documents(edited(statefulSet, "replicas: 3", "replicas: 2"), thirdPod), "", "replicas: 2", "replicas: 3"),
			{"removed together", app, configMap, ""},
		},
		selectorGained.ID: {
			change("worker relabelled", documents(app, worker), "selector-gained/warning", "tier: back", "tier: front"),
			{"new workload", app, documents(app, edited(worker, "tier: back", "tier: front")), ""},
		},
		selectorGap.ID: {
			change("both at once", app, "selector-gap/warning", "tier: front", "tier: edge"),
			change("to a label that pods have", app, "", "{tier: front}", "{app: web}"),
		},
		selectorOverlap.ID: {
			{"mutual", deployment, documents(deployment, twin), "selector-overlap/warning"},
			change("overlapping one renamed", documents(deployment, twin), "", "name: twin", "name: double"),
		},
		referenceBroken.ID: {
			{"ConfigMap removed", app, documents(deployment, service), "reference-broken/error"},
			change("key removed", app, "reference-broken/error", "level: info, ", ""),
			change("port renamed", app, "reference-broken/error", "name: http", "name: www"),
			{"pull Secret removed", documents(account, sops), account, "reference-broken/error"},
			{"optional", edited(app, "key: level", "key: level, optional: true"), edited(deployment, "key: level", "key: level, optional: true"), ""},
		},
		staleConfig.ID: {
			change("env", app, "stale-config/warning", "info", "debug"),
			change("Reloader", documents(annotated(deployment, `reloader.stakater.com/auto: "true"`), configMap), "stale-config/note", "info", "debug"),
			change("Reloader by name", documents(annotated(deployment, `configmap.reloader.stakater.com/reload: "a,web"`), configMap), "stale-config/note", "info", "debug"),
			change("Reloader for Secrets only", documents(annotated(deployment, `secret.reloader.stakater.com/auto: "true"`), configMap), "stale-config/warning", "info", "debug"),
			change("unread key", app, "", "spare: x", "spare: z"),
		},
		crdBreaking.ID: {
			change("lower maximum", widgetCRD, "crd-breaking/warning", "maximum: 9", "maximum: 5"),
			change("higher maximum", widgetCRD, "", "maximum: 9", "maximum: 99"),
		},
		apiRemoved.ID: {
			change("removed", budget, "api-removed/error", "policy/v1", "policy/v1beta1"),
			change("CRD stops serving", documents(widgetCRD, edited(widget, "/v1", "/v2")), "api-removed/error crd-breaking/warning", "served:  true", "served:  false"),
			{"mistyped group", class, documents(class, edited(budget, "policy/v1", "policies/v1")), "api-removed/error"},
			{"moved on", edited(budget, "policy/v1", "policy/v1beta1"), budget, ""},
		},
		apiDeprecated.ID: {
			{"newly used", class, documents(class, endpoints), "api-deprecated/warning"},
			change("CRD deprecates", documents(widgetCRD, widget), "api-deprecated/warning", "storage: true", "storage: true\n    deprecated: true"),
			change("used before", endpoints, "", "{name: web}", "{name: web, labels: {a: b}}"),
		},
		storageVersion.ID: {
			change("moved", widgetCRD, "storage-version/warning", "storage: true", "storage:  false", "storage: false", "storage: true"),
			change("stays", widgetCRD, "", "plural: widgets", "plural: widgets, shortNames: [wg]"),
		},
		notAnalysed.ID: {
			change("chart version", helm, "not-analysed/note", "1.0.0", "2.0.0"),
			change("chart values", documents(helm, configMap), "not-analysed/note", "info", "debug"),
			change("variable", edited(claim, "1Gi", "'${SIZE}'"), "not-analysed/note", "SIZE", "BIGGER"),
			change("ciphertext", sops, "not-analysed/note", "aaa", "bbb"),
			{"operator takes over", app, documents(widget, service, configMap), "not-analysed/note"},
			change("turns to an operator's pods", documents(app, widget), "not-analysed/note", "{tier: front}", "{example.com/widget: w}"),
			change("beside a variable", edited(claim, "1Gi", "'${SIZE}'"), "", "name: data", "name: data\n  labels: {a: b}"),
			change("keys rotated", sops, "", "mac: one", "mac: two"),
			change("interval", helm, "", "1h", "2h"),
		},
	}
}

func TestRulesFireAndStayQuiet(t *testing.T) {
	all := situations()
	for _, rule := range Rules() {
		if rule.ID == rollout.ID || rule.ID == labelOverwritten.ID || rule.ID == versionSkew.ID {
			continue // they have tests of their own
		}
		fires, quiet := false, false
		for _, s := range all[rule.ID] {
			t.Run(string(rule.ID)+"/"+s.name, func(t *testing.T) {
				result := compare(t, load(t, s.before, s.after), Options{})
				if got := verdicts(result); got != s.want {
					t.Errorf("got %q, want %q\n%s", got, s.want, asJSON(result.Findings))
				}
				for _, f := range result.Findings {
					if f.Severity != Note && f.Fix == "" || f.Location.Line == 0 {
						t.Errorf("no remedy or no place: %s", asJSON(f))
					}
				}
			})
			fires, quiet = fires || strings.Contains(s.want, string(rule.ID)), quiet || s.want == ""
		}
		if !fires || !quiet {
			t.Errorf("%s needs a situation that fires it and a near miss", rule.ID)
		}
	}
}

func TestRolloutSaysWhyAndHowMany(t *testing.T) {
	charted := edited(deployment, "tier: front", "helm.sh/chart: web-1")
	for _, s := range []situation{
		{"image", deployment, edited(deployment, "nginx:1", "nginx:2"), "Deployment default/web restarts 2 pods: the image of container web changes"},
		{"chart", charted, edited(charted, "web-1", "web-2"), "Deployment default/web restarts 2 pods, only because helm.sh/chart changes"},
		{"scaling", deployment, edited(deployment, "replicas: 2", "replicas: 3"), ""},
	} {
		got := ""
		for _, f := range findingsOf(compare(t, load(t, s.before, s.after), Options{}), rollout.ID) {
			got += f.Message
		}
		if got != s.want {
			t.Errorf("%s: got %q", s.name, got)
		}
	}
}

func TestOneLabelChangeOnManyObjectsIsOneFinding(t *testing.T) {
	before := edited(documents(edited(deployment, "tier: front", "tier: front, chart: a-1"), service, configMap), "\nmetadata:\n", "\nmetadata:\n  labels: {chart: a-1}\n")
	findings := findingsOf(compare(t, load(t, before, edited(before, "a-1", "a-2")), Options{}), labelOverwritten.ID)
	if len(findings) != 1 || findings[0].Message != "the label chart=a-1 becomes a-2 on 3 objects, which restarts Deployment default/web" {
		t.Error(asJSON(findings))
	}
	if added := findingsOf(compare(t, load(t, before, edited(before, "chart: a-1", "chart: a-1, team: x")), Options{}), labelOverwritten.ID); len(added) > 0 {
		t.Error(asJSON(added))
	}
}

func TestRelationPointsAtTheEditAndNamesTheOtherEnd(t *testing.T) {
	before := documents(deployment, service)
	f := compare(t, load(t, before, edited(before, "app: web, tier: front", "app: web, tier: edge")), Options{}).Findings[0]
	if f.Location.Line != 11 || f.Location.Column != 32 || f.Kind != "Service" || len(f.Related) != 1 || f.Related[0].Location.Line != 24 {
		t.Error(asJSON(f))
	}
}

func TestRefusalOfSomeReleasesIsAWarningWithoutAVersion(t *testing.T) {
	change := load(t, class, documents(class, edited(service, "name: web", "name: 1web")))
	for version, want := range map[string]string{"": "invalid-object/warning", "1.34": "invalid-object/error", "stable": ""} {
		result, err := Compare(change, Options{Settings: Settings{KubeVersion: version}})
		if err != nil || verdicts(result) != want || result.KubeVersionAssumed != (version == "") {
			t.Errorf("%q: %v %s", version, err, asJSON(result))
		}
	}
}

func TestGrowingAClaimOfAnUnknownClassIsAnAssumption(t *testing.T) {
	resource := compare(t, load(t, claim, edited(claim, "1Gi", "2Gi")), Options{}).Resources[0]
	if resource.Impact != Update || !strings.Contains(resource.Assumption, "expansion") {
		t.Error(asJSON(resource))
	}
}
