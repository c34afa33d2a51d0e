- objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: Kafka
    metadata: {name: events}
    spec:
      kafka:
        version: 4.3.1
        listeners: [{name: plain, port: 9092, type: internal, tls: false}]
        config: {log.retention.ms: 1000, num.partitions: 3}
  cases:
    - {about: a patch release back, new: {spec: {kafka: {version: 4.3.0}}}, rules: [rollout]}
    - {about: an upgrade, old: {spec: {kafka: {version: 4.2.0}}}, new: {spec: {kafka: {version: 4.3.1}}}, rules: [rollout]}
    - {about: below the implied metadata version, new: {spec: {kafka: {version: 4.2.1}}}, rules: [invalid-object]}
    - {about: down to a metadata version that was held back, old: {spec: {kafka: {metadataVersion: 4.2-IV1}}}, new: {spec: {kafka: {version: 4.2.0}}}, rules: [rollout]}
    - {about: both versions fall at once, old: {spec: {kafka: {metadataVersion: 4.3-IV0}}}, new: {spec: {kafka: {version: 4.2.0, metadataVersion: 4.2-IV1}}}, rules: [invalid-object]}
    - {about: the version is left to the operator, new: {spec: {kafka: {version: null}}}, rules: [rollout]}
    - {about: the metadata version runs ahead, new: {spec: {kafka: {metadataVersion: 4.4-IV0}}}, rules: [change-ignored]}
    - {about: the metadata version catches up, old: {spec: {kafka: {metadataVersion: 4.2-IV1}}}, new: {spec: {kafka: {metadataVersion: 4.3-IV0}}}, rules: []}
    - {about: a static setting, new: {spec: {kafka: {config: {num.partitions: 6}}}}, rules: [rollout]}
    - {about: a static setting is removed, new: {spec: {kafka: {config: {num.partitions: null}}}}, rules: [rollout]}
    - {about: the first setting, old: {spec: {kafka: {config: null}}}, new: {spec: {kafka: {config: {num.partitions: 6}}}}, rules: [rollout]}
    - {about: a number is quoted, new: {spec: {kafka: {config: {num.partitions: "3"}}}}, rules: []}
    - {about: a default of Kafka is written out, new: {spec: {kafka: {config: {log.retention.hours: 168}}}}, rules: []}
    - {about: a dynamic setting, new: {spec: {kafka: {config: {log.retention.ms: 2000}}}}, rules: []}
    - {about: a setting of a plugin, new: {spec: {kafka: {config: {audit.level: high}}}}, rules: [rollout]}
    - {about: a reserved setting, new: {spec: {kafka: {config: {log.dirs: /data}}}}, rules: [change-ignored]}
    - {about: a reserved setting is removed, old: {spec: {kafka: {config: {log.dirs: /data}}}}, new: {spec: {kafka: {config: {log.dirs: null}}}}, rules: []}
    - {about: a reserved setting beside a static one, new: {spec: {kafka: {config: {log.dirs: /data, num.partitions: 6}}}}, rules: [change-ignored, rollout]}
    - {about: an exception to a reserved prefix, new: {spec: {kafka: {config: {ssl.protocol: TLSv1.3}}}}, rules: [rollout]}
    - {about: an exception for a listener, new: {spec: {kafka: {config: {listener.name.plain-9092.connections.max.reauth.ms: 9}}}}, rules: [rollout]}
    - {about: a listener gains TLS, new: {spec: {kafka: {listeners: [{name: plain, port: 9092, type: internal, tls: true}]}}}, rules: [rollout]}
    - {about: a listener gains peers, new: {spec: {kafka: {listeners: [{name: plain, port: 9092, type: internal, tls: false, networkPolicyPeers: [{podSelector: {}}]}]}}}, rules: []}
    - {about: a probe, new: {spec: {kafka: {livenessProbe: {timeoutSeconds: 9}}}}, rules: [rollout]}
    - {about: options that pools inherit, new: {spec: {kafka: {jvmOptions: {-Xmx: 2g}}}}, rules: [rollout]}
    - {about: paused, old: {metadata: {annotations: {strimzi.io/pause-reconciliation: "true"}}}, new: {spec: {kafka: {image: "kafka:2"}}}, rules: [rollout-held]}

- objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: Kafka
    metadata: {name: events}
    spec: {kafka: {listeners: [{name: plain, port: 9092, type: internal, tls: false}]}}
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: events}
    spec: {defaultBackend: {service: {name: events-kafka-bootstrap, port: {name: tcp-clients}}}}
  cases:
    - {about: the bootstrap Service goes, new: absent, rules: [reference-broken]}
    - {about: its port takes another name, new: {spec: {kafka: {listeners: [{name: plain, port: 9095, type: internal, tls: false}]}}}, rules: [reference-broken, rollout]}

- objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: Kafka
    metadata: {name: events}
    spec: {kafka: {listeners: [{name: plain, port: 9092, type: internal, tls: false}]}}
    ---
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaNodePool
    metadata: {name: brokers, labels: {strimzi.io/cluster: events}}
    spec: {replicas: 3, roles: [broker], storage: {type: ephemeral}}
  cases:
    - {about: a pool loses its Kafka, new: absent, rules: [reference-broken]}

- objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaNodePool
    metadata: {name: brokers, labels: {strimzi.io/cluster: events}}
    spec:
      replicas: 3
      roles: [broker]
      resources: {requests: {cpu: 1}}
      storage: {type: persistent-claim, size: 10Gi}
  cases:
    - {about: growth, new: {spec: {storage: {size: 20Gi}}}, rules: []}
    - {about: a size is respelt, new: {spec: {storage: {size: 10240Mi}}}, rules: []}
    - {about: shrinking, new: {spec: {storage: {size: 5Gi}}}, rules: [change-ignored]}
    - {about: another class, new: {spec: {storage: {class: fast}}}, rules: [change-ignored]}
    - {about: another type, new: {spec: {storage: {type: ephemeral, size: null}}}, rules: [change-ignored]}
    - {about: the edits that are allowed, new: {spec: {storage: {deleteClaim: true, kraftMetadata: shared, volumeAttributesClass: gold}}}, rules: []}
    - {about: deletion keeps the claims, new: absent, rules: []}
    - {about: deletion with deleteClaim, old: {spec: {storage: {deleteClaim: true}}}, new: absent, rules: [data-loss]}
    - {about: more brokers, new: {spec: {replicas: 4}}, rules: []}
    - {about: fewer brokers lose no data, old: {spec: {storage: {deleteClaim: true}}}, new: {spec: {replicas: 2}}, rules: [rollout-held]}
    - {about: fewer and larger brokers, new: {spec: {replicas: 2, resources: {requests: {cpu: 2}}}}, rules: [rollout, rollout-held]}
    - {about: the broker role goes, old: {spec: {roles: [broker, controller]}}, new: {spec: {roles: [controller]}}, rules: [rollout-held]}
    - {about: the broker role comes, old: {spec: {roles: [controller]}}, new: {spec: {roles: [broker, controller]}}, rules: [rollout]}
    - {about: the roles swap places, old: {spec: {roles: [broker, controller]}}, new: {spec: {roles: [controller, broker]}}, rules: []}
    - {about: more controllers, old: {spec: {roles: [controller]}}, new: {spec: {replicas: 5}}, rules: [rollout]}
    - {about: a request is respelt, new: {spec: {resources: {requests: {cpu: 1000m}}}}, rules: []}
    - {about: the heap, new: {spec: {jvmOptions: {-Xmx: 2g}}}, rules: [rollout]}
    - {about: a label that pods carry, new: {metadata: {labels: {team: data}}}, rules: [rollout]}
    - {about: a label that pods do not carry, new: {metadata: {labels: {app.kubernetes.io/version: "2"}}}, rules: []}

- objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaNodePool
    metadata: {name: brokers, labels: {strimzi.io/cluster: events}}
    spec:
      replicas: 3
      roles: [broker]
      storage:
        type: jbod
        volumes: [{id: 0, type: persistent-claim, size: 9Gi}, {id: 1, type: persistent-claim, size: 9Gi, deleteClaim: true}]
  cases:
    - {about: a volume with deleteClaim goes, new: {spec: {storage: {volumes: [{id: 0, type: persistent-claim, size: 9Gi}]}}}, rules: [data-loss, rollout]}
    - {about: a volume without it goes, new: {spec: {storage: {volumes: [{id: 1, type: persistent-claim, size: 9Gi, deleteClaim: true}]}}}, rules: [volume-orphaned, rollout]}
    - {about: shrinking one keeps the other, new: {spec: {storage: {volumes: [{id: 0, type: persistent-claim, size: 5Gi}]}}}, rules: [change-ignored]}
    - {about: no volume is left, new: {spec: {storage: {volumes: []}}}, rules: [invalid-object]}
    - {about: deletion, new: absent, rules: [data-loss]}
    - about: a volume of another class comes
      old: {spec: {storage: {volumes: [{id: 0, type: persistent-claim, size: 9Gi}]}}}
      new: {spec: {storage: {volumes: [{id: 0, type: persistent-claim, size: 9Gi}, {id: 1, type: persistent-claim, size: 1Gi, class: fast}]}}}
      rules: [rollout]
    - about: the metadata log moves
      new: {spec: {storage: {volumes: [{id: 0, type: persistent-claim, size: 9Gi}, {id: 1, type: persistent-claim, size: 9Gi, kraftMetadata: shared}]}}}
      rules: [rollout]
    - about: the metadata log is marked where it is
      new: {spec: {storage: {volumes: [{id: 0, type: persistent-claim, size: 9Gi, kraftMetadata: shared}, {id: 1, type: persistent-claim, size: 9Gi}]}}}
      rules: []
    - about: two volumes claim the metadata log
      new: {spec: {storage: {volumes: [{id: 0, type: persistent-claim, size: 9Gi, kraftMetadata: shared}, {id: 1, type: persistent-claim, size: 9Gi, kraftMetadata: shared}]}}}
      rules: [change-ignored]

- objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaNodePool
    metadata: {name: brokers, labels: {strimzi.io/cluster: events}}
    spec: {replicas: 3, roles: [broker], storage: {type: ephemeral}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: brokers}
    spec: {selector: {strimzi.io/cluster: events, strimzi.io/pool-name: brokers, strimzi.io/broker-role: "true"}, ports: [{port: 9092}]}
  cases:
    - {about: a Service loses the pods of a pool, new: absent, rules: [selector-lost]}

- objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaTopic
    metadata: {name: orders, labels: {strimzi.io/cluster: events}}
    spec: {partitions: 12, replicas: 3}
  cases:
    - {about: fewer partitions, new: {spec: {partitions: 6}}, rules: [invalid-object]}
    - {about: more partitions and the name written out, new: {spec: {partitions: 24, topicName: orders}}, rules: []}
    - {about: the counts are dropped, new: {spec: {partitions: null, replicas: null}}, rules: []}
    - {about: another name, new: {spec: {topicName: sales}}, rules: [invalid-object]}
    - {about: a name is dropped, old: {spec: {topicName: sales}}, new: {spec: {topicName: null}}, rules: [invalid-object]}
    - {about: other replicas, new: {spec: {replicas: 2}}, rules: [invalid-object]}
    - {about: a setting, new: {spec: {config: {retention.ms: 1000}}}, rules: []}
    - {about: deletion, new: absent, rules: [data-loss]}
    - {about: deletion when unmanaged, old: {metadata: {annotations: {strimzi.io/managed: "false"}}}, new: absent, rules: []}
    - {about: an edit when unmanaged, old: {metadata: {annotations: {strimzi.io/managed: "false"}}}, new: {spec: {partitions: 6}}, rules: [change-ignored]}
    - {about: managed again under another name, old: {metadata: {annotations: {strimzi.io/managed: "false"}}}, new: {metadata: {annotations: null}, spec: {topicName: sales}}, rules: []}
    - {about: an edit when paused, old: {metadata: {annotations: {strimzi.io/pause-reconciliation: "true"}}}, new: {spec: {partitions: 6}}, rules: [change-ignored]}

- objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaUser
    metadata: {name: shop, labels: {strimzi.io/cluster: events}}
    spec: {authentication: {type: scram-sha-512}}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: shop}
    spec: {containers: [{name: shop, image: "shop:1", env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: shop, key: password}}}]}]}
  cases:
    - {about: the Secret of a user goes, new: absent, rules: [reference-broken]}
    - {about: a certificate replaces the password, new: {spec: {authentication: {type: tls}}}, rules: [reference-broken]}
    - {about: a quota, new: {spec: {quotas: {producerByteRate: 1024}}}, rules: []}

- objects: |
    apiVersion: kafka.strimzi.io/v1
    kind: KafkaTopic
    metadata: {name: orders, labels: {strimzi.io/cluster: events}}
    spec: {partitions: 3, replicas: 2}
    ---
    apiVersion: kafka.strimzi.io/v1
    kind: Kafka
    metadata: {name: events}
    spec: {kafka: {listeners: []}, cruiseControl: {}}
  cases:
    - {about: Cruise Control changes the copies, new: {spec: {replicas: 3}}, rules: []}
