name: zalando-postgres
source: github.com/zalando/postgres-operator
release: "2.0, a7aaad0a"
kinds:
  - group: acid.zalan.do
    kinds: [postgresql]
    defaults:
      spec.tolerations: "[]"
      spec.envFrom: "[]"
      spec.topologySpreadConstraints: "[]"
      # Not a field of the resource: the roles that get a Secret, as a list, since a fact cannot read a map's key.
      spec.rolesWithSecrets: >-
        (['postgres', 'standby'] +
        self.?users.orValue({}).filter(u, !(u in ['postgres', 'standby'])) +
        self.?preparedDatabases.orValue({}).transformList(db, d,
        (d.?defaultUsers.orValue(false) ? [db] : []) +
        d.?schemas.orValue({}).transformList(schema, s,
        s.?defaultUsers.orValue(false) && s.?defaultRoles.orValue(true), db + '_' + schema))
        .flatten().map(p, [p + '_owner_user', p + '_reader_user', p + '_writer_user']).flatten()).distinct().sort()
    variables:
      pooler: object.spec.?enableConnectionPooler.orValue(has(object.spec.connectionPooler))
      replicaPooler: object.spec.?enableReplicaConnectionPooler.orValue(false)
      primaryLabels: >-
        {'application': 'spilo', 'cluster-name': name, 'team': object.spec.?teamId.orValue(''), 'spilo-role': 'master'}
      replicaLabels: >-
        {'application': 'spilo', 'cluster-name': name, 'team': object.spec.?teamId.orValue(''), 'spilo-role': 'replica'}
    edits:
      - id: volume-shrinks
        at: [spec.volume.size]
        when: self != null && oldSelf != null && quantity(self) < quantity(oldSelf)
        outcome: ignored
        because: the claims keep their size
        source: cluster/volumes.go
      - id: storage-class
        at: [spec.volume.storageClass]
        outcome: ignored
        because: the existing claims keep their class
        fix: replace the instances one at a time, each with its claim
        source: cluster/cluster.go, cluster/volumes.go
      - id: version-falls
        at: [spec.postgresql.version]
        when: self != null && oldSelf != null && version(string(self)) < version(string(oldSelf))
        outcome: ignored
        because: the data stays at its major version, though the pods may restart
        source: cluster/cluster.go, majorversionupgrade.go
      - id: nothing-dropped
        at: ["spec.users.*", "spec.databases.*", "spec.preparedDatabases.*"]
        when: >-
          self == null && (oldObject.spec.?users.orValue({}).exists(u, !(u in object.spec.?users.orValue({}))) ||
          (oldObject.spec.?databases.orValue({}).map(d, d) + oldObject.spec.?preparedDatabases.orValue({}).map(d, d))
          .exists(d, !(d in object.spec.?databases.orValue({})) && !(d in object.spec.?preparedDatabases.orValue({}))))
        outcome: ignored
        severity: note
        because: the operator never drops a role or a database
        fix: drop it in PostgreSQL if it should go
        source: docs/user.md

      - id: image
        at: [spec.dockerImage]
        outcome: rolls
        assumes: enable_lazy_spilo_upgrade is off
        source: cluster/cluster.go
      - id: resources
        at: ["spec.resources.requests.*", "spec.resources.limits.*", "spec.sidecars[*].resources.requests.*",
          "spec.sidecars[*].resources.limits.*", "spec.initContainers[*].resources.requests.*",
          "spec.initContainers[*].resources.limits.*"]
        when: self == null || oldSelf == null || quantity(self) != quantity(oldSelf)
        outcome: rolls
        source: cluster/cluster.go
      - id: pod-spec
        at: ["spec.env[*]", spec.envFrom, spec.nodeAffinity, spec.topologySpreadConstraints, spec.podPriorityClassName,
          spec.livenessProbe, spec.teamId, spec.spiloRunAsUser, spec.spiloRunAsGroup, spec.spiloFSGroup, spec.standby,
          spec.clone, spec.tls.secretName, spec.tls.caFile, "spec.additionalVolumes[*].mountPath"]
        outcome: rolls
        source: cluster/cluster.go, k8sres.go
      - id: containers
        at: ["spec.sidecars[*].name", "spec.sidecars[*].image", "spec.sidecars[*].env[*]",
          "spec.sidecars[*].ports[*].containerPort", "spec.initContainers[*].name", "spec.initContainers[*].image",
          "spec.initContainers[*].env[*]", "spec.initContainers[*].envFrom", "spec.initContainers[*].volumeMounts",
          "spec.initContainers[*].securityContext"]
        outcome: rolls
        source: cluster/cluster.go
      - id: toleration-count
        at: [spec.tolerations]
        when: size(self) != size(oldSelf)
        outcome: rolls
        source: cluster/cluster.go
      - id: local-configuration
        at: [spec.patroni.pg_hba, spec.patroni.initdb, 'spec.postgresql.parameters["bg_mon.listen_address"]',
          'spec.postgresql.parameters["bg_mon.history_buckets"]', 'spec.postgresql.parameters["extwlist.extensions"]',
          'spec.postgresql.parameters["extwlist.custom_path"]',
          'spec.postgresql.parameters["pg_stat_statements.track_utility"]',
          spec.postgresql.parameters.archive_command, spec.postgresql.parameters.shared_buffers,
          spec.postgresql.parameters.shared_preload_libraries, spec.postgresql.parameters.logging_collector,
          spec.postgresql.parameters.log_destination, spec.postgresql.parameters.log_directory,
          spec.postgresql.parameters.log_filename, spec.postgresql.parameters.log_file_mode,
          spec.postgresql.parameters.log_rotation_age, spec.postgresql.parameters.log_truncate_on_rotation,
          spec.postgresql.parameters.ssl, spec.postgresql.parameters.ssl_ca_file,
          spec.postgresql.parameters.ssl_crl_file, spec.postgresql.parameters.ssl_cert_file,
          spec.postgresql.parameters.ssl_key_file]
        outcome: rolls
        because: it reaches the pods through their environment
        source: k8sres.go, cluster/cluster.go
      - id: restart-parameter
        at: [spec.postgresql.parameters.max_connections, 'spec.postgresql.parameters["pg_stat_statements.max"]',
          spec.postgresql.parameters.autovacuum_freeze_max_age,
          spec.postgresql.parameters.autovacuum_multixact_freeze_max_age,
          spec.postgresql.parameters.autovacuum_worker_slots, spec.postgresql.parameters.commit_timestamp_buffers,
          spec.postgresql.parameters.dynamic_shared_memory_type, spec.postgresql.parameters.huge_page_size,
          spec.postgresql.parameters.huge_pages, spec.postgresql.parameters.io_max_combine_limit,
          spec.postgresql.parameters.io_max_concurrency, spec.postgresql.parameters.io_method,
          spec.postgresql.parameters.max_active_replication_origins, spec.postgresql.parameters.max_files_per_process,
          spec.postgresql.parameters.max_locks_per_transaction,
          spec.postgresql.parameters.max_logical_replication_workers,
          spec.postgresql.parameters.max_notify_queue_pages,
          spec.postgresql.parameters.max_pred_locks_per_transaction,
          spec.postgresql.parameters.max_prepared_transactions, spec.postgresql.parameters.max_replication_slots,
          spec.postgresql.parameters.max_wal_senders, spec.postgresql.parameters.max_worker_processes,
          spec.postgresql.parameters.min_dynamic_shared_memory, spec.postgresql.parameters.multixact_member_buffers,
          spec.postgresql.parameters.multixact_offset_buffers, spec.postgresql.parameters.notify_buffers,
          spec.postgresql.parameters.old_snapshot_threshold, spec.postgresql.parameters.reserved_connections,
          spec.postgresql.parameters.serializable_buffers, spec.postgresql.parameters.shared_memory_type,
          spec.postgresql.parameters.subtransaction_buffers,
          spec.postgresql.parameters.superuser_reserved_connections,
          spec.postgresql.parameters.track_activity_query_size, spec.postgresql.parameters.track_commit_timestamp,
          spec.postgresql.parameters.transaction_buffers, spec.postgresql.parameters.wal_buffers,
          spec.postgresql.parameters.wal_decode_buffer_size, spec.postgresql.parameters.wal_level,
          spec.postgresql.parameters.wal_log_hints]
        outcome: may-roll
        because: PostgreSQL reads it only when it starts, so Patroni restarts each instance whose value differs
        source: cluster/sync.go, postgresql.conf.sample
      - id: version-in-environment
        at: [spec.postgresql.version]
        when: self != null && oldSelf != null && version(string(self)) > version(string(oldSelf))
        outcome: rolls
        source: k8sres.go

      - id: version-rises
        at: [spec.postgresql.version]
        when: >-
          self != null && oldSelf != null && version(string(self)) > version(string(oldSelf)) &&
          !has(object.spec.standby)
        outcome: downtime
        because: the database stops while its data is upgraded in place
        fix: take a backup first, and plan for the outage
        assumes: major_version_upgrade_mode is not off
        source: majorversionupgrade.go, config/config.go
      - id: single-instance
        at: [spec]
        when: >-
          rolls && object.spec.numberOfInstances == 1 &&
          version(string(object.spec.postgresql.version)) <= version(string(oldObject.spec.postgresql.version))
        outcome: downtime
        severity: note
        because: the only instance has to restart
        fix: run a second instance, or plan for the outage
        source: cluster/sync.go
      - id: tolerations-edited
        at: [spec.tolerations]
        when: "!rolls && !sets.equivalent(self, oldSelf)"
        outcome: ignored
        because: the operator looks only at how many tolerations there are
        fix: make the edit together with one that restarts the pods
        source: cluster/cluster.go
      - id: not-compared
        at: ["spec.sidecars[*].command", "spec.initContainers[*].command", "spec.initContainers[*].args",
          spec.schedulerName]
        when: "!rolls"
        outcome: ignored
        because: the operator does not compare this field with its StatefulSet
        fix: make the edit together with one that restarts the pods
        source: cluster/cluster.go

      - id: volume-grows
        at: [spec.volume.size]
        when: self != null && oldSelf != null && quantity(self) > quantity(oldSelf)
        outcome: updates
        because: the claims grow in place
        assumes: storage_resize_mode is not off, and the storage class allows expansion
        source: cluster/volumes.go
      - id: fewer-instances
        at: [spec.numberOfInstances]
        when: self != null && oldSelf != null && self < oldSelf
        outcome: updates
        because: pods are removed, and their claims stay
        assumes: persistent_volume_claim_retention_policy retains claims
        source: config/config.go
      - id: pod-annotations
        at: [spec.podAnnotations]
        when: "!rolls"
        outcome: updates
        because: the running pods are annotated in place
        source: cluster/sync.go
    onDelete:
      - id: claims
        loses: its claims and its Secrets
        fix: keep the resource and its name, or take a backup to restore from
        assumes: enable_persistent_volume_claim_deletion and enable_secrets_deletion are on
        source: cluster/resources.go, config/config.go
    provides:
      - id: service
        kind: Service
        name: name
        ports: "['postgresql', 5432]"
        labels: variables.primaryLabels
        source: k8sres.go
      - id: service-repl
        kind: Service
        name: name + '-repl'
        ports: "['postgresql', 5432]"
        labels: variables.replicaLabels
        source: k8sres.go
      - id: service-pooler
        when: variables.pooler
        kind: Service
        name: name + '-pooler'
        ports: "[name + '-pooler', 5432]"
        source: connection_pooler.go
      - id: service-pooler-repl
        when: variables.replicaPooler
        kind: Service
        name: name + '-pooler-repl'
        ports: "[name + '-pooler-repl', 5432]"
        source: connection_pooler.go
      - id: credentials
        at: spec.rolesWithSecrets[*]
        lingers: true
        kind: Secret
        name: self.replace('_', '-') + '.' + name + '.credentials.postgresql.acid.zalan.do'
        keys: "['username', 'password']"
        assumes: secret_name_template has its default
        source: cluster/util.go, k8sres.go
      - id: credentials-elsewhere
        at: spec.rolesWithSecrets[*]
        lingers: true
        when: self.contains('.') && self.split('.')[0] != ns
        kind: Secret
        name: self.replace('_', '-') + '.' + name + '.credentials.postgresql.acid.zalan.do'
        namespace: self.split('.')[0]
        keys: "['username', 'password']"
        assumes: enable_cross_namespace_secret is on
        source: cluster/cluster.go
      - id: credentials-pooler
        when: variables.pooler || variables.replicaPooler
        kind: Secret
        name: >-
          object.spec.?connectionPooler.?user.orValue('pooler').replace('_', '-') + '.' + name +
          '.credentials.postgresql.acid.zalan.do'
        keys: "['username', 'password']"
        source: cluster/cluster.go
      - {id: primary-pod, kind: Pod, name: "name + '-0'", labels: variables.primaryLabels, source: cluster/util.go}
      - id: replica-pod
        when: object.spec.numberOfInstances != 1
        kind: Pod
        name: name + '-1'
        labels: variables.replicaLabels
        source: cluster/util.go
    refers:
      - {id: tls, at: spec.tls.secretName, kind: Secret, name: self, source: k8sres.go}
      - {id: tls-ca, at: spec.tls.caSecretName, when: has(object.spec.tls.caFile), kind: Secret, name: self, source: k8sres.go}
      - id: volume-secret
        at: spec.additionalVolumes[*].volumeSource.secret
        kind: Secret
        name: self.secretName
        optional: self.?optional.orValue(false)
        source: k8sres.go
      - id: volume-config-map
        at: spec.additionalVolumes[*].volumeSource.configMap
        kind: ConfigMap
        name: self.name
        optional: self.?optional.orValue(false)
        source: k8sres.go
      - id: priority-class
        at: spec.podPriorityClassName
        kind: PriorityClass.scheduling.k8s.io
        name: self
        source: k8sres.go
      - id: env-secret
        at: spec.env[*].valueFrom.secretKeyRef
        kind: Secret
        name: self.name
        key: self.key
        optional: self.?optional.orValue(false)
        source: k8sres.go
      - id: env-config-map
        at: spec.env[*].valueFrom.configMapKeyRef
        kind: ConfigMap
        name: self.name
        key: self.key
        optional: self.?optional.orValue(false)
        source: k8sres.go
      - id: env-from-secret
        at: spec.envFrom[*].secretRef
        kind: Secret
        name: self.name
        optional: self.?optional.orValue(false)
        source: k8sres.go
      - id: env-from-config-map
        at: spec.envFrom[*].configMapRef
        kind: ConfigMap
        name: self.name
        optional: self.?optional.orValue(false)
        source: k8sres.go
