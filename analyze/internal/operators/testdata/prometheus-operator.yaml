- objects: |
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {name: main}
    spec: {version: v3.5.0, resources: {requests: {memory: 1Gi}}}
  cases:
    - {about: a log level, new: {spec: {logLevel: debug}}, rules: [rollout]}
    - {about: pod annotations, new: {spec: {podMetadata: {annotations: {team: ops}}}}, rules: [rollout]}
    - {about: defaults are written out, new: {spec: {logLevel: info, retention: 24h, portName: web, secrets: [], enableAdminAPI: false, serviceName: prometheus-operated}}, rules: []}
    - {about: what is reloaded, new: {spec: {scrapeInterval: 1m, externalLabels: {site: a}, remoteWrite: [{url: "https://metrics.example.com"}]}}, rules: []}
    - {about: more replicas, new: {spec: {replicas: 2}}, rules: []}
    - {about: a request, new: {spec: {resources: {requests: {memory: 2Gi}}}}, rules: [rollout]}
    - {about: a request is respelt, new: {spec: {resources: {requests: {memory: 1024Mi}}}}, rules: []}
    - {about: a version, new: {spec: {version: v3.6.0}}, rules: [rollout]}
    - {about: a version is respelt, new: {spec: {version: 3.5.0}}, rules: []}
    - {about: the version is left to the operator, new: {spec: {version: null}}, rules: [rollout]}
    - {about: retention as a flag, new: {spec: {retention: 30d}}, rules: [rollout]}
    - {about: 24h is no default beside a size, old: {spec: {retentionSize: 5GB}}, new: {spec: {retention: 24h}}, rules: [rollout]}
    - {about: retention from 3.11, old: {spec: {version: v3.11.0}}, new: {spec: {retention: 30d, retentionSize: 5GB}}, rules: []}
    - {about: retention at the default version, old: {spec: {version: null}}, new: {spec: {retention: 30d}}, rules: []}
    - {about: a query log comes, new: {spec: {queryLogFile: query.log}}, rules: [rollout]}
    - {about: a query log is renamed, old: {spec: {queryLogFile: a.log}}, new: {spec: {queryLogFile: b.log}}, rules: []}
    - {about: another key for TLS, old: {spec: {web: {tlsConfig: {keySecret: {name: a, key: k}}}}}, new: {spec: {web: {tlsConfig: {keySecret: {name: b}}}}}, rules: [rollout]}
    - {about: minReadySeconds, new: {spec: {minReadySeconds: 30}}, rules: []}
    - {about: an edit when paused, old: {spec: {paused: true}}, new: {spec: {logLevel: debug}}, rules: [rollout-held]}
    - {about: only a pause, new: {spec: {paused: true}}, rules: []}
    - {about: the pause ends, old: {spec: {paused: true}}, new: {spec: {paused: false}}, rules: [rollout]}
    - {about: a roll under OnDelete, old: {spec: {updateStrategy: {type: OnDelete}}}, new: {spec: {logLevel: debug}}, rules: [rollout-held]}
    - {about: a reload under OnDelete, old: {spec: {updateStrategy: {type: OnDelete}}}, new: {spec: {scrapeInterval: 1m}}, rules: []}
    - {about: a field that a StatefulSet cannot change, new: {spec: {podManagementPolicy: OrderedReady}}, rules: [rollout, rollout-downtime]}
    - {about: the first claim, new: {spec: {storage: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 9Gi}}}}}}}, rules: [rollout, rollout-downtime]}
    - {about: an explicit emptyDir gains a subPath, new: {spec: {storage: {emptyDir: {}}}}, rules: [rollout]}

- objects: |
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {name: main}
    spec:
      version: v3.5.0
      replicas: 2
      storage: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 10Gi}}}}}
  cases:
    - {about: an external URL, new: {spec: {externalUrl: "https://metrics.example.com"}}, rules: [rollout]}
    - {about: a limit, new: {spec: {resources: {limits: {memory: 2Gi}}}}, rules: [rollout]}
    - {about: a version, new: {spec: {version: v3.6.0}}, rules: [rollout]}
    - {about: a retention size, new: {spec: {retentionSize: 5GB}}, rules: [rollout]}
    - {about: the template grows, new: {spec: {storage: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 20Gi}}}}}}}, rules: [rollout, rollout-downtime]}
    - {about: it grows when paused, new: {spec: {paused: true, storage: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 20Gi}}}}}}}, rules: [rollout-held]}
    - about: it is respelt
      new: {spec: {storage: {volumeClaimTemplate: {metadata: {name: prometheus-main-db}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10240Mi}}}}}}}
      rules: []
    - {about: it is renamed, new: {spec: {storage: {volumeClaimTemplate: {metadata: {name: data}}}}}, rules: [rollout, rollout-downtime, volume-orphaned]}
    - {about: it goes, new: {spec: {storage: null}}, rules: [rollout, rollout-downtime, volume-orphaned]}
    - about: it changes while claims go with the set
      old: {spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}}
      new: {spec: {storage: {volumeClaimTemplate: {spec: {storageClassName: fast}}}}}
      rules: [data-loss, rollout, rollout-downtime]
    - {about: deletion keeps the claims, new: absent, rules: []}
    - {about: deletion takes the claims, old: {spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}}, new: absent, rules: [data-loss]}
    - {about: a shard goes with its claims, old: {spec: {shards: 2, persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}}, new: {spec: {shards: 1}}, rules: [data-loss]}
    - {about: a shard leaves its claims, old: {spec: {shards: 2}}, new: {spec: {shards: 1}}, rules: []}
    - {about: the last copy is scaled away, old: {spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}}, new: {spec: {replicas: 0}}, rules: [data-loss]}
    - {about: a copy stays, old: {spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}}, new: {spec: {replicas: 1}}, rules: []}

