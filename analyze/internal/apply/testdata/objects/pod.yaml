apiVersion: v1
kind: Pod
metadata: {name: web}
spec: {containers: [{name: web, image: "web:1.0"}]}
---
apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: web}}
spec:
  activeDeadlineSeconds: 600
  schedulingGates: [{name: example.com/quota}]
  nodeSelector: {disk: ssd}
  tolerations: [{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 30}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]
  resources: {limits: {cpu: "4", memory: 4Gi}}
  securityContext: {sysctls: [{name: net.core.somaxconn, value: "1024"}]}
  initContainers: [{name: setup, image: "setup:1"}]
  containers:
  - {name: web, image: "web:1.0", ports: [{containerPort: 80}], resources: {limits: {cpu: "1", hugepages-2Mi: 4Mi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: web}}
spec:
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [app]}
  containers: [{name: web, image: "web:1.0"}]
