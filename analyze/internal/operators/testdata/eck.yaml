- objects: |
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {name: catalogue, namespace: shop}
    spec: {version: 8.15.3, nodeSets: [{name: main, count: 3}]}
  cases:
    - {about: no master is left, new: {spec: {nodeSets: [{name: main, count: 3, config: {node.roles: [data]}}]}}, rules: [invalid-object]}
    - {about: the version rises, new: {spec: {version: 8.16.0}}, rules: [rollout]}
    - {about: the version falls, new: {spec: {version: 8.9.0}}, rules: [immutable-field]}
    - about: the version falls with the annotation
      new: {metadata: {annotations: {eck.k8s.elastic.co/disable-downgrade-validation: "true"}}, spec: {version: 8.15.1}}
      rules: [rollout]
    - about: the major falls with the annotation
      new: {metadata: {annotations: {eck.k8s.elastic.co/disable-downgrade-validation: "true"}}, spec: {version: 7.17.9}}
      rules: [immutable-field]
    - {about: to 8 from 7.16, old: {spec: {version: 7.16.3}}, new: {spec: {version: 8.1.0}}, rules: [immutable-field]}
    - {about: to 8 from 7.17, old: {spec: {version: 7.17.0}}, new: {spec: {version: 8.1.0}}, rules: [rollout]}
    - {about: to 9 from 8.15, new: {spec: {version: 9.0.1}}, rules: [immutable-field]}
    - {about: to 9 from 8.18, old: {spec: {version: 8.18.0}}, new: {spec: {version: 9.0.1}}, rules: [rollout]}
    - {about: two masters are upgraded, old: {spec: {nodeSets: [{name: main, count: 2}]}}, new: {spec: {version: 8.16.0}}, rules: [rollout, rollout-downtime]}
    - {about: one node is upgraded, old: {spec: {nodeSets: [{name: main, count: 1}]}}, new: {spec: {version: 8.16.0}}, rules: [rollout, "rollout-downtime:note"]}
    - {about: it is not managed, old: {metadata: {annotations: {eck.k8s.elastic.co/managed: "false"}}}, new: {spec: {version: 8.16.0}}, rules: [rollout-held]}

    - {about: a setting is added, new: {spec: {nodeSets: [{name: main, count: 3, config: {node.store.allow_mmap: false}}]}}, rules: [rollout]}
    - about: a setting is nested
      old: {spec: {nodeSets: [{name: main, count: 3, config: {node.store.allow_mmap: false}}]}}
      new: {spec: {nodeSets: [{name: main, count: 3, config: {node: {store: {allow_mmap: false}}}}]}}
      rules: []
    - about: a node set arrives with settings and claims
      new:
        spec:
          nodeSets:
            - {name: main, count: 3}
            - name: warm
              count: 2
              config: {node.roles: [data_warm]}
              volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {resources: {requests: {storage: 5Gi}}}}]
      rules: []
    - {about: secure settings are added, new: {spec: {secureSettings: [{secretName: s3}]}}, rules: [rollout]}
    - {about: the pod template changes, new: {spec: {nodeSets: [{name: main, count: 3, podTemplate: {spec: {nodeSelector: {disk: ssd}}}}]}}, rules: [rollout]}
    - about: a limit in the pod template is respelt
      old: {spec: {nodeSets: [{name: main, count: 3, podTemplate: {spec: {containers: [{name: elasticsearch, resources: {limits: {memory: 2Gi}}}]}}}]}}
      new: {spec: {nodeSets: [{name: main, count: 3, podTemplate: {spec: {containers: [{name: elasticsearch, resources: {limits: {memory: 2048Mi}}}]}}}]}}
      rules: []
    - {about: resources are set, new: {spec: {nodeSets: [{name: main, count: 3, resources: {limits: {memory: 4Gi}}}]}}, rules: [rollout]}
    - {about: zones are turned on, new: {spec: {nodeSets: [{name: main, count: 3, zoneAwareness: {zones: [a, b]}}]}}, rules: [rollout]}
    - {about: TLS is turned off, new: {spec: {http: {tls: {selfSignedCertificate: {disabled: true}}}}}, rules: [rollout]}
    - {about: TLS stays on, new: {spec: {http: {tls: {selfSignedCertificate: {disabled: false}}}}}, rules: []}
    - {about: a restart is asked for, new: {metadata: {annotations: {eck.k8s.elastic.co/restart-trigger: now}}}, rules: [rollout]}
    - {about: fewer nodes, new: {spec: {nodeSets: [{name: main, count: 2}]}}, rules: []}
    - {about: the node set is renamed, new: {spec: {nodeSets: [{name: next, count: 3}]}}, rules: []}

    - {about: it is deleted, new: absent, rules: [data-loss]}
    - {about: it is deleted and keeps its claims, old: {spec: {volumeClaimDeletePolicy: DeleteOnScaledownOnly}}, new: absent, rules: []}
    - about: it is deleted and had no claims
      old: {spec: {nodeSets: [{name: main, count: 3, podTemplate: {spec: {volumes: [{name: elasticsearch-data, emptyDir: {}}]}}}]}}
      new: absent
      rules: []