- objects: |
    apiVersion: monitoring.coreos.com/v1
    kind: Alertmanager
    metadata: {name: main}
    spec: {replicas: 2}
  cases:
    - {about: more peers, new: {spec: {replicas: 3}}, rules: [rollout]}
    - {about: retention, new: {spec: {retention: 240h}}, rules: [rollout]}
    - {about: a start delay, new: {spec: {minReadySeconds: 30}}, rules: [rollout]}
    - {about: no start delay before 0.30, old: {spec: {version: v0.28.0}}, new: {spec: {minReadySeconds: 30}}, rules: []}
    - {about: defaults are written out, new: {spec: {retention: 120h, configSecret: alertmanager-main, resources: {requests: {memory: 200Mi}}}}, rules: []}
    - {about: another configuration, new: {spec: {configSecret: routes}}, rules: []}
    - {about: the first claim, new: {spec: {storage: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 1Gi}}}}}}}, rules: [rollout, rollout-downtime]}

- objects: |
    apiVersion: v1
    kind: Secret
    metadata: {name: alertmanager-main}
    data: {alertmanager.yaml: e30=}
    ---
    apiVersion: monitoring.coreos.com/v1
    kind: Alertmanager
    metadata: {name: main}
    spec: {replicas: 1}
    ---
    apiVersion: monitoring.coreos.com/v1
    kind: Alertmanager
    metadata: {name: other}
    spec: {alertmanagerConfiguration: {name: base}}
  cases:
    - {about: the default Secret goes, new: absent, rules: [reference-broken]}
    - {about: its key is renamed, new: {data: {alertmanager.yaml: null, alertmanager.yml: e30=}}, rules: [reference-broken]}
    - {about: an AlertmanagerConfig stands in for it, old: {metadata: {name: alertmanager-other}}, new: absent, rules: []}

- objects: |
    apiVersion: monitoring.coreos.com/v1
    kind: Alertmanager
    metadata: {name: main}
    spec: {replicas: 1}
    ---
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {name: main}
    spec: {alerting: {alertmanagers: [{name: alertmanager-operated, port: web}]}}
  cases:
    - {about: the Service of the operator goes, new: absent, rules: [reference-broken]}
    - {about: its port is renamed, new: {spec: {portName: http}}, rules: [reference-broken, rollout]}

- objects: |
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {name: main}
    spec: {podMetadata: {labels: {team: ops, prometheus: overruled}}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: prometheus}
    spec: {selector: {prometheus: main, team: ops}, ports: [{port: 9090, targetPort: web}]}
  cases:
    - {about: the pods lose a label that a Service selects, new: {spec: {podMetadata: null}}, rules: [rollout, selector-lost]}
    - {about: the pods gain a label, new: {spec: {podMetadata: {labels: {site: a}}}}, rules: [rollout]}

- objects: |
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    metadata: {name: main}
    spec: {serviceMonitorSelector: {matchLabels: {team: ops}}, ruleSelector: {}}
    ---
    apiVersion: monitoring.coreos.com/v1
    kind: ServiceMonitor
    metadata: {name: web, labels: {team: ops}}
    spec: {selector: {matchLabels: {app: web}}, endpoints: [{port: metrics}]}
    ---
    apiVersion: monitoring.coreos.com/v1
    kind: PrometheusRule
    metadata: {name: web}
    spec: {groups: []}
  cases:
    - {about: a monitor drops out, new: {spec: {serviceMonitorSelector: {matchLabels: {team: dev}}}}, rules: ["selector-lost:warning"]}
    - {about: an empty selector takes all, new: {spec: {serviceMonitorSelector: {matchLabels: null}}}, rules: []}
    - {about: an absent selector takes none, new: {spec: {ruleSelector: null}}, rules: ["selector-lost:warning"]}

- objects: |
    apiVersion: v1
    kind: Secret
    metadata: {name: scrape}
    data: {user: dXNlcg==, password: dmFsdWU=}
    ---
    apiVersion: monitoring.coreos.com/v1
    kind: ServiceMonitor
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      endpoints: [{port: metrics, basicAuth: {username: {name: scrape, key: user}, password: {name: scrape, key: password}}}]
  cases:
    - {about: a monitor loses its password, new: {data: {password: null}}, rules: [reference-broken]}
