name: prometheus-operator
source: github.com/prometheus-operator/prometheus-operator
release: "0.93, 6adcebc50"
kinds:
  # Both become a StatefulSet in the same way. Some of the paths exist in only one of the two.
  - group: monitoring.coreos.com
    kinds: [Prometheus, Alertmanager]
    defaults:
      spec.replicas: "1"
      spec.paused: "false"
      spec.portName: "'web'"
      spec.routePrefix: "'/'"
      spec.logLevel: "'info'"
      spec.logFormat: "'logfmt'"
      spec.listenLocal: "false"
      spec.hostNetwork: "false"
      spec.podManagementPolicy: "'Parallel'"
      spec.schedulerName: "'default-scheduler'"
      spec.dnsPolicy: "self.?hostNetwork.orValue(false) ? 'ClusterFirstWithHostNet' : 'ClusterFirst'"
      spec.storage.disableMountSubPath: "false"
      spec.storage.volumeClaimTemplate.spec.accessModes: "['ReadWriteOnce']"
      spec.storage.volumeClaimTemplate.spec.volumeMode: "'Filesystem'"
    variables:
      # An emptyDir or an ephemeral volume wins over a claim template.
      onClaim: cel.bind(s, object.spec.?storage.orValue({}), has(s.volumeClaimTemplate) && !has(s.emptyDir) && !has(s.ephemeral))
      wasOnClaim: cel.bind(s, oldObject.?spec.?storage.orValue({}), has(s.volumeClaimTemplate) && !has(s.emptyDir) && !has(s.ephemeral))
      claims: "[oldObject, object].map(o, o.spec.storage.volumeClaimTemplate)"
      claimRenamed: >-
        cel.bind(names, variables.claims.map(c, c.?metadata.?name.orValue(object.kind.lowerAscii() + '-' + name + '-db')),
        names[0] != names[1])
      claimChanged: >-
        variables.onClaim != variables.wasOnClaim || variables.onClaim && cel.bind(o, variables.claims[0],
        cel.bind(n, variables.claims[1],
          variables.claimRenamed ||
          ['labels', 'annotations'].exists(f, o.?metadata[?f].orValue({}) != n.?metadata[?f].orValue({})) ||
          [o, n].exists(c, c.spec.exists(f, f != 'resources' && o.spec[?f].orValue(null) != n.spec[?f].orValue(null))) ||
          o.spec.resources != n.spec.resources &&
          quantity(o.spec.resources.requests.storage) != quantity(n.spec.resources.requests.storage)))
      serviceChanged: >-
        cel.bind(usual, object.kind.lowerAscii() + '-operated',
        object.spec.?serviceName.orValue(usual) != oldObject.spec.?serviceName.orValue(usual))
      # The StatefulSet cannot take the edit, so the operator deletes it.
      recreated: >-
        !object.spec.paused && (variables.claimChanged || variables.serviceChanged ||
        object.spec.podManagementPolicy != oldObject.spec.podManagementPolicy)
      claimsGoWithSet: >-
        variables.wasOnClaim && oldObject.spec.?persistentVolumeClaimRetentionPolicy.?whenDeleted.orValue('') == 'Delete'
      retentionIsFlag: >-
        object.kind == 'Alertmanager' || has(object.spec.version) && version(object.spec.version) < version('3.11.0')
    edits:
      # A roll that can cost data has a twin that says so.
      - id: pods
        at:
          [spec.image, spec.baseImage, spec.tag, spec.sha, spec.imagePullPolicy, spec.imagePullSecrets,
           spec.podMetadata.labels, spec.podMetadata.annotations, spec.containers, spec.initContainers, spec.volumes,
           spec.volumeMounts, spec.secrets, spec.configMaps, spec.affinity, spec.nodeSelector, spec.tolerations,
           spec.topologySpreadConstraints, spec.schedulerName, spec.priorityClassName, spec.securityContext,
           spec.serviceAccountName, spec.automountServiceAccountToken, spec.terminationGracePeriodSeconds,
           spec.dnsPolicy, spec.dnsConfig, spec.hostAliases, spec.hostNetwork, spec.hostUsers, spec.enableServiceLinks,
           spec.listenLocal, spec.portName, spec.externalUrl, spec.routePrefix, spec.logLevel, spec.logFormat,
           spec.enableFeatures, spec.additionalArgs, spec.storage.disableMountSubPath, spec.storage.emptyDir.*,
           spec.storage.ephemeral, spec.web.pageTitle, spec.web.maxConnections, spec.web.getConcurrency,
           spec.web.timeout, spec.thanos, spec.query, spec.rules.alert, spec.enableAdminAPI,
           spec.enableRemoteWriteReceiver, spec.enableOTLPReceiver, spec.walCompression, spec.disableCompaction,
           spec.reloadStrategy, spec.maximumStartupDurationSeconds, spec.additionalPeers, spec.clusterAdvertiseAddress,
           spec.clusterGossipInterval, spec.clusterPushpullInterval, spec.clusterPeerTimeout, spec.clusterLabel,
           spec.forceEnableClusterMode, spec.limits, spec.alertmanagerConfiguration.templates]
        when: >-
          variables.wasOnClaim && ![self, oldSelf].all(v, v in [null, '', [], {}])
        outcome: rolls
        source: statefulset.go
      - id: pods-without-claim
        at:
          [spec.image, spec.baseImage, spec.tag, spec.sha, spec.imagePullPolicy, spec.imagePullSecrets,
           spec.podMetadata.labels, spec.podMetadata.annotations, spec.containers, spec.initContainers, spec.volumes,
           spec.volumeMounts, spec.secrets, spec.configMaps, spec.affinity, spec.nodeSelector, spec.tolerations,
           spec.topologySpreadConstraints, spec.schedulerName, spec.priorityClassName, spec.securityContext,
           spec.serviceAccountName, spec.automountServiceAccountToken, spec.terminationGracePeriodSeconds,
           spec.dnsPolicy, spec.dnsConfig, spec.hostAliases, spec.hostNetwork, spec.hostUsers, spec.enableServiceLinks,
           spec.listenLocal, spec.portName, spec.externalUrl, spec.routePrefix, spec.logLevel, spec.logFormat,
           spec.enableFeatures, spec.additionalArgs, spec.storage.disableMountSubPath, spec.storage.emptyDir.*,
           spec.storage.ephemeral, spec.web.pageTitle, spec.web.maxConnections, spec.web.getConcurrency,
           spec.web.timeout, spec.thanos, spec.query, spec.rules.alert, spec.enableAdminAPI,
           spec.enableRemoteWriteReceiver, spec.enableOTLPReceiver, spec.walCompression, spec.disableCompaction,
           spec.reloadStrategy, spec.maximumStartupDurationSeconds, spec.additionalPeers, spec.clusterAdvertiseAddress,
           spec.clusterGossipInterval, spec.clusterPushpullInterval, spec.clusterPeerTimeout, spec.clusterLabel,
           spec.forceEnableClusterMode, spec.limits, spec.alertmanagerConfiguration.templates]
        when: >-
          !variables.wasOnClaim && ![self, oldSelf].all(v, v in [null, '', [], {}])
        outcome: rolls
        because: each pod loses the data that it holds, as spec.storage gives it no lasting claim
        source: statefulset.go
      - id: resources
        at: [spec.resources.requests.*, spec.resources.limits.*]
        when: >-
          variables.wasOnClaim && (self == null || oldSelf == null || quantity(self) != quantity(oldSelf))
        outcome: rolls
        source: statefulset.go
      - id: resources-without-claim
        at: [spec.resources.requests.*, spec.resources.limits.*]
        when: >-
          !variables.wasOnClaim && (self == null || oldSelf == null || quantity(self) != quantity(oldSelf))
        outcome: rolls
        because: each pod loses the data that it holds, as spec.storage gives it no lasting claim
        source: statefulset.go
      - id: version
        at: [spec.version]
        when: >-
          variables.wasOnClaim && self != null && oldSelf != null &&
          (object.kind == 'Alertmanager' || self != 'v' + oldSelf && oldSelf != 'v' + self)
        outcome: rolls
        source: statefulset.go
      - id: version-without-claim
        at: [spec.version]
        when: >-
          !variables.wasOnClaim && self != null && oldSelf != null &&
          (object.kind == 'Alertmanager' || self != 'v' + oldSelf && oldSelf != 'v' + self)
        outcome: rolls
        because: each pod loses the data that it holds, as spec.storage gives it no lasting claim
        source: statefulset.go
      - id: retention
        at: [spec.retention, spec.retentionSize]
        when: >-
          variables.wasOnClaim && variables.retentionIsFlag
        outcome: rolls
        source: statefulset.go
      - id: retention-without-claim
        at: [spec.retention, spec.retentionSize]
        when: >-
          !variables.wasOnClaim && variables.retentionIsFlag
        outcome: rolls
        because: each pod loses the data that it holds, as spec.storage gives it no lasting claim
        source: statefulset.go
      - id: retention-reloaded
        at: [spec.retention, spec.retentionSize]
        when: "!variables.retentionIsFlag"
        outcome: updates
        because: Prometheus reloads its retention from 3.11 on
        assumes: the operator is recent enough to put retention in the configuration, and defaults to Prometheus 3.11 or later
        source: promcfg.go
      - id: version-default
        at: [spec.version]
        when: self == null || oldSelf == null
        outcome: may-roll
        because: the default version depends on the operator's release
        source: defaults.go
      - id: peers
        at: [spec.replicas]
        when: object.kind == 'Alertmanager' && self > 0 && oldSelf > 0
        outcome: rolls
        because: each Alertmanager has all of its peers in its arguments
        source: statefulset.go
      - id: start-delay
        at: [spec.minReadySeconds]
        when: object.kind == 'Alertmanager' && (!has(object.spec.version) || version(object.spec.version) >= version('0.30.0'))
        outcome: rolls
        because: Alertmanager takes it as an argument from 0.30 on
        source: statefulset.go
      - id: switched-on-or-off
        at: [spec.web, spec.otlp, spec.queryLogFile, spec.scrapeFailureLogFile]
        when: self == null || oldSelf == null
        outcome: may-roll
        source: statefulset.go
      - id: mounts-and-zones
        at: [spec.web.tlsConfig, spec.clusterTLS, spec.shardingStrategy]
        outcome: may-roll
        source: statefulset.go
      - id: unpaused
        at: [spec.paused]
        when: "!rolls && oldSelf == true && self != true"
        outcome: may-roll
        because: the edits that waited for the pause to end now take effect
        source: operator.go
      - id: recreated
        at: [spec.storage, spec.serviceName, spec.podManagementPolicy]
        when: variables.recreated
        outcome: rolls
        source: k8s/statefulset.go
      - id: claim-template
        at: [spec.storage]
        when: variables.recreated && variables.claimChanged
        outcome: downtime
        because: the operator deletes the StatefulSet with all its pods and makes it again, which neither grows nor changes a claim that exists
        fix: set spec.paused, edit the claims themselves, delete the StatefulSet with --cascade=orphan, then unset spec.paused
        source: storage.md
      - id: fixed-field
        at: [spec.serviceName, spec.podManagementPolicy]
        when: variables.recreated && !variables.claimChanged
        outcome: downtime
        because: the operator deletes the StatefulSet with all its pods and makes it again
        fix: undo the edit, or apply it when a gap in monitoring is acceptable
        source: k8s/statefulset.go
      - id: claims-deleted
        at: [spec.storage, spec.serviceName, spec.podManagementPolicy]
        when: variables.recreated && variables.claimsGoWithSet
        outcome: loses-data
        because: the operator deletes the StatefulSet, whose retention policy takes the claims with it
        fix: set persistentVolumeClaimRetentionPolicy.whenDeleted to Retain in an earlier change
        source: k8s/statefulset.go
      - id: claims-left
        at: [spec.storage]
        when: variables.recreated && variables.wasOnClaim && !variables.claimsGoWithSet && (!variables.onClaim || variables.claimRenamed)
        outcome: orphans
        because: the new pods start empty and leave the old claims behind
        fix: keep the claim template and its name, or delete the old claims afterwards
        source: statefulset.go
      - id: shards-fall
        at: [spec.shards]
        when: >-
          !object.spec.paused && variables.claimsGoWithSet &&
          object.spec.?shards.orValue(1) < oldObject.spec.?shards.orValue(1) &&
          object.spec.?shardRetentionPolicy.?whenScaled.orValue('') != 'Retain'
        outcome: loses-data
        because: a shard that goes takes its claims with it, and no other shard has its samples
        fix: set shardRetentionPolicy.whenScaled to Retain
        source: operator.go
      - id: scaled-to-zero
        at: [spec.replicas]
        when: >-
          !object.spec.paused && self == 0 && variables.wasOnClaim &&
          object.spec.?persistentVolumeClaimRetentionPolicy.?whenScaled.orValue('') == 'Delete'
        outcome: loses-data
        because: the retention policy deletes the claim of every pod that is scaled away
        fix: set persistentVolumeClaimRetentionPolicy.whenScaled to Retain
        source: statefulset.go
      - id: on-delete
        at: [spec]
        when: rolls && !object.spec.paused && !variables.recreated && object.spec.?updateStrategy.?type.orValue('') == 'OnDelete'
        outcome: held
        because: under OnDelete a pod changes only when someone deletes it
        fix: delete the pods one by one after the apply
        source: operator/statefulset.go
      - id: paused
        at: [spec]
        when: >-
          object.spec.paused &&
          [self, oldSelf].exists(s, s.exists(f, f != 'paused' && self[?f].orValue(null) != oldSelf[?f].orValue(null)))
        outcome: held
        because: the operator leaves a paused resource alone
        fix: set spec.paused to false when the edit should take effect
        source: operator.go
    onDelete:
      - id: claims
        when: variables.onClaim && object.spec.?persistentVolumeClaimRetentionPolicy.?whenDeleted.orValue('') == 'Delete'
        loses: its claims
        fix: set persistentVolumeClaimRetentionPolicy.whenDeleted to Retain in an earlier change
        source: statefulset.go
    refers:
      - {id: account, at: spec.serviceAccountName, kind: ServiceAccount, name: self, source: statefulset.go}
      - {id: priority-class, at: spec.priorityClassName, kind: PriorityClass.scheduling.k8s.io, name: self, source: statefulset.go}
      - {id: governing-service, at: spec.serviceName, when: "!self.endsWith('-operated')", kind: Service, name: self, source: operator.go}
      - {id: secrets, at: "spec.secrets[*]", kind: Secret, name: self, source: statefulset.go}
      - {id: config-maps, at: "spec.configMaps[*]", kind: ConfigMap, name: self, source: statefulset.go}
      - {id: pull-secrets, at: "spec.imagePullSecrets[*]", kind: Secret, name: self.name, source: statefulset.go}
      - {id: volume-secret, at: "spec.volumes[*].secret", kind: Secret, name: self.secretName, optional: "self.?optional.orValue(false)", source: statefulset.go}
      - {id: volume-config-map, at: "spec.volumes[*].configMap", kind: ConfigMap, name: self.name, optional: "self.?optional.orValue(false)", source: statefulset.go}
      - {id: volume-claim, at: "spec.volumes[*].persistentVolumeClaim", kind: PersistentVolumeClaim, name: self.claimName, source: statefulset.go}
      - {id: env-secret, at: "spec.*[*].env[*].valueFrom.secretKeyRef", kind: Secret, name: self.name, key: self.key, optional: "self.?optional.orValue(false)", source: statefulset.go}
      - {id: env-config-map, at: "spec.*[*].env[*].valueFrom.configMapKeyRef", kind: ConfigMap, name: self.name, key: self.key, optional: "self.?optional.orValue(false)", source: statefulset.go}
      - {id: env-from-secret, at: "spec.*[*].envFrom[*].secretRef", kind: Secret, name: self.name, optional: "self.?optional.orValue(false)", source: statefulset.go}
      - {id: env-from-config-map, at: "spec.*[*].envFrom[*].configMapRef", kind: ConfigMap, name: self.name, optional: "self.?optional.orValue(false)", source: statefulset.go}
      - {id: web-key, at: spec.web.tlsConfig.keySecret, kind: Secret, name: self.name, key: self.key, source: tls_credentials.go}
      - {id: web-secret, at: spec.web.tlsConfig.*.secret, kind: Secret, name: self.name, key: self.key, source: tls_credentials.go}
      - {id: web-config-map, at: spec.web.tlsConfig.*.configMap, kind: ConfigMap, name: self.name, key: self.key, source: tls_credentials.go}

  - group: monitoring.coreos.com
    kinds: [Prometheus]
    defaults:
      spec.shards: "1"
      spec.retention: "self.?retentionSize.orValue('') == '' ? '24h' : ''"
      spec.scrapeInterval: "'30s'"
      spec.evaluationInterval: "'30s'"
      spec.enableAdminAPI: "false"
      spec.enableRemoteWriteReceiver: "false"
      spec.enableOTLPReceiver: has(self.otlp)
      spec.disableCompaction: "false"
      spec.reloadStrategy: "'HTTP'"
      spec.automountServiceAccountToken: "true"
      spec.terminationGracePeriodSeconds: "600"
      spec.thanos.blockSize: "'2h'"
    provides:
      - id: prometheus-operated
        when: "!has(object.spec.serviceName)"
        kind: Service
        name: "'prometheus-operated'"
        ports: "[object.spec.?portName.orValue('web'), 9090] + (has(object.spec.thanos) ? ['grpc', 10901] : [])"
        labels: "{'operated-prometheus': 'true', 'managed-by': 'prometheus-operator', 'app.kubernetes.io/managed-by': 'prometheus-operator'}"
        source: operator.go
      - id: prometheus-pod
        kind: Pod
        name: "'prometheus-' + name + '-0'"
        # Of these maps, the first that has a label decides it.
        labels: >-
          cel.bind(all, [
            {'app.kubernetes.io/name': 'prometheus', 'app.kubernetes.io/instance': name,
            'app.kubernetes.io/managed-by': 'prometheus-operator', 'prometheus': name,
            'operator.prometheus.io/name': name, 'operator.prometheus.io/shard': '0'},
            object.spec.?podMetadata.?labels.orValue({}),
            has(object.spec.version) ? {'app.kubernetes.io/version': object.spec.version.replace('v', '', 1)} : {}],
          all.map(m, m.map(k, k)).flatten().distinct().transformMapEntry(i, k, {k: all.filter(m, k in m)[0][k]}))
        source: statefulset.go
    refers:
      - {id: scrape-configs-secret, at: spec.additionalScrapeConfigs, kind: Secret, name: self.name, key: self.key, optional: "self.?optional.orValue(false)", source: operator.go}
      - {id: alert-relabel-secret, at: spec.additionalAlertRelabelConfigs, kind: Secret, name: self.name, key: self.key, optional: "self.?optional.orValue(false)", source: operator.go}
      - {id: alertmanagers-secret, at: spec.additionalAlertManagerConfigs, kind: Secret, name: self.name, key: self.key, optional: "self.?optional.orValue(false)", source: operator.go}
      - id: object-storage
        at: spec.thanos.objectStorageConfig
        when: "!has(object.spec.thanos.objectStorageConfigFile)"
        kind: Secret
        name: self.name
        key: self.key
        optional: self.?optional.orValue(false)
        source: statefulset.go
      - id: alertmanager-by-port-name
        at: spec.alerting.alertmanagers[*]
        when: type(self.port) == string
        kind: Service
        name: self.name
        namespace: self.?namespace.orValue(ns)
        port: self.port
        source: promcfg.go
      # A number is a port of the pods, which the Service need not have.
      - id: alertmanager-by-port-number
        at: spec.alerting.alertmanagers[*]
        when: type(self.port) != string
        kind: Service
        name: self.name
        namespace: self.?namespace.orValue(ns)
        source: promcfg.go

  - group: monitoring.coreos.com
    kinds: [Prometheus, PrometheusAgent]
    selects:
      - {id: service-monitors, kind: ServiceMonitor.monitoring.coreos.com, at: spec.serviceMonitorSelector, namespaces: spec.serviceMonitorNamespaceSelector, source: prometheus_types.go}
      - {id: pod-monitors, kind: PodMonitor.monitoring.coreos.com, at: spec.podMonitorSelector, namespaces: spec.podMonitorNamespaceSelector, source: prometheus_types.go}
      - {id: probes, kind: Probe.monitoring.coreos.com, at: spec.probeSelector, namespaces: spec.probeNamespaceSelector, source: prometheus_types.go}
      - {id: scrape-configs, kind: ScrapeConfig.monitoring.coreos.com, at: spec.scrapeConfigSelector, namespaces: spec.scrapeConfigNamespaceSelector, source: prometheus_types.go}

  - group: monitoring.coreos.com
    kinds: [Prometheus, ThanosRuler]
    selects:
      - {id: rules, kind: PrometheusRule.monitoring.coreos.com, at: spec.ruleSelector, namespaces: spec.ruleNamespaceSelector, source: prometheus_types.go}

  - group: monitoring.coreos.com
    kinds: [Alertmanager]
    defaults:
      spec.configSecret: "'alertmanager-' + name"
      spec.retention: "'120h'"
      spec.forceEnableClusterMode: "false"
      spec.terminationGracePeriodSeconds: "120"
      spec.resources: "{'requests': {'memory': '200Mi'}}"
      spec.resources.requests: "{'memory': '200Mi'}"
      spec.resources.requests.memory: "'200Mi'"
    provides:
      - id: alertmanager-operated
        when: "!has(object.spec.serviceName)"
        kind: Service
        name: "'alertmanager-operated'"
        ports: "[object.spec.?portName.orValue('web'), 9093, 'tcp-mesh', 'udp-mesh', 9094]"
        labels: "{'operated-alertmanager': 'true', 'managed-by': 'prometheus-operator', 'app.kubernetes.io/managed-by': 'prometheus-operator'}"
        source: statefulset.go
      - id: alertmanager-pod
        kind: Pod
        name: "'alertmanager-' + name + '-0'"
        labels: >-
          cel.bind(all, [
            {'app.kubernetes.io/name': 'alertmanager', 'app.kubernetes.io/instance': name,
            'app.kubernetes.io/managed-by': 'prometheus-operator', 'alertmanager': name},
            object.spec.?podMetadata.?labels.orValue({}),
            has(object.spec.version) ? {'app.kubernetes.io/version': object.spec.version.replace('v', '', 1)} : {}],
          all.map(m, m.map(k, k)).flatten().distinct().transformMapEntry(i, k, {k: all.filter(m, k in m)[0][k]}))
        source: statefulset.go
    refers:
      # Without this key the operator falls back to a configuration that drops every alert.
      - id: config-secret
        at: spec.configSecret
        when: "!has(object.spec.alertmanagerConfiguration)"
        kind: Secret
        name: "self != '' ? self : 'alertmanager-' + name"
        key: "'alertmanager.yaml'"
        source: operator.go
      - {id: base-config, at: spec.alertmanagerConfiguration.name, kind: AlertmanagerConfig.monitoring.coreos.com, name: self, source: operator.go}
      - {id: template-secret, at: "spec.alertmanagerConfiguration.templates[*].secret", kind: Secret, name: self.name, key: self.key, source: statefulset.go}
      - {id: template-config-map, at: "spec.alertmanagerConfiguration.templates[*].configMap", kind: ConfigMap, name: self.name, key: self.key, source: statefulset.go}
    selects:
      - {id: alertmanager-configs, kind: AlertmanagerConfig.monitoring.coreos.com, at: spec.alertmanagerConfigSelector, namespaces: spec.alertmanagerConfigNamespaceSelector, source: alertmanager_types.go}

  # The credentials of each item of endpoints, podMetricsEndpoints, remoteWrite, remoteRead and the lists for discovery.
  - group: monitoring.coreos.com
    kinds: [ServiceMonitor, PodMonitor, ScrapeConfig, Prometheus]
    refers:
      - {id: endpoint-basic-auth, at: "spec.*[*].basicAuth.*", kind: Secret, name: self.name, key: self.key, source: store.go}
      - {id: endpoint-bearer-token, at: "spec.*[*].bearerTokenSecret", when: "self.name != ''", kind: Secret, name: self.name, key: self.key, source: store.go}
      - {id: endpoint-credentials, at: "spec.*[*].authorization.credentials", kind: Secret, name: self.name, key: self.key, source: store.go}
      - {id: endpoint-oauth-secret, at: "spec.*[*].oauth2.clientSecret", kind: Secret, name: self.name, key: self.key, source: store.go}
      - {id: endpoint-oauth-id-secret, at: "spec.*[*].oauth2.clientId.secret", kind: Secret, name: self.name, key: self.key, source: store.go}
      - {id: endpoint-oauth-id-config-map, at: "spec.*[*].oauth2.clientId.configMap", kind: ConfigMap, name: self.name, key: self.key, source: store.go}
      - {id: endpoint-tls-secret, at: "spec.*[*].tlsConfig.*.secret", kind: Secret, name: self.name, key: self.key, source: store.go}
      - {id: endpoint-tls-config-map, at: "spec.*[*].tlsConfig.*.configMap", kind: ConfigMap, name: self.name, key: self.key, source: store.go}
      - {id: endpoint-tls-key, at: "spec.*[*].tlsConfig.keySecret", kind: Secret, name: self.name, key: self.key, source: store.go}

  - group: monitoring.coreos.com
    kinds: [Probe, ScrapeConfig]
    refers:
      - {id: basic-auth, at: spec.basicAuth.*, kind: Secret, name: self.name, key: self.key, source: store.go}
      - {id: bearer-token, at: spec.bearerTokenSecret, when: "self.name != ''", kind: Secret, name: self.name, key: self.key, source: store.go}
      - {id: credentials, at: spec.authorization.credentials, kind: Secret, name: self.name, key: self.key, source: store.go}
      - {id: oauth-secret, at: spec.oauth2.clientSecret, kind: Secret, name: self.name, key: self.key, source: store.go}
      - {id: oauth-id-secret, at: spec.oauth2.clientId.secret, kind: Secret, name: self.name, key: self.key, source: store.go}
      - {id: oauth-id-config-map, at: spec.oauth2.clientId.configMap, kind: ConfigMap, name: self.name, key: self.key, source: store.go}
      - {id: tls-secret, at: spec.tlsConfig.*.secret, kind: Secret, name: self.name, key: self.key, source: store.go}
      - {id: tls-config-map, at: spec.tlsConfig.*.configMap, kind: ConfigMap, name: self.name, key: self.key, source: store.go}
      - {id: tls-key, at: spec.tlsConfig.keySecret, kind: Secret, name: self.name, key: self.key, source: store.go}

  - group: monitoring.coreos.com
    kinds: [PrometheusRule, AlertmanagerConfig]
