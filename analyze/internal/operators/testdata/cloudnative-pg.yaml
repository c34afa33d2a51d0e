- objects: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: orders, namespace: shop}
    spec: {instances: 3, imageName: "example.com/postgresql:16.4", storage: {size: 20Gi}}
  cases:
    - {about: a fixed parameter is set, new: {spec: {postgresql: {parameters: {port: "5433"}}}}, rules: [invalid-object]}
    - {about: a fixed parameter gets another value, new: {spec: {postgresql: {parameters: {log_destination: stderr}}}}, rules: [invalid-object]}
    - {about: a fixed parameter repeats the operator's value, new: {spec: {postgresql: {parameters: {log_destination: csvlog}}}}, rules: []}
    - {about: archive_mode is overwritten, new: {spec: {postgresql: {parameters: {archive_mode: "off"}}}}, rules: [change-ignored]}
    - {about: the tag is latest, new: {spec: {imageName: "example.com/postgresql:latest"}}, rules: [invalid-object]}
    - {about: an image and a catalog, new: {spec: {imageCatalogRef: {kind: ImageCatalog, name: pg, major: 16}}}, rules: [invalid-object]}
    - {about: two bootstrap methods, new: {spec: {bootstrap: {initdb: {owner: app}, recovery: {source: a}}}}, rules: [invalid-object]}
    - {about: one supervised instance, new: {spec: {instances: 1, primaryUpdateStrategy: supervised}}, rules: [invalid-object]}
    - {about: too few for maxSyncReplicas, old: {spec: {maxSyncReplicas: 2}}, new: {spec: {instances: 2}}, rules: [invalid-object]}
    - {about: too few for synchronous, new: {spec: {postgresql: {synchronous: {method: any, number: 3}}}}, rules: [invalid-object]}
    - {about: enough for synchronous, new: {spec: {postgresql: {synchronous: {method: any, number: 2}}}}, rules: []}
    - {about: rw is disabled, new: {spec: {managed: {services: {disabledDefaultServices: [rw]}}}}, rules: [invalid-object]}

    - {about: storage shrinks, new: {spec: {storage: {size: 10Gi}}}, rules: [immutable-field]}
    - {about: storage grows, new: {spec: {storage: {size: 100Gi}}}, rules: []}
    - {about: the size is respelt, new: {spec: {storage: {size: 20480Mi}}}, rules: []}
    - {about: storage grows with resizing off, old: {spec: {storage: {resizeInUseVolumes: false}}}, new: {spec: {storage: {size: 30Gi}}}, rules: [change-ignored]}
    - about: storage shrinks with validation off
      new: {metadata: {annotations: {cnpg.io/validation: disabled}}, spec: {storage: {size: 10Gi}}}
      rules: []
    - about: a smaller size moves to the claim template
      new: {spec: {storage: {size: null, pvcTemplate: {resources: {requests: {storage: 10Gi}}}}}}
      rules: [immutable-field]
    - about: size and class move to the claim template
      old: {spec: {storage: {storageClass: fast}}}
      new: {spec: {storage: {size: null, storageClass: null, pvcTemplate: {storageClassName: fast, resources: {requests: {storage: 20Gi}}}}}}
      rules: []
    - {about: the class changes, new: {spec: {storage: {storageClass: fast}}}, rules: [change-ignored]}
    - {about: walStorage arrives with a class, new: {spec: {walStorage: {size: 5Gi, storageClass: fast}}}, rules: [rollout]}
    - {about: walStorage shrinks, old: {spec: {walStorage: {size: 5Gi}}}, new: {spec: {walStorage: {size: 1Gi}}}, rules: [immutable-field]}
    - {about: walStorage goes, old: {spec: {walStorage: {size: 5Gi}}}, new: {spec: {walStorage: null}}, rules: [immutable-field]}
    - {about: the last tablespace goes, old: {spec: {tablespaces: [{name: a, storage: {size: 5Gi}}]}}, new: {spec: {tablespaces: null}}, rules: [immutable-field]}
    - about: a tablespace shrinks
      old: {spec: {tablespaces: [{name: a, storage: {size: 5Gi}}]}}
      new: {spec: {tablespaces: [{name: a, storage: {size: 1Gi}}]}}
      rules: [immutable-field]
    - about: tablespaces change places
      old: {spec: {tablespaces: [{name: a, storage: {size: 5Gi}}, {name: b, storage: {size: 1Gi}}]}}
      new: {spec: {tablespaces: [{name: b, storage: {size: 1Gi}}, {name: a, storage: {size: 5Gi}}]}}
      rules: []

    - {about: the user changes, new: {spec: {postgresUID: 999}}, rules: [immutable-field]}
    - about: defaults are written out
      new:
        spec:
          postgresUID: 26
          logLevel: info
          affinity: {enablePodAntiAffinity: true, topologyKey: kubernetes.io/hostname}
          bootstrap: {initdb: {database: app, owner: app, encoding: UTF8}}
          postgresql: {parameters: {wal_level: logical, max_connections: "100", shared_buffers: 128MB}}
      rules: []
    - {about: wal_level becomes minimal, new: {spec: {postgresql: {parameters: {wal_level: minimal}}}}, rules: [immutable-field]}
    - {about: the account changes, old: {spec: {serviceAccountName: a}}, new: {spec: {serviceAccountName: b}}, rules: [immutable-field]}
    - about: the account changes with validation off
      old: {metadata: {annotations: {cnpg.io/validation: disabled}}, spec: {serviceAccountName: a}}
      new: {spec: {serviceAccountName: b}}
      rules: [immutable-field]
    - {about: an account is first named, new: {spec: {serviceAccountName: a}}, rules: [rollout]}
    - {about: the bootstrap method changes, new: {spec: {bootstrap: {recovery: {source: a}}}}, rules: [change-ignored]}
    - {about: initial SQL is added, new: {spec: {bootstrap: {initdb: {postInitSQL: [select 1]}}}}, rules: [change-ignored]}

    - {about: the minor rises, new: {spec: {imageName: "example.com/postgresql:16.10-bookworm"}}, rules: [rollout]}
    - {about: the minor falls, new: {spec: {imageName: "example.com/postgresql:16.2"}}, rules: [rollout]}
    - {about: the major falls, new: {spec: {imageName: "example.com/postgresql:15.8"}}, rules: [immutable-field]}
    - {about: the major rises, new: {spec: {imageName: "example.com/postgresql:17.2"}}, rules: [rollout, rollout-downtime]}
    - about: the major rises to 15
      old: {spec: {imageName: "example.com/postgresql:14.9"}}
      new: {spec: {imageName: "example.com/postgresql:15.8"}}
      rules: [immutable-field]
    - {about: the image is left to the operator, new: {spec: {imageName: null}}, rules: [rollout, rollout-downtime]}
    - about: a catalog brings a lower major
      new: {spec: {imageName: null, imageCatalogRef: {kind: ImageCatalog, name: pg, major: 15}}}
      rules: [immutable-field]
    - about: another catalog
      old: {spec: {imageName: null, imageCatalogRef: {kind: ImageCatalog, name: pg, major: 16}}}
      new: {spec: {imageCatalogRef: {name: other}}}
      rules: [rollout]
    - about: image and parameter under switchover
      old: {spec: {primaryUpdateMethod: switchover}}
      new: {spec: {imageName: "example.com/postgresql:16.6", postgresql: {parameters: {work_mem: 8MB}}}}
      rules: [immutable-field]
    - about: image and a default parameter under switchover
      old: {spec: {primaryUpdateMethod: switchover}}
      new: {spec: {imageName: "example.com/postgresql:16.6", postgresql: {parameters: {wal_level: logical}}}}
      rules: [rollout]

    - {about: a request is added, new: {spec: {resources: {requests: {cpu: "1"}}}}, rules: [rollout]}
    - {about: a request is respelt, old: {spec: {resources: {requests: {cpu: "1"}}}}, new: {spec: {resources: {requests: {cpu: 1000m}}}}, rules: []}
    - {about: a variable is added, new: {spec: {env: [{name: TZ, value: UTC}]}}, rules: [rollout]}
    - {about: the affinity changes, new: {spec: {affinity: {podAntiAffinityType: required}}}, rules: [rollout]}
    - {about: a volume is projected, new: {spec: {projectedVolumeTemplate: {sources: [{secret: {name: a}}]}}}, rules: [rollout]}
    - {about: the priority class changes, new: {spec: {priorityClassName: high}}, rules: []}
    - {about: a restart is asked for, new: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}, rules: [rollout]}
    - {about: the restart annotation goes, old: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}, new: {metadata: {annotations: null}}, rules: []}
    - {about: a reloaded parameter, new: {spec: {postgresql: {parameters: {work_mem: 8MB}}}}, rules: []}
    - {about: a parameter read at start, new: {spec: {postgresql: {parameters: {max_wal_senders: "20"}}}}, rules: [rollout]}
    - {about: more connections, new: {spec: {postgresql: {parameters: {max_connections: "200"}}}}, rules: [rollout]}
    - {about: more shared buffers, new: {spec: {postgresql: {parameters: {shared_buffers: 1GB}}}}, rules: [rollout]}
    - about: shared buffers are respelt
      old: {spec: {postgresql: {parameters: {shared_buffers: 1GB}}}}
      new: {spec: {postgresql: {parameters: {shared_buffers: 1024MB}}}}
      rules: []
    - {about: more autovacuum workers on 16, new: {spec: {postgresql: {parameters: {autovacuum_max_workers: "6"}}}}, rules: [rollout]}
    - about: more autovacuum workers on 18
      old: {spec: {imageName: "example.com/postgresql:18.1"}}
      new: {spec: {postgresql: {parameters: {autovacuum_max_workers: "6"}}}}
      rules: []
    - {about: an extension's first parameter, new: {spec: {postgresql: {parameters: {pgaudit.log: ddl}}}}, rules: [rollout]}
    - about: an extension's parameter is edited
      old: {spec: {postgresql: {parameters: {pgaudit.log: ddl}}}}
      new: {spec: {postgresql: {parameters: {pgaudit.log: all}}}}
      rules: []

    - {about: one instance rolls, old: {spec: {instances: 1}}, new: {spec: {logLevel: debug}}, rules: [rollout, "rollout-downtime:note"]}
    - {about: a supervised roll, old: {spec: {primaryUpdateStrategy: supervised}}, new: {spec: {logLevel: debug}}, rules: [rollout, rollout-held]}
    - {about: a supervised cluster grows, old: {spec: {primaryUpdateStrategy: supervised}}, new: {spec: {instances: 4}}, rules: []}
    - {about: reconciliation is off, old: {metadata: {annotations: {cnpg.io/reconciliationLoop: disabled}}}, new: {spec: {logLevel: debug}}, rules: [rollout-held]}
    - {about: the pod spec is frozen, old: {metadata: {annotations: {cnpg.io/reconcilePodSpec: disabled}}}, new: {spec: {logLevel: debug}}, rules: [change-ignored]}
    - {about: fewer instances, new: {spec: {instances: 1}}, rules: []}
    - {about: it is deleted, new: absent, rules: [data-loss]}
    - {about: it is renamed, new: {metadata: {name: sales}}, rules: [data-loss]}

- objects: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: orders, namespace: shop}
    spec: {instances: 3, enableSuperuserAccess: true, storage: {size: 20Gi}}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web, namespace: shop}
    spec:
      containers:
        - name: web
          image: web:1
          env:
            - {name: URI, valueFrom: {secretKeyRef: {name: orders-app, key: uri}}}
            - {name: ROOT, valueFrom: {secretKeyRef: {name: orders-superuser, key: password}}}
  cases:
    - {about: superuser access is turned off, new: {spec: {enableSuperuserAccess: false}}, rules: [reference-broken]}
    - {about: the bootstrap names its own Secret, new: {spec: {bootstrap: {initdb: {secret: {name: mine}}}}}, rules: [reference-broken]}
    - {about: a Service that nothing uses is disabled, new: {spec: {managed: {services: {disabledDefaultServices: [ro]}}}}, rules: []}