- objects: |
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {name: catalogue, namespace: shop}
    spec:
      version: 8.15.3
      nodeSets:
        - name: main
          count: 3
          volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {resources: {requests: {storage: 50Gi}}}}]
  cases:
    - about: the claims grow
      new: {spec: {nodeSets: [{name: main, count: 3, volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {resources: {requests: {storage: 100Gi}}}}]}]}}
      rules: []
    - about: the claims shrink
      new: {spec: {nodeSets: [{name: main, count: 3, volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {resources: {requests: {storage: 9Gi}}}}]}]}}
      rules: [immutable-field]
    - about: the claims shrink in a renamed node set
      new: {spec: {nodeSets: [{name: next, count: 3, volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {resources: {requests: {storage: 9Gi}}}}]}]}}
      rules: []
    - about: the class changes
      new: {spec: {nodeSets: [{name: main, count: 3, volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {storageClassName: fast, resources: {requests: {storage: 50Gi}}}}]}]}}
      rules: [immutable-field]
    - {about: the templates go, new: {spec: {nodeSets: [{name: main, count: 3}]}}, rules: [immutable-field]}

- objects: |
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {name: catalogue, namespace: shop}
    spec: {version: 8.15.3, nodeSets: [{name: main, count: 3}]}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web, namespace: shop}
    spec:
      containers:
        - {name: web, image: "web:1", env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: catalogue-es-elastic-user, key: elastic}}}]}
  cases:
    - {about: the elastic user is disabled, new: {spec: {auth: {disableElasticUser: true}}}, rules: [reference-broken]}

- objects: |
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {name: catalogue, namespace: shop}
    spec: {version: 8.15.3, volumeClaimDeletePolicy: DeleteOnScaledownOnly, nodeSets: [{name: main, count: 3}]}
    ---
    apiVersion: kibana.k8s.elastic.co/v1
    kind: Kibana
    metadata: {name: catalogue, namespace: tools}
    spec: {version: 8.15.3, count: 1, elasticsearchRef: {name: catalogue, namespace: shop}}
  cases:
    - {about: a Kibana loses its cluster, new: absent, rules: [reference-broken]}

- objects: |
    apiVersion: kibana.k8s.elastic.co/v1
    kind: Kibana
    metadata: {name: catalogue, namespace: shop}
    spec: {version: 8.15.3, count: 2}
  cases:
    - {about: Kibana's version falls, new: {spec: {version: 8.14.0}}, rules: [immutable-field]}
    - {about: Kibana's version rises, new: {spec: {version: 8.16.0}}, rules: [rollout, "rollout-downtime:note"]}
    - {about: Kibana gets a setting, new: {spec: {config: {telemetry.optIn: false}}}, rules: [rollout]}

- objects: |
    apiVersion: elasticsearch.k8s.elastic.co/v1
    kind: Elasticsearch
    metadata: {name: logs}
    spec:
      version: 8.18.0
      nodeSets: [{name: main, count: 3, volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {resources: {requests: {storage: 9Gi}}}}]}]
    ---
    apiVersion: autoscaling.k8s.elastic.co/v1alpha1
    kind: ElasticsearchAutoscaler
    metadata: {name: logs}
    spec: {elasticsearchRef: {name: logs}}
  cases:
    - about: an autoscaler decides the size
      new: {spec: {nodeSets: [{name: main, count: 3, volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {resources: {requests: {storage: 5Gi}}}}]}]}}
      rules: []
