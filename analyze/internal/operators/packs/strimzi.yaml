name: strimzi
source: github.com/strimzi/strimzi-kafka-operator
release: "1.3 snapshot, 8541da1e33"
kinds:
  - group: kafka.strimzi.io
    kinds: [Kafka]
    defaults:
      spec.kafka.config: "{}"
    variables:
      config: object.spec.kafka.?config.orValue({})
      oldConfig: oldObject.spec.kafka.?config.orValue({})
      # KafkaClusterSpec.java: the prefixes that the operator drops, and the exceptions.
      reservedPrefixes: >-
        ['listeners', 'advertised.', 'broker.', 'listener.', 'host.name', 'port', 'inter.broker.listener.name', 'sasl.',
        'ssl.', 'security.', 'password.', 'log.dir', 'zookeeper.connect', 'zookeeper.set.acl', 'zookeeper.ssl',
        'authorizer.', 'super.user', 'cruise.control.metrics.topic', 'cruise.control.metrics.reporter.bootstrap.servers',
        'node.id', 'process.roles', 'controller.', 'metadata.log.dir', 'zookeeper.metadata.migration.enable',
        'client.quota.callback.static.kafka.admin.', 'client.quota.callback.static.produce',
        'client.quota.callback.static.fetch', 'client.quota.callback.static.storage.per.volume.limit.min.available.',
        'client.quota.callback.static.excluded.principal.name.list', 'prometheus.metrics.reporter.', 'cordoned.log.dirs']
      unreserved: >-
        ['zookeeper.connection.timeout.ms', 'sasl.server.max.receive.size', 'ssl.cipher.suites', 'ssl.protocol',
        'ssl.enabled.protocols', 'ssl.secure.random.implementation', 'cruise.control.metrics.topic.num.partitions',
        'cruise.control.metrics.topic.replication.factor', 'cruise.control.metrics.topic.retention.ms',
        'cruise.control.metrics.topic.auto.create.retries', 'cruise.control.metrics.topic.auto.create.timeout.ms',
        'cruise.control.metrics.topic.min.insync.replicas', 'broker.session.timeout.ms', 'broker.heartbeat.interval.ms',
        'controller.socket.timeout.ms', 'controller.quorum.election.backoff.max.ms',
        'controller.quorum.election.timeout.ms', 'controller.quorum.fetch.timeout.ms'] +
        object.spec.kafka.?listeners.orValue([]).map(l,
        ['connections.max.reauth.ms', 'max.connections', 'max.connection.creation.rate'].map(s,
        'listener.name.' + l.name + '-' + string(l.port) + '.' + s)).flatten()
      # Kafka's own DynamicBrokerConfig decides these two lists.
      dynamic: >-
        ['background.threads', 'compression.type', 'compression.gzip.level', 'compression.lz4.level',
        'compression.zstd.level', 'log.cleaner.backoff.ms', 'log.cleaner.dedupe.buffer.size',
        'log.cleaner.delete.retention.ms', 'log.cleaner.io.buffer.load.factor', 'log.cleaner.io.buffer.size',
        'log.cleaner.io.max.bytes.per.second', 'log.cleaner.max.compaction.lag.ms', 'log.cleaner.min.cleanable.ratio',
        'log.cleaner.min.compaction.lag.ms', 'log.cleaner.threads', 'log.cleanup.policy', 'log.flush.interval.messages',
        'log.flush.interval.ms', 'log.index.interval.bytes', 'log.index.size.max.bytes', 'log.local.retention.bytes',
        'log.local.retention.ms', 'log.message.timestamp.after.max.ms', 'log.message.timestamp.before.max.ms',
        'log.message.timestamp.type', 'log.preallocate', 'log.retention.bytes', 'log.retention.ms', 'log.roll.jitter.ms',
        'log.roll.ms', 'log.segment.bytes', 'log.segment.delete.delay.ms', 'max.connection.creation.rate',
        'max.connections', 'max.connections.per.ip', 'max.connections.per.ip.overrides', 'message.max.bytes',
        'min.insync.replicas', 'num.io.threads', 'num.network.threads', 'num.recovery.threads.per.data.dir',
        'num.replica.fetchers', 'producer.id.expiration.ms', 'transaction.partition.verification.enable',
        'unclean.leader.election.enable']
      static: >-
        ['auto.create.topics.enable', 'auto.leader.rebalance.enable', 'connections.max.idle.ms',
        'default.replication.factor', 'delete.topic.enable', 'group.initial.rebalance.delay.ms',
        'log.retention.check.interval.ms', 'log.retention.hours', 'log.retention.minutes', 'log.roll.hours',
        'num.partitions', 'offsets.retention.minutes', 'offsets.topic.num.partitions', 'offsets.topic.replication.factor',
        'queued.max.requests', 'replica.fetch.max.bytes', 'replica.lag.time.max.ms', 'replica.selector.class',
        'socket.receive.buffer.bytes', 'socket.request.max.bytes', 'socket.send.buffer.bytes',
        'transaction.max.timeout.ms', 'transaction.state.log.min.isr', 'transaction.state.log.replication.factor']
      # Writing one of these out restarts nothing, but taking it away again does, so they are not under defaults.
      kafkaDefaults: >-
        {'auto.create.topics.enable': true, 'auto.leader.rebalance.enable': true, 'default.replication.factor': 1,
        'delete.topic.enable': true, 'log.retention.hours': 168, 'num.partitions': 1,
        'offsets.topic.replication.factor': 3, 'transaction.state.log.min.isr': 2,
        'transaction.state.log.replication.factor': 3}
      # The settings that change. A fact does not know its key, so it finds its entry by the two values.
      settings: >-
        (variables.config.map(k, k) + variables.oldConfig.map(k, k)).filter(k,
          string(variables.config[?k].orValue('')) !=
          string(variables.oldConfig[?k].orValue(variables.kafkaDefaults[?k].orValue('')))
        ).map(k, {
          'values': [variables.oldConfig[?k].orValue(null), variables.config[?k].orValue(null)],
          'mode': variables.reservedPrefixes.exists(p, k.lowerAscii().startsWith(p)) && !(k in variables.unreserved)
            ? 'reserved' : k in variables.dynamic ? 'dynamic' : k in variables.static ? 'static' : 'other'})
      listeners: >-
        object.spec.kafka.?listeners.orValue([]).map(l, {
          'name': l.name,
          'internal': l.type == 'internal',
          'ports': [l.port,
            [l.name, l.port, l.type] == ['plain', 9092, 'internal'] ? 'tcp-clients' :
            [l.name, l.port, l.type] == ['tls', 9093, 'internal'] ? 'tcp-clientstls' : 'tcp-' + l.name]})
      internalPorts: >-
        ['tcp-replication', 9091] + variables.listeners.filter(l, l.internal).map(l, l.ports).flatten()
      ownLabels: >-
        {'strimzi.io/cluster': name, 'strimzi.io/kind': 'Kafka', 'strimzi.io/name': name + '-kafka',
        'strimzi.io/component-type': 'kafka', 'app.kubernetes.io/name': 'kafka', 'app.kubernetes.io/instance': name,
        'app.kubernetes.io/part-of': 'strimzi-' + name, 'app.kubernetes.io/managed-by': 'strimzi-cluster-operator'}
      podLabels: object.spec.kafka.?template.?pod.?metadata.?labels.orValue({})
    edits:
      - id: version-below-metadata
        at: [spec.kafka.version]
        # The metadata version in use is the one that was set, or else that of the Kafka version.
        when: >-
          self != null && cel.bind(limits,
            (oldSelf == null ? [] : [cel.bind(p, oldSelf.split('.'), p[0] + '.' + p[1])]) +
            (has(oldObject.spec.kafka.metadataVersion) ? [string(oldObject.spec.kafka.metadataVersion)] : []),
            size(limits) > 0 && limits.all(v, version(self) < version(v)))
        outcome: stalls
        because: Kafka cannot run below the metadata version that the cluster uses
        fix: keep the version, or first lower spec.kafka.metadataVersion in a change of its own, if Kafka allows that
        source: KRaftVersionChangeCreator.java
      - id: version
        at: [spec.kafka.version]
        when: self != null && oldSelf != null
        outcome: rolls
        source: KafkaReconciler.java
      - id: version-default
        at: [spec.kafka.version]
        when: self == null || oldSelf == null
        outcome: may-roll
        because: the default version depends on the operator's release
        source: KafkaVersion.java
      - id: metadata-version-ahead
        at: [spec.kafka.metadataVersion]
        when: self != null && version(string(self)) > version(object.spec.kafka.version)
        outcome: ignored
        because: the metadata version cannot be ahead of the Kafka version
        fix: raise spec.kafka.version first
        source: KRaftVersionChangeCreator.java
      - id: config-reserved
        at: [spec.kafka.config.*]
        when: >-
          self != null && cel.bind(same, variables.settings.filter(s, s.values == [oldSelf, self]),
          size(same) > 0 && same.all(s, s.mode == 'reserved'))
        outcome: ignored
        because: the operator keeps this setting for itself
        fix: remove the setting, and use the field of the Kafka that covers it, such as listeners or authorization
        source: KafkaClusterSpec.java
      - id: config-static
        at: [spec.kafka.config.*]
        when: variables.settings.exists(s, s.values == [oldSelf, self] && s.mode == 'static')
        outcome: rolls
        because: Kafka reads this setting only when it starts
        source: KafkaConfigurationDiff.java
      - id: config-other
        at: [spec.kafka.config.*]
        when: variables.settings.exists(s, s.values == [oldSelf, self] && s.mode == 'other')
        outcome: may-roll
        because: Kafka takes only some settings while it runs
        source: KafkaConfigurationDiff.java
      - id: config-dynamic
        at: [spec.kafka.config.*]
        when: variables.settings.exists(s, s.values == [oldSelf, self] && s.mode == 'dynamic')
        outcome: updates
        because: Kafka takes this setting while it runs
        source: KafkaConfigurationDiff.java
      - id: kafka-pods
        at:
          - spec.kafka.image
          - spec.kafka.rack
          - spec.kafka.jmxOptions
          - spec.kafka.metricsConfig.type
          - spec.kafka.authorization
          - spec.kafka.tieredStorage
          - spec.kafka.listeners[*].port
          - spec.kafka.listeners[*].tls
          - spec.kafka.listeners[*].type
          - spec.kafka.listeners[*].configuration.brokerCertChainAndKey
        outcome: rolls
        source: KafkaCluster.java
      - id: kafka-pods-maybe
        at:
          - spec.kafka.livenessProbe
          - spec.kafka.readinessProbe
          - spec.kafka.quotas
          - spec.kafka.listeners[*].authentication
          - spec.kafka.listeners[*].configuration.bootstrap.host
          - spec.kafka.listeners[*].configuration.bootstrap.alternativeNames
          - spec.kafka.listeners[*].configuration.brokers[*].host
          - spec.kafka.listeners[*].configuration.brokers[*].advertisedHost
          - spec.kafka.listeners[*].configuration.brokers[*].advertisedPort
        outcome: may-roll
        source: KafkaReconciler.java
      - id: inherited
        at: [spec.kafka.jvmOptions, spec.kafka.template.pod, spec.kafka.template.kafkaContainer, spec.kafka.template.initContainer]
        outcome: may-roll
        because: every node pool without a value of its own takes this one
        source: KafkaPool.java
      - id: kafka-paused
        at: [spec]
        when: annotation('strimzi.io/pause-reconciliation') == 'true'
        outcome: held
        because: the annotation strimzi.io/pause-reconciliation keeps the operator away
        fix: remove the annotation when the edit should take effect
        source: Annotations.java
    provides:
      - id: bootstrap-service
        kind: Service
        name: name + '-kafka-bootstrap'
        ports: variables.internalPorts
        source: KafkaCluster.java
      - id: brokers-service
        kind: Service
        name: name + '-kafka-brokers'
        ports: >-
          variables.internalPorts + ['tcp-ctrlplane', 9090, 'tcp-kafkaagent', 8443] +
          (has(object.spec.kafka.jmxOptions) ? ['jmx', 9999] : [])
        source: KafkaCluster.java
      - id: listener-service
        at: spec.kafka.listeners[*]
        when: self.type != 'internal'
        kind: Service
        name: name + '-kafka-' + self.name + '-bootstrap'
        ports: "['tcp-' + self.name, self.port]"
        source: ListenersUtils.java
      - id: cruise-control-service
        when: has(object.spec.cruiseControl)
        kind: Service
        name: name + '-cruise-control'
        ports: "['rest-api', 9090]"
        source: CruiseControl.java
      - id: cluster-ca-cert
        when: object.spec.?clusterCa.?generateCertificateAuthority.orValue(true)
        kind: Secret
        name: name + '-cluster-ca-cert'
        outlives: "!object.spec.?clusterCa.?generateSecretOwnerReference.orValue(true)"
        source: KafkaResources.java
      - id: cluster-ca-key
        when: object.spec.?clusterCa.?generateCertificateAuthority.orValue(true)
        kind: Secret
        name: name + '-cluster-ca'
        outlives: "!object.spec.?clusterCa.?generateSecretOwnerReference.orValue(true)"
        source: KafkaResources.java
      - id: clients-ca-cert
        when: object.spec.?clientsCa.?generateCertificateAuthority.orValue(true)
        kind: Secret
        name: name + '-clients-ca-cert'
        outlives: "!object.spec.?clientsCa.?generateSecretOwnerReference.orValue(true)"
        source: KafkaResources.java
      - id: clients-ca-key
        when: object.spec.?clientsCa.?generateCertificateAuthority.orValue(true)
        kind: Secret
        name: name + '-clients-ca'
        outlives: "!object.spec.?clientsCa.?generateSecretOwnerReference.orValue(true)"
        source: KafkaResources.java
      # The pods of any pool that has no pod template of its own.
      - id: kafka-pod
        kind: Pod
        name: name + '-kafka-0'
        labels: >-
          (variables.podLabels.map(k, k) + variables.ownLabels.filter(k, !(k in variables.podLabels)))
          .transformMapEntry(i, k, {k: k in variables.podLabels ? variables.podLabels[k] : variables.ownLabels[k]})
        source: KafkaPool.java
    refers:
      - id: listener-certificate
        at: spec.kafka.listeners[*].configuration.brokerCertChainAndKey
        kind: Secret
        name: self.secretName
        key: self.certificate
        source: KafkaReconciler.java
      - id: listener-key
        at: spec.kafka.listeners[*].configuration.brokerCertChainAndKey
        kind: Secret
        name: self.secretName
        key: self.key
        source: KafkaReconciler.java
      - {id: metrics, at: spec.*.metricsConfig.valueFrom.configMapKeyRef, kind: ConfigMap, name: self.name, key: self.key, source: MetricsAndLoggingUtils.java}
      - {id: logging, at: spec.*.logging.valueFrom.configMapKeyRef, kind: ConfigMap, name: self.name, key: self.key, source: MetricsAndLoggingUtils.java}
      - id: own-cluster-ca-cert
        at: spec.clusterCa.generateCertificateAuthority
        when: "!self"
        kind: Secret
        name: name + '-cluster-ca-cert'
        source: KafkaResources.java
      - id: own-clients-ca-cert
        at: spec.clientsCa.generateCertificateAuthority
        when: "!self"
        kind: Secret
        name: name + '-clients-ca-cert'
        source: KafkaResources.java

  - group: kafka.strimzi.io
    kinds: [KafkaNodePool]
    defaults:
      spec.storage.deleteClaim: "false"
      spec.storage.volumes[*].deleteClaim: "false"
    variables:
      jbod: object.spec.storage.type == 'jbod'
      volumes: "variables.jbod ? object.spec.storage.volumes : [object.spec.storage]"
      oldVolumes: "oldObject.spec.storage.type == 'jbod' ? oldObject.spec.storage.volumes : [oldObject.spec.storage]"
      # One edit that the operator cannot make has it pass over the others too.
      storageIgnored: >-
        object.spec.storage.type != oldObject.spec.storage.type ||
        variables.volumes.exists(n, variables.oldVolumes.exists(o, (!variables.jbod || o.id == n.id) && (
          ['id', 'type', 'class', 'selector', 'sizeLimit'].exists(f, o[?f].orValue(null) != n[?f].orValue(null)) ||
          has(o.size) && has(n.size) && o.size != n.size && quantity(n.size) < quantity(o.size)))) ||
        variables.jbod && (
          size(variables.volumes.filter(v, has(v.kraftMetadata))) > 1 ||
          variables.volumes.exists(v, size(variables.volumes.filter(w, w.id == v.id)) > 1))
      brokersLeave: >-
        'broker' in oldObject.spec.roles &&
        (object.spec.replicas < oldObject.spec.replicas || !('broker' in object.spec.roles))
      cluster: object.metadata.labels['strimzi.io/cluster']
      ownLabels: >-
        {'strimzi.io/cluster': variables.cluster, 'strimzi.io/kind': 'Kafka',
        'strimzi.io/name': variables.cluster + '-kafka', 'strimzi.io/component-type': 'kafka',
        'strimzi.io/pool-name': name, 'strimzi.io/broker-role': string('broker' in object.spec.roles),
        'strimzi.io/controller-role': string('controller' in object.spec.roles), 'app.kubernetes.io/name': 'kafka',
        'app.kubernetes.io/instance': variables.cluster, 'app.kubernetes.io/part-of': 'strimzi-' + variables.cluster,
        'app.kubernetes.io/managed-by': 'strimzi-cluster-operator'}
      podLabels: object.spec.?template.?pod.?metadata.?labels.orValue({})
      unshared: "'^(app.kubernetes.io/|kustomize.toolkit.fluxcd.io)'"
    states:
      - id: no-volumes
        at: [spec.storage]
        when: self.type == 'jbod' && size(self.?volumes.orValue([])) == 0
        outcome: stalls
        because: jbod storage needs a volume
        fix: add a volume
        source: StorageUtils.java
    edits:
      - id: storage-ignored
        at: [spec.storage]
        when: variables.storageIgnored
        outcome: ignored
        because: the operator drops every storage edit once one of them shrinks a volume, changes its type, class or selector, or repeats an id or kraftMetadata
        fix: undo that edit, or add a volume or a pool with the new storage and move the partitions to it
        source: StorageDiff.java
      - id: volume-deleted
        at: ["spec.storage.volumes[*]"]
        when: self == null && !variables.storageIgnored && oldSelf.type == 'persistent-claim' && oldSelf.?deleteClaim.orValue(false)
        outcome: loses-data
        because: deleteClaim has the operator delete the claims of that volume
        fix: move its partitions away first, or set deleteClaim to false in an earlier change
        source: PvcReconciler.java
      - id: volume-left
        at: ["spec.storage.volumes[*]"]
        when: self == null && !variables.storageIgnored && oldSelf.type == 'persistent-claim' && !oldSelf.?deleteClaim.orValue(false)
        outcome: orphans
        because: the claims of that volume stay, and no node reads them
        fix: move its partitions away first, and delete the claims afterwards
        source: PvcReconciler.java
      - id: volumes
        at: ["spec.storage.volumes[*]"]
        when: (self == null || oldSelf == null) && !variables.storageIgnored
        outcome: rolls
        source: KafkaCluster.java
      - id: metadata-volume
        at: ["spec.storage.volumes[*].kraftMetadata"]
        when: >-
          !variables.storageIgnored && cel.bind(ids, [variables.oldVolumes, variables.volumes].map(vs,
          (vs.filter(v, has(v.kraftMetadata)) + vs.filter(v, vs.all(w, v.id <= w.id)))[0].id), ids[0] != ids[1])
        outcome: rolls
        because: the metadata log moves to another volume
        source: VolumeUtils.java
      - id: volume-grows
        at: [spec.storage.size, "spec.storage.volumes[*].size"]
        when: self != null && oldSelf != null && !variables.storageIgnored && quantity(self) > quantity(oldSelf)
        outcome: updates
        because: the operator expands the claims
        assumes: the storage class allows expansion while a pod runs
        source: PvcReconciler.java
      - id: pool-resources
        at: [spec.resources.requests.*, spec.resources.limits.*]
        when: self == null || oldSelf == null || quantity(self) != quantity(oldSelf)
        outcome: rolls
        assumes: the Kafka does not turn on strimzi.io/in-place-resizing
        source: PodRevision.java
      - id: pool-pods
        at: [spec.jvmOptions, spec.template.pod, spec.template.kafkaContainer]
        outcome: rolls
        source: KafkaPool.java
      - id: pool-labels
        at: [metadata.labels]
        when: >-
          [self, oldSelf].exists(m, m != null && m.exists(k, !k.matches(variables.unshared) &&
          object.metadata.?labels[?k].orValue(null) != oldObject.metadata.?labels[?k].orValue(null)))
        outcome: rolls
        because: the pods carry the labels of their pool
        assumes: STRIMZI_LABELS_EXCLUSION_PATTERN has its default
        source: Labels.java
      - id: roles
        at: [spec.roles]
        when: "!sets.equivalent(self, oldSelf) && ('broker' in self || !('broker' in oldSelf))"
        outcome: rolls
        source: KafkaCluster.java
      - id: brokers-leave
        at: [spec.replicas, spec.roles]
        when: variables.brokersLeave && !rolls
        outcome: held
        because: the operator keeps a broker for as long as it has partitions
        fix: move the partitions off those brokers first, as with a KafkaRebalance in the mode remove-brokers
        assumes: the Kafka does not set strimzi.io/skip-broker-scaledown-check
        source: KafkaClusterCreator.java
      - id: brokers-leave-while-rolling
        at: [spec.replicas, spec.roles]
        when: variables.brokersLeave && rolls
        outcome: partly-held
        because: the operator keeps a broker for as long as it has partitions
        fix: move the partitions off those brokers first, as with a KafkaRebalance in the mode remove-brokers
        assumes: the Kafka does not set strimzi.io/skip-broker-scaledown-check
        source: KafkaClusterCreator.java
      - id: controllers
        at: [spec.replicas]
        when: "'controller' in object.spec.roles && !variables.brokersLeave"
        outcome: may-roll
        because: the controllers are listed in the configuration of each node
        source: KafkaConfigurationDiff.java
    onDelete:
      - id: pool-claims
        when: variables.volumes.exists(v, v.type == 'persistent-claim' && v.?deleteClaim.orValue(false))
        loses: its claims
        fix: move its partitions away first, or set deleteClaim to false in an earlier change
        source: PersistentVolumeClaimUtils.java
    provides:
      - id: pool-pod
        kind: Pod
        name: variables.cluster + '-' + name + '-0'
        labels: >-
          cel.bind(all, [variables.podLabels, variables.ownLabels, object.metadata.labels],
          (all[0].map(k, k) + all[1].map(k, k) + all[2].filter(k, !k.matches(variables.unshared))).distinct()
          .transformMapEntry(i, k, {k: all.filter(m, k in m)[0][k]}))
        source: KafkaPool.java
    refers:
      - {id: pool-cluster, at: 'metadata.labels["strimzi.io/cluster"]', kind: Kafka.kafka.strimzi.io, name: self, source: con-config-node-pools.adoc}

  - group: kafka.strimzi.io
    kinds: [KafkaTopic]
    defaults:
      spec.topicName: name
    variables:
      managed: annotation('strimzi.io/managed') != 'false'
      paused: annotation('strimzi.io/pause-reconciliation') == 'true'
      wasManaged: oldObject.metadata.?annotations[?'strimzi.io/managed'].orValue('') != 'false'
      # A KafkaTopic that was unmanaged may come back under another name, and then describes another topic.
      followed: >-
        variables.managed && !variables.paused &&
        object.spec.?topicName.orValue(name) == oldObject.?spec.?topicName.orValue(name)
    edits:
      - id: topic-name
        at: [spec.topicName]
        when: >-
          variables.managed && variables.wasManaged &&
          object.?spec.?topicName.orValue(name) != oldObject.?spec.?topicName.orValue(name)
        outcome: stalls
        because: a topic cannot be renamed
        fix: keep the name, and add another KafkaTopic for the new topic
        source: BatchingTopicController.java
      - id: partitions-fall
        at: [spec.partitions]
        when: variables.followed && self != null && oldSelf != null && self < oldSelf
        outcome: stalls
        because: a topic cannot lose partitions
        fix: keep the count, or add a topic with fewer partitions and move the clients to it
        source: BatchingTopicController.java
      - id: topic-replicas
        at: [spec.replicas]
        beside: Kafka.kafka.strimzi.io
        when: >-
          variables.followed && self != null && oldSelf != null &&
          !others.exists(k, k.metadata.name == object.metadata.?labels[?'strimzi.io/cluster'].orValue('') && has(k.spec.cruiseControl))
        outcome: stalls
        because: the operator needs Cruise Control to change how many copies a topic has
        fix: set spec.cruiseControl on the Kafka, or reassign the partitions with Kafka's own tools first
        assumes: no Kafka out of sight has Cruise Control
        source: BatchingTopicController.java
      - id: topic-unmanaged
        at: [spec]
        when: "!variables.managed"
        outcome: ignored
        because: the annotation strimzi.io/managed keeps the operator away from the topic
        fix: remove the annotation when the edit should take effect
        source: BatchingTopicController.java
      - id: topic-paused
        at: [spec]
        when: variables.managed && variables.paused
        outcome: ignored
        because: the annotation strimzi.io/pause-reconciliation keeps the operator away from the topic
        fix: remove the annotation when the edit should take effect
        source: BatchingTopicController.java
    onDelete:
      - id: topic
        when: variables.managed
        loses: its topic
        fix: to keep the topic, set the annotation strimzi.io/managed to "false" in an earlier change
        assumes: the brokers allow topics to be deleted
        source: BatchingTopicController.java
    refers:
      - {id: topic-cluster, at: 'metadata.labels["strimzi.io/cluster"]', kind: Kafka.kafka.strimzi.io, name: self, source: EntityTopicOperator.java}

  - group: kafka.strimzi.io
    kinds: [KafkaUser]
    provides:
      - id: user-secret
        when: object.spec.authentication.type in ['tls', 'scram-sha-512']
        kind: Secret
        name: name
        keys: >-
          object.spec.authentication.type == 'tls'
          ? ['ca.crt', 'user.crt', 'user.key', 'user.p12', 'user.password'] : ['password', 'sasl.jaas.config']
        assumes: the user operator has no secretPrefix
        source: KafkaUserModel.java
    refers:
      - {id: user-cluster, at: 'metadata.labels["strimzi.io/cluster"]', kind: Kafka.kafka.strimzi.io, name: self, source: EntityUserOperator.java}
      - {id: user-password, at: spec.authentication.password.valueFrom.secretKeyRef, kind: Secret, name: self.name, key: self.key, source: KafkaUserModel.java}