- objects: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: orders, namespace: shop}
    spec: {instances: 3, storage: {size: 20Gi}}
    ---
    apiVersion: postgresql.cnpg.io/v1
    kind: ScheduledBackup
    metadata: {name: nightly, namespace: shop}
    spec: {schedule: "0 0 0 * * *", cluster: {name: orders}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: reports, namespace: shop}
    spec:
      selector: {cnpg.io/cluster: orders, cnpg.io/instanceRole: replica}
      ports: [{port: 5432}]
  cases:
    - {about: the cluster goes from under its users, new: absent, rules: [data-loss, reference-broken, selector-lost]}
    - {about: the last replica goes, new: {spec: {instances: 1}}, rules: [selector-lost]}
    - {about: a replica stays, new: {spec: {instances: 2}}, rules: []}

- objects: |
    apiVersion: postgresql.cnpg.io/v1
    kind: ClusterImageCatalog
    metadata: {name: pg}
    spec: {images: [{major: 16, image: "example.com/postgresql:16.4"}]}
    ---
    apiVersion: postgresql.cnpg.io/v1
    kind: Cluster
    metadata: {name: orders, namespace: shop}
    spec:
      imageCatalogRef: {apiGroup: postgresql.cnpg.io, kind: ClusterImageCatalog, name: pg, major: 16}
      storage: {size: 20Gi}
  cases:
    - {about: the catalog goes, new: absent, rules: [reference-broken]}

- objects: |
    apiVersion: postgresql.cnpg.io/v1
    kind: Database
    metadata: {name: sales, namespace: shop}
    spec: {name: sales, owner: app, cluster: {name: orders}}
  cases:
    - {about: it names another cluster, new: {spec: {cluster: {name: other}}}, rules: [immutable-field]}
    - {about: the database is renamed, new: {spec: {name: other}}, rules: [immutable-field]}
    - {about: the database is to be absent, new: {spec: {ensure: absent}}, rules: [data-loss]}
    - {about: it is deleted and retained, new: absent, rules: []}
    - {about: it is deleted and reclaimed, old: {spec: {databaseReclaimPolicy: delete}}, new: absent, rules: [data-loss]}
