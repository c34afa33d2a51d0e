apiVersion: v1
kind: ConfigMap
metadata: {name: web}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web}
data: {mode: fast}
binaryData: {logo: AAEC}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web}
immutable: true
data: {mode: fast}
---
apiVersion: v1
kind: Secret
metadata: {name: web}
---
apiVersion: v1
kind: Secret
metadata: {name: web}
data: {a: b25l}
stringData: {b: two}
---
apiVersion: v1
kind: Secret
metadata: {name: web}
immutable: true
type: kubernetes.io/tls
stringData: {tls.crt: certificate, tls.key: key}
---
apiVersion: v1
kind: Secret
metadata: {name: web}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: Namespace
metadata: {name: web}
---
apiVersion: v1
kind: Namespace
metadata: {name: web, labels: {team: shop}}
spec: {finalizers: [example.com/hold]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web}
automountServiceAccountToken: false
imagePullSecrets: [{name: registry}]
secrets: [{name: token}]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: web}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: web}
spec:
  hard: {pods: "10", requests.cpu: "4"}
  scopes: [NotTerminating]
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: web}
spec: {limits: [{type: Container, max: {cpu: "2"}}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: web}
spec:
  limits:
  - {type: Container, min: {cpu: 100m}, defaultRequest: {cpu: 200m}, default: {cpu: "1"}, max: {cpu: "2"}, maxLimitRequestRatio: {cpu: "10"}}
  - {type: PersistentVolumeClaim, max: {storage: 10Gi}}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: web}
