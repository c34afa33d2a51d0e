name: eck
source: github.com/elastic/cloud-on-k8s
release: "3.6 snapshot, 7b93383d8"
kinds:
  - group: elasticsearch.k8s.elastic.co
    kinds: [Elasticsearch]
    # With these defaults, a field of a node set is null only on a side that lacks the node set. For zoneAwareness,
    # false stands for absent, since an empty map turns it on.
    defaults:
      spec.volumeClaimDeletePolicy: "'DeleteOnScaledownAndClusterDeletion'"
      spec.secureSettings: "[]"
      spec.nodeSets[*].count: "0"
      spec.nodeSets[*].config: "{}"
      spec.nodeSets[*].podTemplate: "{}"
      spec.nodeSets[*].resources: "{}"
      spec.nodeSets[*].zoneAwareness: "false"
      spec.nodeSets[*].volumeClaimTemplates: "[]"
    variables:
      nodes: size(object.spec.nodeSets.map(s, lists.range(s.count)).flatten())
      masters: >-
        size(object.spec.nodeSets.filter(s,
        cel.bind(roles, s.config[?'node.roles'].or(s.config.?node.?roles),
        roles.hasValue() ? (type(roles.value()) == string ? roles.value().contains('master') : 'master' in roles.value()) :
        !(s.config[?'node.master'].or(s.config.?node.?master).orValue(true) in [false, 'false'])))
        .map(s, lists.range(s.count)).flatten())
      protocol: >-
        object.spec.?http.?tls.?selfSignedCertificate.?disabled.orValue(false) &&
        object.spec.?http.?tls.?certificate.?secretName.orValue('') == '' ? 'http' : 'https'
      oldProtocol: >-
        oldObject.spec.?http.?tls.?selfSignedCertificate.?disabled.orValue(false) &&
        oldObject.spec.?http.?tls.?certificate.?secretName.orValue('') == '' ? 'http' : 'https'
      labels: "{'common.k8s.elastic.co/type': 'elasticsearch', 'elasticsearch.k8s.elastic.co/cluster-name': name}"
    states:
      - id: no-master
        when: variables.masters == 0
        outcome: refused
        because: spec.nodeSets has no node with the master role
        fix: give a node set the master role and a count above zero
        source: validation/validations.go
    edits:
      - id: version-falls
        at: [spec.version]
        when: version(self) < version(oldSelf) && annotation('eck.k8s.elastic.co/disable-downgrade-validation') != 'true'
        outcome: refused
        because: an older version cannot read the data
        fix: keep the version, or restore a snapshot into a new cluster
        source: validation/validations.go
      - id: major-falls
        at: [spec.version]
        when: major(self) < major(oldSelf) && annotation('eck.k8s.elastic.co/disable-downgrade-validation') == 'true'
        outcome: refused
        because: the annotation permits a step back only within the major version that runs
        fix: keep the version, or restore a snapshot into a new cluster
        assumes: every node runs the old version
        source: validation/validations.go, supported_versions.go
      - id: too-old-for-8
        at: [spec.version]
        when: major(self) == 8 && version(oldSelf) < version('7.17.0')
        outcome: refused
        because: the way to 8 leads through 7.17
        fix: upgrade to 7.17 first, and let it finish
        source: supported_versions.go
      - id: too-old-for-9
        at: [spec.version]
        when: major(self) == 9 && version(oldSelf) < version('8.18.0')
        outcome: refused
        because: the way to 9 leads through 8.18 or later
        fix: upgrade to 8.18 or later first, and let it finish
        source: supported_versions.go
      - id: claims-edited
        at: ["spec.nodeSets[*].volumeClaimTemplates"]
        when: >-
          self != null && oldSelf != null && cel.bind(sides, [self, oldSelf].map(claims, claims.map(c,
          [c.?metadata.orValue({}), c.spec.transformMap(k, v, k != 'resources', v)])), sides[0] != sides[1]) &&
          !others.exists(a, a.spec.elasticsearchRef.name == name)
        outcome: refused
        because: nothing but the size of a claim template can change
        fix: rename the node set too, so that its data moves to new claims
        beside: ElasticsearchAutoscaler.autoscaling.k8s.elastic.co
        source: volume_validation.go
      - id: claims-shrink
        at: ["spec.nodeSets[*].volumeClaimTemplates[*].spec.resources.requests.storage"]
        when: >-
          self != null && oldSelf != null && quantity(self) < quantity(oldSelf) &&
          !others.exists(a, a.spec.elasticsearchRef.name == name)
        outcome: refused
        because: a claim can only grow
        fix: rename the node set too, so that its data moves to new claims
        beside: ElasticsearchAutoscaler.autoscaling.k8s.elastic.co
        source: volume_validation.go

      - {id: image, at: [spec.version, spec.image], outcome: rolls, source: nodespec/podspec.go}
      # Dotted and nested keys are one setting, so both sides are flattened first.
      - id: config
        at: ["spec.nodeSets[*].config"]
        when: >-
          self != null && oldSelf != null && cel.bind(sides, [self, oldSelf].map(c, c.map(k, {'k': k, 'v': c[k]})
          .map(e, type(e.v) == map ? e.v.map(k, {'k': e.k + '.' + k, 'v': e.v[k]}) : [e]).flatten()
          .map(e, type(e.v) == map ? e.v.map(k, {'k': e.k + '.' + k, 'v': e.v[k]}) : [e]).flatten()
          .map(e, type(e.v) == map ? e.v.map(k, {'k': e.k + '.' + k, 'v': e.v[k]}) : [e]).flatten()
          .map(e, type(e.v) == map ? e.v.map(k, {'k': e.k + '.' + k, 'v': e.v[k]}) : [e]).flatten()),
          !sets.equivalent(sides[0], sides[1]))
        outcome: rolls
        source: nodespec/podspec.go
      - id: secure-settings
        at: [spec.secureSettings]
        when: "!sets.equivalent(self, oldSelf)"
        outcome: rolls
        source: nodespec/podspec.go
      # The containers' resources are compared as numbers.
      - id: pod-template
        at: ["spec.nodeSets[*].podTemplate"]
        when: >-
          self != null && oldSelf != null && cel.bind(sides, [self, oldSelf].map(t, [t.?metadata.orValue({}),
          t.?spec.orValue({}).transformMap(k, v, k != 'containers' ? v : v.map(c, c.transformMap(f, x,
          f != 'resources' ? x : x.transformMap(part, q, part == 'claims' ? q : q.transformMap(r, n, quantity(n))))))]),
          sides[0] != sides[1])
        outcome: rolls
        source: nodespec/podspec.go
      - id: resources
        at: ["spec.nodeSets[*].resources"]
        when: >-
          self != null && oldSelf != null && cel.bind(sides, [self, oldSelf].map(x,
          x.transformMap(part, q, q.transformMap(r, n, quantity(n)))), sides[0] != sides[1])
        outcome: rolls
        source: nodespec/podspec.go
      - id: zones
        at: ["spec.nodeSets[*].zoneAwareness"]
        when: self != null && oldSelf != null
        outcome: may-roll
        source: nodespec/podspec.go
      - id: protocol
        at: [spec.http.tls]
        when: variables.protocol != variables.oldProtocol
        outcome: rolls
        source: nodespec/podspec.go
      - id: restart-trigger
        at: ['metadata.annotations["eck.k8s.elastic.co/restart-trigger"]']
        when: self != null && self != ''
        outcome: rolls
        source: nodespec/podspec.go

      - id: full-restart
        at: [spec.version]
        when: version(self) > version(oldSelf) && variables.masters < 3 && variables.nodes > 1
        outcome: downtime
        because: with fewer than three master nodes, all nodes restart at once for an upgrade
        fix: run three master nodes first, or plan for the outage
        source: stateful/upgrade.go
      - id: single-node
        at: [spec, 'metadata.annotations["eck.k8s.elastic.co/restart-trigger"]']
        when: rolls && variables.nodes == 1
        outcome: downtime
        severity: note
        because: the only node has to restart
        fix: run three nodes, or plan for the outage
        source: stateful/upgrade.go
      - id: paused
        at: [spec, 'metadata.annotations["eck.k8s.elastic.co/restart-trigger"]']
        when: >-
          rolls && (annotation('eck.k8s.elastic.co/managed') == 'false' ||
          annotation('eck.k8s.elastic.co/pause-orchestration') == 'true')
        outcome: held
        because: an annotation has the operator leave the nodes alone
        fix: remove the annotation eck.k8s.elastic.co/managed or eck.k8s.elastic.co/pause-orchestration
        source: unmanaged.go, stateful/driver.go

      - id: fewer-nodes
        at: ["spec.nodeSets[*].count"]
        when: oldSelf != null && (self == null || self < oldSelf)
        outcome: updates
        because: the data moves to the other nodes before pods and their claims are deleted
        source: downscale.go, pvc_gc.go
      - id: claims-grow
        at: ["spec.nodeSets[*].volumeClaimTemplates[*].spec.resources.requests.storage"]
        when: self != null && oldSelf != null && quantity(self) > quantity(oldSelf)
        outcome: updates
        because: the claims grow in place
        assumes: the storage class allows expansion
        source: pvc_expansion.go
    onDelete:
      # A node set has no claim if its pod template brings the data volume.
      - id: claims
        when: >-
          object.spec.volumeClaimDeletePolicy != 'DeleteOnScaledownOnly' && object.spec.nodeSets.exists(s,
          size(s.volumeClaimTemplates) > 0 ||
          !s.podTemplate.?spec.?volumes.orValue([]).exists(v, v.name == 'elasticsearch-data'))
        loses: the claims of all its nodes
        fix: first set volumeClaimDeletePolicy to DeleteOnScaledownOnly
        source: pvc_owner.go, defaults/pvc.go
    provides:
      - id: service-http
        kind: Service
        name: name + '-es-http'
        ports: "object.spec.?http.?service.?spec.?ports.hasValue() ? null : [variables.protocol, 9200]"
        labels: variables.labels
        source: services.go
      - id: service-internal
        kind: Service
        name: name + '-es-internal-http'
        ports: "[variables.protocol, 9200]"
        labels: variables.labels
        source: services.go
      - id: service-transport
        kind: Service
        name: name + '-es-transport'
        ports: "object.spec.?transport.?service.?spec.?ports.hasValue() ? null : ['tls-transport', 9300]"
        labels: variables.labels
        source: services.go
      - id: service-node-set
        at: spec.nodeSets[*]
        kind: Service
        name: name + '-es-' + self.name
        source: v1/name.go
      - id: elastic-user
        when: "!object.spec.?auth.?disableElasticUser.orValue(false)"
        kind: Secret
        name: name + '-es-elastic-user'
        keys: "['elastic']"
        source: user/predefined.go
      - id: public-certificate
        kind: Secret
        name: name + '-es-http-certs-public'
        keys: "['tls.crt', 'ca.crt']"
        source: http_reconcile.go
      - id: pods
        at: spec.nodeSets[*]
        kind: Pod
        name: name + '-es-' + self.name + '-0'
        labels: >-
          cel.bind(roles, self.config[?'node.roles'].or(self.config.?node.?roles),
          [variables.labels, {'elasticsearch.k8s.elastic.co/statefulset-name': name + '-es-' + self.name,
          'elasticsearch.k8s.elastic.co/version': object.spec.version,
          'elasticsearch.k8s.elastic.co/http-scheme': variables.protocol},
          ['master', 'data', 'data_content', 'data_hot', 'data_warm', 'data_cold', 'data_frozen', 'ingest', 'ml',
          'transform', 'remote_cluster_client', 'voting_only'].transformMapEntry(i, role,
          {'elasticsearch.k8s.elastic.co/node-' + role: string(roles.hasValue() ?
          (type(roles.value()) == string ? role == roles.value() : role in roles.value()) :
          self.config[?('node.' + role.split('_')[0])].orValue(role != 'voting_only'))}),
          self.podTemplate.?metadata.?labels.orValue({}).transformMap(k, v, !k.contains('k8s.elastic.co/'), v)]
          .transformMapEntry(i, m, m))
        source: label/label.go
    refers:
      - {id: keystore, at: "spec.secureSettings[*]", kind: Secret, name: self.secretName, source: user_secret.go}
      - {id: http-certificate, at: spec.http.tls.certificate.secretName, kind: Secret, name: self, source: common.go}
      - {id: file-realm, at: "spec.auth.fileRealm[*].secretName", kind: Secret, name: self, source: elasticsearch_types.go}
      - {id: roles, at: "spec.auth.roles[*].secretName", kind: Secret, name: self, source: elasticsearch_types.go}
      - id: volume-secret
        at: spec.nodeSets[*].podTemplate.spec.volumes[*].secret
        kind: Secret
        name: self.secretName
        optional: self.?optional.orValue(false)
        source: nodespec/podspec.go
      - id: volume-config-map
        at: spec.nodeSets[*].podTemplate.spec.volumes[*].configMap
        kind: ConfigMap
        name: self.name
        optional: self.?optional.orValue(false)
        source: nodespec/podspec.go
      - id: env-secret
        at: spec.nodeSets[*].podTemplate.spec.containers[*].env[*].valueFrom.secretKeyRef
        kind: Secret
        name: self.name
        key: self.key
        optional: self.?optional.orValue(false)
        source: nodespec/podspec.go

  - group: kibana.k8s.elastic.co
    kinds: [Kibana]
    variables:
      kibanaLabels: "{'common.k8s.elastic.co/type': 'kibana', 'kibana.k8s.elastic.co/name': name}"
    edits:
      - id: kibana-version-falls
        at: [spec.version]
        when: version(self) < version(oldSelf) && annotation('eck.k8s.elastic.co/disable-downgrade-validation') != 'true'
        outcome: refused
        because: an older version cannot read the saved objects
        source: kibana/v1/webhook.go
      - {id: kibana-image, at: [spec.version, spec.image], outcome: rolls, source: kibana/driver.go}
      - {id: kibana-settings, at: [spec.config, spec.podTemplate, spec.resources, spec.secureSettings], outcome: may-roll, source: kibana/driver.go}
      - id: kibana-recreated
        at: [spec.version]
        outcome: downtime
        severity: note
        because: two versions never run side by side, so all pods stop first
        fix: plan for the outage
        source: kibana/driver.go
    provides:
      - id: kibana-service
        kind: Service
        name: name + '-kb-http'
        ports: >-
          object.spec.?http.?service.?spec.?ports.hasValue() ? null :
          [object.spec.?http.?tls.?selfSignedCertificate.?disabled.orValue(false) &&
          object.spec.?http.?tls.?certificate.?secretName.orValue('') == '' ? 'http' : 'https', 5601]
        labels: variables.kibanaLabels
        source: kibana/driver.go
      - id: kibana-pod
        kind: Pod
        name: name + '-kb'
        labels: >-
          [variables.kibanaLabels, object.spec.?podTemplate.?metadata.?labels.orValue({}).transformMap(k, v,
          !(k in variables.kibanaLabels), v)].transformMapEntry(i, m, m)
        source: kibana/v1/labels.go
    refers:
      - id: kibana-elasticsearch
        at: spec.elasticsearchRef
        when: has(self.name)
        kind: Elasticsearch.elasticsearch.k8s.elastic.co
        name: self.name
        namespace: self.?namespace.orValue(ns)
        source: kibana_types.go
      - {id: kibana-keystore, at: "spec.secureSettings[*]", kind: Secret, name: self.secretName, source: user_secret.go}
      - {id: kibana-certificate, at: spec.http.tls.certificate.secretName, kind: Secret, name: self, source: common.go}

  - group: apm.k8s.elastic.co
    kinds: [ApmServer]
    refers:
      - id: apm-elasticsearch
        at: spec.elasticsearchRef
        when: has(self.name)
        kind: Elasticsearch.elasticsearch.k8s.elastic.co
        name: self.name
        namespace: self.?namespace.orValue(ns)
        source: apmserver_types.go
      - id: apm-kibana
        at: spec.kibanaRef
        when: has(self.name)
        kind: Kibana.kibana.k8s.elastic.co
        name: self.name
        namespace: self.?namespace.orValue(ns)
        source: apmserver_types.go

  - group: beat.k8s.elastic.co
    kinds: [Beat]
    refers:
      - id: beat-elasticsearch
        at: spec.elasticsearchRef
        when: has(self.name)
        kind: Elasticsearch.elasticsearch.k8s.elastic.co
        name: self.name
        namespace: self.?namespace.orValue(ns)
        source: beat_types.go
      - id: beat-kibana
        at: spec.kibanaRef
        when: has(self.name)
        kind: Kibana.kibana.k8s.elastic.co
        name: self.name
        namespace: self.?namespace.orValue(ns)
        source: beat_types.go

  - group: agent.k8s.elastic.co
    kinds: [Agent]
    refers:
      - id: agent-elasticsearch
        at: spec.elasticsearchRefs[*]
        when: has(self.name)
        kind: Elasticsearch.elasticsearch.k8s.elastic.co
        name: self.name
        namespace: self.?namespace.orValue(ns)
        source: agent_types.go
      - id: agent-kibana
        at: spec.kibanaRef
        when: has(self.name)
        kind: Kibana.kibana.k8s.elastic.co
        name: self.name
        namespace: self.?namespace.orValue(ns)
        source: agent_types.go

  - group: logstash.k8s.elastic.co
    kinds: [Logstash]
    refers:
      - id: logstash-elasticsearch
        at: spec.elasticsearchRefs[*]
        when: has(self.name)
        kind: Elasticsearch.elasticsearch.k8s.elastic.co
        name: self.name
        namespace: self.?namespace.orValue(ns)
        source: logstash_types.go
