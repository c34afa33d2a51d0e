apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1.0"}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {app: web}, annotations: {team: shop}, finalizers: [example.com/hold], ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: "1", controller: true}]}
spec:
  replicas: 3
  minReadySeconds: 10
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {app: web}, matchExpressions: [{key: tier, operator: In, values: [front]}]}
  template:
    metadata: {labels: {app: web, tier: front}, annotations: {checksum: abc}}
    spec:
      serviceAccountName: web
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      priorityClassName: high
      runtimeClassName: gvisor
      hostname: web
      subdomain: peers
      dnsPolicy: None
      dnsConfig: {nameservers: [10.0.0.10], searches: [example.com], options: [{name: ndots, value: "2"}]}
      hostAliases: [{ip: 10.0.0.1, hostnames: [db.example.com]}]
      imagePullSecrets: [{name: registry}]
      nodeSelector: {disk: ssd}
      os: {name: linux}
      readinessGates: [{conditionType: example.com/ready}]
      resourceClaims: [{name: gpu, resourceClaimName: gpu}]
      resources: {limits: {cpu: "4", memory: 4Gi}}
      securityContext:
        runAsUser: 1000
        fsGroup: 2000
        supplementalGroups: [3000]
        seccompProfile: {type: Localhost, localhostProfile: web.json}
        sysctls: [{name: net.core.somaxconn, value: "1024"}]
      tolerations: [{key: spot, operator: Equal, value: "true", effect: NoExecute, tolerationSeconds: 30}, {operator: Exists}]
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {tier: front}}, matchLabelKeys: [app]}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: zone, operator: In, values: [a, b]}]
              matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, preference: {matchExpressions: [{key: cores, operator: Gt, values: ["4"]}]}}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 50
            podAffinityTerm: {topologyKey: host, namespaces: [shop], labelSelector: {matchExpressions: [{key: tier, operator: Exists}]}}
      initContainers:
      - {name: proxy, image: "proxy:1", restartPolicy: Always, startupProbe: {grpc: {port: 9000}}, volumeDevices: [{name: block, devicePath: /dev/block}]}
      containers:
      - name: web
        image: web:1.0
        command: [serve]
        args: [--port, "8080"]
        ports: [{name: http, containerPort: 8080, hostPort: 8080}, {name: dns, containerPort: 53, protocol: UDP}]
        env:
        - {name: MODE, value: fast}
        - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
        - {name: KEY, valueFrom: {secretKeyRef: {name: web, key: key}}}
        envFrom: [{prefix: APP_, configMapRef: {name: web}}]
        resources:
          requests: {cpu: 100m, memory: 128Mi}
          limits: {cpu: "1", memory: 1Gi, example.com/gpu: "1", hugepages-2Mi: 4Mi}
          claims: [{name: gpu}]
        resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
        livenessProbe: {httpGet: {path: /live, port: http, httpHeaders: [{name: X-Probe, value: live}]}, periodSeconds: 5}
        readinessProbe: {tcpSocket: {port: 8080}}
        lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {sleep: {seconds: 5}}}
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, appArmorProfile: {type: RuntimeDefault}}
        volumeMounts: [{name: config, mountPath: /etc/web, subPath: web, readOnly: true}, {name: cache, mountPath: /cache}]
      volumes:
      - {name: config, configMap: {name: web, items: [{key: a, path: a.conf, mode: 256}]}}
      - {name: cache, emptyDir: {sizeLimit: 1Gi}}
      - {name: block, persistentVolumeClaim: {claimName: block}}
