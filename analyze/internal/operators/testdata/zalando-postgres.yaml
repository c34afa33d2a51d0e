- objects: |
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {name: shop-orders, namespace: shop}
    spec:
      teamId: shop
      numberOfInstances: 2
      postgresql: {version: "16"}
      volume: {size: 20Gi}
      users: {order_api: [], reports: []}
      databases: {orders: order_api}
      resources: {requests: {cpu: "1"}}
      tolerations: [{key: a, operator: Exists}]
      sidecars: [{name: exporter, image: "exporter:1"}]
      env: [{name: A, value: a}, {name: B, value: b}]
  cases:
    - {about: the volume shrinks, new: {spec: {volume: {size: 10Gi}}}, rules: [change-ignored]}
    - {about: the volume grows, new: {spec: {volume: {size: 100Gi}}}, rules: []}
    - {about: the size is respelt, new: {spec: {volume: {size: 20480Mi}}}, rules: []}
    - {about: the class changes, new: {spec: {volume: {storageClass: fast}}}, rules: [change-ignored]}
    - {about: the version falls, new: {spec: {postgresql: {version: "15"}}}, rules: [change-ignored]}
    - {about: the version rises, new: {spec: {postgresql: {version: "17"}}}, rules: [rollout, rollout-downtime]}
    - {about: a user is removed, new: {spec: {users: {reports: null}}}, rules: ["change-ignored:note"]}
    - {about: a user is added, new: {spec: {users: {audit: []}}}, rules: []}
    - {about: the databases are removed, new: {spec: {databases: null}}, rules: ["change-ignored:note"]}
    - {about: a database becomes a prepared one, new: {spec: {databases: null, preparedDatabases: {orders: {defaultUsers: true}}}}, rules: []}
    - {about: the image changes, new: {spec: {dockerImage: "spilo:4"}}, rules: [rollout]}
    - {about: a request changes, new: {spec: {resources: {requests: {cpu: "2"}}}}, rules: [rollout]}
    - {about: a request is respelt, new: {spec: {resources: {requests: {cpu: 1000m}}}}, rules: []}
    - {about: a variable goes, new: {spec: {env: [{name: A, value: a}]}}, rules: [rollout]}
    - {about: variables change places, new: {spec: {env: [{name: B, value: b}, {name: A, value: a}]}}, rules: []}
    - {about: the priority class changes, new: {spec: {podPriorityClassName: high}}, rules: [rollout]}
    - {about: a sidecar's image changes, new: {spec: {sidecars: [{name: exporter, image: "exporter:2"}]}}, rules: [rollout]}
    - {about: the sidecars go, new: {spec: {sidecars: null}}, rules: [rollout]}
    - {about: only a sidecar's command changes, new: {spec: {sidecars: [{name: exporter, image: "exporter:1", command: [run]}]}}, rules: [change-ignored]}
    - {about: the tolerations go, new: {spec: {tolerations: null}}, rules: [rollout]}
    - {about: a toleration is edited, new: {spec: {tolerations: [{key: b, operator: Exists}]}}, rules: [change-ignored]}
    - {about: a toleration is edited with the image, new: {spec: {dockerImage: "spilo:4", tolerations: [{key: b, operator: Exists}]}}, rules: [rollout]}
    - {about: a local parameter, new: {spec: {postgresql: {parameters: {shared_buffers: 1GB}}}}, rules: [rollout]}
    - {about: a parameter read at start, new: {spec: {postgresql: {parameters: {max_connections: "200"}}}}, rules: [rollout]}
    - {about: a reloaded parameter, new: {spec: {postgresql: {parameters: {work_mem: 8MB}}}}, rules: []}
    - {about: the pods are annotated, new: {spec: {podAnnotations: {a: b}}}, rules: []}
    - {about: one instance rolls, old: {spec: {numberOfInstances: 1}}, new: {spec: {dockerImage: "spilo:4"}}, rules: [rollout, "rollout-downtime:note"]}
    - {about: fewer instances, new: {spec: {numberOfInstances: 1}}, rules: []}
    - {about: it is deleted, new: absent, rules: [data-loss]}

- objects: |
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {name: shop-orders, namespace: shop}
    spec: {teamId: shop, numberOfInstances: 2, postgresql: {version: "16"}, volume: {size: 20Gi}, users: {order_api: []}}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web, namespace: shop}
    spec:
      containers:
        - name: web
          image: web:1
          env:
            - name: PASSWORD
              valueFrom: {secretKeyRef: {name: order-api.shop-orders.credentials.postgresql.acid.zalan.do, key: password}}
  cases:
    - {about: a user's Secret goes with the cluster, new: absent, rules: [data-loss, reference-broken]}

- objects: |
    apiVersion: v1
    kind: Secret
    metadata: {name: orders-tls, namespace: shop}
    stringData: {tls.crt: made-up, tls.key: made-up}
    ---
    apiVersion: acid.zalan.do/v1
    kind: postgresql
    metadata: {name: shop-orders, namespace: shop}
    spec: {teamId: shop, numberOfInstances: 2, postgresql: {version: "16"}, volume: {size: 20Gi}, tls: {secretName: orders-tls}}
  cases:
    - {about: its certificate goes, new: absent, rules: [reference-broken]}
