name: keda
source: github.com/kedacore/keda
release: "2.20, 8b4f083ca"
kinds:
  - group: keda.sh
    kinds: [ScaledObject]
    # minReplicaCount has no default here, because the webhook tells 0 from none beside idleReplicaCount.
    defaults:
      spec.scaleTargetRef.apiVersion: "'apps/v1'"
      spec.scaleTargetRef.kind: "'Deployment'"
      spec.maxReplicaCount: "100"
      spec.pollingInterval: "30"
      spec.cooldownPeriod: "300"
      spec.triggers[*].authenticationRef.kind: "'TriggerAuthentication'"
    variables:
      onlyResources: size(object.spec.triggers) > 0 && object.spec.triggers.all(t, t.type in ['cpu', 'memory'])
      givenName: object.spec.?advanced.?horizontalPodAutoscalerConfig.?name.orValue('')
      autoscaler: "variables.givenName != '' ? variables.givenName : 'keda-hpa-' + name"
    states:
      - id: minimum-above-maximum
        at: [spec.minReplicaCount]
        when: object.spec.?minReplicaCount.orValue(0) > object.spec.maxReplicaCount
        outcome: refused
        because: the minimum is above maxReplicaCount, which is 100 by default
        fix: lower minReplicaCount or raise maxReplicaCount
        source: scaledobject_types.go
      - id: idle-not-below-minimum
        at: [spec.idleReplicaCount]
        # A minimum that is written as 0 counts as 1.
        when: >-
          has(object.spec.idleReplicaCount) && (!has(object.spec.minReplicaCount) ||
          object.spec.idleReplicaCount > 0 && object.spec.idleReplicaCount >= object.spec.minReplicaCount)
        outcome: refused
        because: the idle count must be below minReplicaCount
        fix: raise minReplicaCount or remove idleReplicaCount
        source: scaledobject_types.go
      - id: resources-to-zero
        at: [spec.triggers]
        when: >-
          variables.onlyResources && object.spec.?minReplicaCount.orValue(0) == 0 &&
          object.spec.scaleTargetRef.apiVersion == 'apps/v1' && object.spec.scaleTargetRef.kind in ['Deployment', 'StatefulSet']
        outcome: refused
        because: cpu and memory triggers alone cannot wake a workload from a minimum of zero
        fix: set minReplicaCount to 1 or more, or add a trigger of another type
        assumes: KEDA's admission webhook is installed
        source: scaledobject_webhook.go
      - id: fallback-without-metric
        at: [spec.fallback]
        when: has(object.spec.fallback) && variables.onlyResources && !object.spec.?advanced.?scalingModifiers.?formula.hasValue()
        outcome: refused
        because: a fallback needs a trigger other than cpu and memory
        fix: remove the fallback, or add a trigger of another type
        assumes: KEDA's admission webhook is installed
        source: scaledobject_types.go
      - id: name-too-long
        at: [metadata.name]
        when: size(name) > 63 || size(variables.autoscaler) > 63
        outcome: refused
        because: neither its name nor its autoscaler's may be longer than 63 characters
        fix: shorten the name, or set a short one in spec.advanced.horizontalPodAutoscalerConfig.name
        assumes: KEDA's admission webhook is installed
        source: scaledobject_webhook.go
    provides:
      - {id: autoscaler, kind: HorizontalPodAutoscaler.autoscaling, name: variables.autoscaler, exclusive: true, source: hpa.go}
    refers:
      - id: target
        at: spec.scaleTargetRef
        kind: Deployment.apps
        kindFrom: self.kind
        groupFrom: "self.apiVersion.contains('/') ? self.apiVersion.split('/')[0] : ''"
        name: self.name
        use: scales
        source: gvkr.go

  - group: keda.sh
    kinds: [ScaledJob]
    podTemplate: spec.jobTargetRef.template
    defaults:
      spec.maxReplicaCount: "100"
      spec.pollingInterval: "30"
      spec.triggers[*].authenticationRef.kind: "'TriggerAuthentication'"
    states:
      - id: job-minimum-above-maximum
        at: [spec.minReplicaCount]
        when: object.spec.?minReplicaCount.orValue(0) > object.spec.maxReplicaCount
        outcome: refused
        because: the minimum is above maxReplicaCount, which is 100 by default
        fix: lower minReplicaCount or raise maxReplicaCount
        source: scaledjob_types.go

  - group: keda.sh
    kinds: [ScaledObject, ScaledJob]
    states:
      - id: no-triggers
        at: [spec.triggers]
        when: size(object.spec.?triggers.orValue([])) == 0
        outcome: refused
        because: it needs a trigger
        fix: add a trigger
        source: scaletriggers_types.go
      - id: trigger-name-repeated
        at: [spec.triggers]
        when: cel.bind(names, object.spec.triggers.map(t, t.?name.orValue('')).filter(n, n != ''), size(names.distinct()) < size(names))
        outcome: refused
        because: two triggers share a name
        fix: rename one of them
        source: scaletriggers_types.go
      - id: cached-metrics
        at: [spec.triggers]
        when: object.spec.triggers.exists(t, t.?useCachedMetrics.orValue(false) && t.type in ['cpu', 'memory', 'cron'])
        outcome: refused
        because: a cpu, memory or cron trigger cannot cache its metrics
        fix: remove useCachedMetrics from that trigger
        source: scaletriggers_types.go
    refers:
      - id: authentication
        at: spec.triggers[*].authenticationRef
        kind: TriggerAuthentication.keda.sh
        kindFrom: self.kind
        name: self.name
        source: scaletriggers_types.go

  - group: keda.sh
    kinds: [TriggerAuthentication]
    refers:
      - {id: secret, at: "spec.secretTargetRef[*]", kind: Secret, name: self.name, key: self.key, source: scale_resolvers.go}
      - {id: config-map, at: "spec.configMapTargetRef[*]", kind: ConfigMap, name: self.name, key: self.key, source: scale_resolvers.go}
      - {id: account, at: "spec.boundServiceAccountToken[*]", kind: ServiceAccount, name: self.serviceAccountName, source: scale_resolvers.go}

  # Its Secrets are in KEDA's own namespace, which the resource does not name.
  - group: keda.sh
    kinds: [ClusterTriggerAuthentication]
    clusterScoped: true
