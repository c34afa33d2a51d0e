- objects: |
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {name: queue, namespace: shop}
    spec: {replicas: 3}
  cases:
    - {about: only TLS without a certificate, new: {spec: {tls: {disableNonTLSListeners: true}}}, rules: [invalid-object]}
    - {about: only TLS with a certificate, new: {spec: {tls: {disableNonTLSListeners: true, secretName: tls}}}, rules: [rollout]}
    - {about: envConfig runs a command, new: {spec: {rabbitmq: {envConfig: "A=$(hostname)"}}}, rules: [invalid-object]}
    - {about: fewer replicas, new: {spec: {replicas: 2}}, rules: [invalid-object]}
    - {about: replicas is dropped, new: {spec: {replicas: null}}, rules: [invalid-object]}
    - {about: the override keeps the count, old: {spec: {override: {statefulSet: {spec: {replicas: 3}}}}}, new: {spec: {replicas: 1}}, rules: []}
    - {about: more replicas, new: {spec: {replicas: 5}}, rules: []}
    - {about: to zero, new: {spec: {replicas: 0}}, rules: []}
    - about: to zero with claims deleted on scaling
      old: {spec: {override: {statefulSet: {spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}}}}}
      new: {spec: {replicas: 0}}
      rules: [data-loss]
    - {about: from zero, old: {spec: {replicas: 0}}, new: {spec: {replicas: 3}}, rules: []}
    - about: from zero to the earlier count
      old: {metadata: {annotations: {rabbitmq.com/before-zero-replicas-configured: "3"}}, spec: {replicas: 0}}
      new: {spec: {replicas: 3}}
      rules: []
    - about: from zero to another count
      old: {metadata: {annotations: {rabbitmq.com/before-zero-replicas-configured: "3"}}, spec: {replicas: 0}}
      new: {spec: {replicas: 5}}
      rules: [invalid-object]

    - {about: storage falls below the default, new: {spec: {persistence: {storage: 5Gi}}}, rules: [invalid-object]}
    - {about: storage grows, new: {spec: {persistence: {storage: 100Gi}}}, rules: []}
    - {about: storage leaves zero, old: {spec: {persistence: {storage: "0"}}}, new: {spec: {persistence: {storage: 5Gi}}}, rules: [invalid-object]}
    - {about: the class changes, new: {spec: {persistence: {storageClassName: fast}}}, rules: [change-ignored]}
    - about: defaults are written out
      new: {spec: {persistence: {storage: 10240Mi}, resources: {limits: {cpu: 2000m, memory: 2Gi}, requests: {cpu: 1000m, memory: 2Gi}}}}
      rules: []

    - {about: the image changes, new: {spec: {image: "rabbitmq:4.1"}}, rules: [rollout]}
    - {about: resources change, new: {spec: {resources: {requests: {cpu: "1"}}}}, rules: [rollout]}
    - {about: the template is overridden, new: {spec: {override: {statefulSet: {spec: {template: {spec: {priorityClassName: high}}}}}}}, rules: [rollout]}
    - {about: a setting is added, new: {spec: {rabbitmq: {additionalConfig: "channel_max = 100"}}}, rules: [rollout]}
    - about: a setting is spaced otherwise
      old: {spec: {rabbitmq: {additionalConfig: "channel_max = 100"}}}
      new: {spec: {rabbitmq: {additionalConfig: "\nchannel_max=100\n"}}}
      rules: []
    - {about: advancedConfig is added, new: {spec: {rabbitmq: {advancedConfig: "[]."}}}, rules: [rollout]}
    - {about: a plugin is added, new: {spec: {rabbitmq: {additionalPlugins: [rabbitmq_shovel]}}}, rules: []}
    - {about: a plugin with a port is added, new: {spec: {rabbitmq: {additionalPlugins: [rabbitmq_mqtt]}}}, rules: [rollout]}
    - {about: one node rolls, old: {spec: {replicas: null}}, new: {spec: {image: "rabbitmq:4.1"}}, rules: [rollout, "rollout-downtime:note"]}
    - {about: it is paused, old: {metadata: {labels: {rabbitmq.com/pauseReconciliation: "true"}}}, new: {spec: {image: "rabbitmq:4.1"}}, rules: [rollout-held]}
    - about: pods update on deletion
      old: {spec: {override: {statefulSet: {spec: {updateStrategy: {type: OnDelete}}}}}}
      new: {spec: {image: "rabbitmq:4.1"}}
      rules: [rollout-held]

    - {about: it is deleted, new: absent, rules: [data-loss]}
    - {about: it is deleted and had no claims, old: {spec: {persistence: {storage: 0Gi}}}, new: absent, rules: []}
    - about: it is deleted and retains its claims
      old: {spec: {override: {statefulSet: {spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}}}}}}
      new: absent
      rules: []
    - about: it is deleted and owns the override's claims
      old:
        spec:
          override:
            statefulSet:
              spec:
                persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}
                volumeClaimTemplates: [{metadata: {name: persistence}, spec: {resources: {requests: {storage: 5Gi}}}}]
      new: absent
      rules: [data-loss]

- objects: |
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {name: queue, namespace: shop}
    spec: {replicas: 3, rabbitmq: {additionalPlugins: [rabbitmq_mqtt]}}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web, namespace: shop}
    spec:
      containers:
        - {name: web, image: "web:1", env: [{name: PORT, valueFrom: {secretKeyRef: {name: queue-default-user, key: mqtt-port}}}]}
  cases:
    - {about: a key goes with its plugin, new: {spec: {rabbitmq: null}}, rules: [reference-broken, rollout]}
    - {about: the user comes from another Secret, new: {spec: {secretBackend: {externalSecret: {name: mine}}}}, rules: [reference-broken, rollout]}

- objects: |
    apiVersion: v1
    kind: Secret
    metadata: {name: queue-tls, namespace: shop}
    stringData: {tls.crt: made-up, tls.key: made-up}
    ---
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {name: queue, namespace: shop}
    spec: {replicas: 3, tls: {secretName: queue-tls}}
  cases:
    - {about: its certificate goes, new: absent, rules: [reference-broken]}
