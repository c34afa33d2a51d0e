name: argo-rollouts
source: github.com/argoproj/argo-rollouts
release: "1.10 rc, 9f8d111d8"
kinds:
  - group: argoproj.io
    kinds: [Rollout]
    podTemplate: spec.template
    defaults:
      spec.replicas: "1"
      spec.paused: "false"
      spec.minReadySeconds: "0"
      spec.revisionHistoryLimit: "10"
      spec.progressDeadlineSeconds: "600"
      spec.strategy.blueGreen.autoPromotionEnabled: "true"
      # The controller fills in a template's defaults before it looks for a ReplicaSet that matches (replicaset.go).
      spec.template.spec.restartPolicy: "'Always'"
      spec.template.spec.dnsPolicy: "'ClusterFirst'"
      spec.template.spec.schedulerName: "'default-scheduler'"
      spec.template.spec.securityContext: "{}"
      spec.template.spec.terminationGracePeriodSeconds: "30"
      spec.template.spec.*[*].ports[*].protocol: "'TCP'"
      spec.template.spec.containers[*].resources: "{}"
      spec.template.spec.containers[*].terminationMessagePath: "'/dev/termination-log'"
      spec.template.spec.containers[*].terminationMessagePolicy: "'File'"
      spec.template.spec.containers[*].imagePullPolicy: >-
        tag(self.image) == 'latest' || tag(self.image) == '' && !self.image.contains('@') ? 'Always' : 'IfNotPresent'
      spec.template.spec.containers[*].*.httpGet.scheme: "'HTTP'"
      spec.template.spec.containers[*].livenessProbe.timeoutSeconds: "1"
      spec.template.spec.containers[*].livenessProbe.periodSeconds: "10"
      spec.template.spec.containers[*].livenessProbe.successThreshold: "1"
      spec.template.spec.containers[*].livenessProbe.failureThreshold: "3"
      spec.template.spec.containers[*].readinessProbe.timeoutSeconds: "1"
      spec.template.spec.containers[*].readinessProbe.periodSeconds: "10"
      spec.template.spec.containers[*].readinessProbe.successThreshold: "1"
      spec.template.spec.containers[*].readinessProbe.failureThreshold: "3"
      spec.template.spec.volumes[*].configMap.defaultMode: "420"
      spec.template.spec.volumes[*].secret.defaultMode: "420"
    variables:
      canary: object.spec.?strategy.?canary.orValue({})
      steps: variables.canary.?steps.orValue([])
    states:
      - id: strategy
        at: [spec.strategy]
        when: object.spec.?strategy.?canary.hasValue() == object.spec.?strategy.?blueGreen.hasValue()
        outcome: stalls
        because: a Rollout takes exactly one of canary and blueGreen
        fix: set one of the two
        source: validation.go
      - id: no-selector
        at: [spec]
        when: "!has(object.spec.selector) && !has(object.spec.workloadRef)"
        outcome: stalls
        because: a Rollout with a template of its own needs a selector
        fix: set spec.selector to labels of the template
        source: validation.go
      - id: selector-misses-template
        at: [spec.template.metadata.labels]
        when: >-
          !has(object.spec.workloadRef) && object.spec.selector.matchLabels.exists(k, v,
          object.spec.template.?metadata.?labels[?k].orValue(null) != v)
        outcome: stalls
        because: the selector does not match the labels of the template
        fix: give the template every label of the selector
        source: validation.go
      - id: template-beside-reference
        at: [spec.template]
        when: >-
          has(object.spec.workloadRef) &&
          ['labels', 'annotations'].exists(f, size(object.spec.?template.?metadata[?f].orValue({})) > 0)
        outcome: stalls
        because: a Rollout cannot have both a template and a workloadRef
        fix: remove one of the two
        source: templateref.go
      - id: reference-kind
        at: [spec.workloadRef.kind]
        when: "!(object.spec.workloadRef.kind in ['Deployment', 'ReplicaSet', 'PodTemplate'])"
        outcome: stalls
        because: only a Deployment, ReplicaSet or PodTemplate can lend its template
        fix: refer to one of those kinds, or give the Rollout a template
        source: templateref.go
      - id: same-preview-service
        at: [spec.strategy.blueGreen.previewService]
        when: object.spec.strategy.blueGreen.previewService == object.spec.strategy.blueGreen.activeService
        outcome: stalls
        because: one Service cannot be both the active and the preview one
        fix: add a second Service, or remove previewService
        source: validation.go
      - id: same-canary-service
        at: [spec.strategy.canary.canaryService]
        when: variables.canary.canaryService != '' && variables.canary.canaryService == variables.canary.stableService
        outcome: stalls
        because: one Service cannot be both the stable and the canary one
        fix: add a second Service
        source: validation.go
      - id: routing-without-services
        at: [spec.strategy.canary.trafficRouting]
        when: >-
          ['stableService', 'canaryService'].exists(f, variables.canary[?f].orValue('') == '') &&
          variables.canary.trafficRouting.exists(router, settings,
            router in ['smi', 'apisix', 'ambassador', 'nginx', 'appMesh', 'traefik'] ||
            !has(variables.canary.pingPong) && (router == 'alb' || router == 'istio' && !has(settings.destinationRule)))
        outcome: stalls
        because: this router needs a stable and a canary Service
        fix: set stableService and canaryService
        source: validation.go
      - id: weight-out-of-range
        at: [spec.strategy.canary.steps]
        when: >-
          variables.steps.exists(s, has(s.setWeight) &&
          (s.setWeight < 0 || s.setWeight > variables.canary.?trafficRouting.?maxTrafficWeight.orValue(100)))
        outcome: stalls
        because: a weight must lie between 0 and maxTrafficWeight, which is 100 by default
        fix: correct the weight
        source: validation.go
      - id: step-does-two-things
        at: [spec.strategy.canary.steps]
        when: variables.steps.exists(s, size(['setWeight', 'pause', 'experiment', 'analysis'].filter(f, s[?f].orValue(null) != null)) > 1)
        outcome: stalls
        because: a step can do only one thing
        fix: split the step in two
        source: validation.go
    edits:
      - id: selector
        at: [spec.selector]
        when: self != null && oldSelf != null
        outcome: refused
        because: the selector of a Rollout cannot change
        fix: keep the selector, or give the Rollout a new name
        source: rollout-crd.yaml
      - id: template
        at: [spec.template]
        # The two templates are compared with the containers' quantities as numbers.
        when: >-
          !has(object.spec.workloadRef) && !has(oldObject.spec.workloadRef) && (self == null || oldSelf == null ||
          self.?metadata.?labels.orValue({}) != oldSelf.?metadata.?labels.orValue({}) ||
          self.?metadata.?annotations.orValue({}) != oldSelf.?metadata.?annotations.orValue({}) ||
          self.spec.containers.map(c, c.?image.orValue('')) != oldSelf.spec.containers.map(c, c.?image.orValue('')) ||
          cel.bind(specs, [oldSelf, self].map(t, t.spec.transformMap(k, v, v != [],
            !(k in ['containers', 'initContainers']) ? v : v.map(c, c.transformMap(f, x, x != [],
              f != 'resources' ? x : x.transformMap(part, amounts,
                part == 'claims' ? amounts : amounts.transformMap(r, q, quantity(q))))))),
            specs[0] != specs[1]))
        outcome: rolls
        source: hash.go
      - id: reference
        at: [spec.workloadRef.name, spec.workloadRef.kind]
        outcome: may-roll
        because: the template now comes from another place
        source: templateref.go
      - id: paused
        at: [spec.template, spec.workloadRef]
        when: rolls && object.spec.paused
        outcome: held
        because: the Rollout is paused
        fix: set spec.paused to false when the new pods should take over
        source: context.go
      - id: pause-step
        at: [spec.template, spec.workloadRef]
        when: rolls && !object.spec.paused && variables.steps.exists(s, s.?pause.orValue(null) != null && !has(s.pause.duration))
        outcome: partly-held
        severity: note
        because: a pause step with no duration waits for a promotion
        fix: promote the Rollout when the canary looks good
        source: canary.go
      - id: manual-promotion
        at: [spec.template, spec.workloadRef]
        when: rolls && !object.spec.paused && !object.spec.?strategy.?blueGreen.?autoPromotionEnabled.orValue(true)
        outcome: partly-held
        severity: note
        because: the old pods keep the traffic until a promotion, as autoPromotionEnabled is false
        fix: promote the Rollout when the preview looks good
        source: pause.go
      - id: unpaused
        at: [spec.paused]
        when: "!rolls && oldSelf == true && self != true"
        outcome: may-roll
        because: an update that waited for the pause to end now goes ahead
        source: context.go
      - id: restart
        at: [spec.restartAt]
        when: self != null
        outcome: rolls
        because: every pod that is older than that time is evicted once it has come
        source: restart.go
    refers:
      - id: workload
        at: spec.workloadRef
        kind: Deployment.apps
        kindFrom: self.kind
        groupFrom: "self.apiVersion.contains('/') ? self.apiVersion.split('/')[0] : ''"
        name: self.name
        use: template
        source: templateref.go
      - {id: active-service, at: spec.strategy.blueGreen.activeService, kind: Service, name: self, use: steers, source: controller.go}
      - {id: preview-service, at: spec.strategy.blueGreen.previewService, kind: Service, name: self, use: steers, source: controller.go}
      - {id: stable-service, at: spec.strategy.canary.stableService, kind: Service, name: self, use: steers, source: controller.go}
      - {id: canary-service, at: spec.strategy.canary.canaryService, kind: Service, name: self, use: steers, source: controller.go}
      - {id: ping-pong-service, at: spec.strategy.canary.pingPong.*, kind: Service, name: self, use: steers, source: controller.go}
      # Background analysis, and that before and after a promotion.
      - id: analysis
        at: spec.strategy.*.*.templates[*]
        kind: AnalysisTemplate.argoproj.io
        kindFrom: "self.clusterScope ? 'ClusterAnalysisTemplate' : 'AnalysisTemplate'"
        name: self.templateName
        source: controller.go
      - id: step-analysis
        at: spec.strategy.canary.steps[*].analysis.templates[*]
        kind: AnalysisTemplate.argoproj.io
        kindFrom: "self.clusterScope ? 'ClusterAnalysisTemplate' : 'AnalysisTemplate'"
        name: self.templateName
        source: controller.go
      - id: experiment-analysis
        at: spec.strategy.canary.steps[*].experiment.analyses[*]
        kind: AnalysisTemplate.argoproj.io
        kindFrom: "self.clusterScope ? 'ClusterAnalysisTemplate' : 'AnalysisTemplate'"
        name: self.templateName
        source: types.go
      - {id: nginx-ingress, at: spec.strategy.canary.trafficRouting.nginx.stableIngress, kind: Ingress.networking.k8s.io, name: self, source: controller.go}
      - {id: nginx-ingresses, at: "spec.strategy.canary.trafficRouting.nginx.stableIngresses[*]", kind: Ingress.networking.k8s.io, name: self, source: controller.go}
      - {id: alb-ingress, at: spec.strategy.canary.trafficRouting.alb.ingress, kind: Ingress.networking.k8s.io, name: self, source: controller.go}
      - {id: alb-ingresses, at: "spec.strategy.canary.trafficRouting.alb.ingresses[*]", kind: Ingress.networking.k8s.io, name: self, source: controller.go}
      # A VirtualService is named as NAME or NAME.NAMESPACE.
      - id: virtual-service
        at: spec.strategy.canary.trafficRouting.istio.virtualService.name
        kind: VirtualService.networking.istio.io
        name: "cel.bind(s, self.replace('.cluster.local', ''), s.contains('.') ? s.substring(0, s.lastIndexOf('.')) : s)"
        namespace: "cel.bind(s, self.replace('.cluster.local', ''), s.contains('.') ? s.substring(s.lastIndexOf('.') + 1) : ns)"
        source: istio.go
      - id: virtual-services
        at: spec.strategy.canary.trafficRouting.istio.virtualServices[*].name
        kind: VirtualService.networking.istio.io
        name: "cel.bind(s, self.replace('.cluster.local', ''), s.contains('.') ? s.substring(0, s.lastIndexOf('.')) : s)"
        namespace: "cel.bind(s, self.replace('.cluster.local', ''), s.contains('.') ? s.substring(s.lastIndexOf('.') + 1) : ns)"
        source: istio.go
      - {id: destination-rule, at: spec.strategy.canary.trafficRouting.istio.destinationRule.name, kind: DestinationRule.networking.istio.io, name: self, source: istio.go}

  - group: argoproj.io
    kinds: [AnalysisTemplate]
    refers:
      - id: nested-template
        at: spec.templates[*]
        kind: AnalysisTemplate.argoproj.io
        kindFrom: "self.clusterScope ? 'ClusterAnalysisTemplate' : 'AnalysisTemplate'"
        name: self.templateName
        source: controller.go
      - {id: argument, at: "spec.args[*].valueFrom.secretKeyRef", kind: Secret, name: self.name, key: self.key, source: analysis_types.go}

  - group: argoproj.io
    kinds: [ClusterAnalysisTemplate]
    clusterScoped: true
    refers:
      - id: nested-cluster-template
        at: spec.templates[*]
        when: self.clusterScope
        kind: ClusterAnalysisTemplate.argoproj.io
        name: self.templateName
        source: controller.go
