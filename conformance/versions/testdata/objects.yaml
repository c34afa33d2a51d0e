# Valid objects that hold each of the types which have gained a field or a feature gate.
apiVersion: apps/v1
kind: Deployment
metadata: {name: probe, namespace: default}
spec:
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}}
    spec:
      securityContext: {}
      containers:
        - name: a
          image: a
          securityContext: {}
          resources: {}
          env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
          volumeMounts: [{name: empty, mountPath: /a}]
          livenessProbe: {httpGet: {port: 80}}
          readinessProbe: {grpc: {port: 80}}
          lifecycle: {}
      volumes:
        - {name: empty, emptyDir: {}}
        - {name: config, configMap: {name: a, items: [{key: a, path: a}]}}
        - {name: secret, secret: {secretName: a}}
        - {name: downward, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.name}}]}}
        - {name: projected, projected: {sources: [{serviceAccountToken: {path: a}}]}}
        - name: claim
          ephemeral:
            volumeClaimTemplate:
              spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: probe, namespace: default}
spec:
  containers: [{name: a, image: a}]
  initContainers: [{name: b, image: a}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: probe, namespace: default}
spec:
  selector: {matchLabels: {app: a}}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
  volumeClaimTemplates:
    - metadata: {name: a}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}}
        dataSourceRef: {kind: PersistentVolumeClaim, name: a}
---
apiVersion: batch/v1
kind: Job
metadata: {name: probe, namespace: default}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: probe, namespace: default}
spec:
  schedule: "0 0 * * *"
  jobTemplate:
    spec:
      template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: probe, namespace: default}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  maxReplicas: 3
  behavior: {scaleUp: {}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: probe, namespace: default}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  dataSourceRef: {kind: PersistentVolumeClaim, name: a}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: probe}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: a.example.com, volumeHandle: a}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: probe}
spec: {}
---
apiVersion: v1
kind: Service
metadata: {name: probe, namespace: default}
spec: {ports: [{port: 80}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: probe, namespace: default}
addressType: IPv4
endpoints: [{addresses: [10.0.0.1], hints: {forZones: [{name: a}]}}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: probe, namespace: default}
spec: {}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: probe, namespace: default}
spec: {}
---
apiVersion: v1
kind: Node
metadata: {name: probe}
spec: {}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: probe}
spec: {}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: probe, namespace: default}
spec:
  spec:
    devices:
      requests:
        - {name: a, exactly: {deviceClassName: a}}
        - {name: b, firstAvailable: [{name: a, deviceClassName: a}]}
      constraints: [{matchAttribute: example.com/a}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: probe, namespace: default}
spec:
  devices:
    requests:
      - {name: a, exactly: {deviceClassName: a}}
      - {name: b, firstAvailable: [{name: a, deviceClassName: a}]}
    constraints: [{matchAttribute: example.com/a}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: probe}
spec:
  driver: a.example.com
  nodeName: a
  pool: {name: a, resourceSliceCount: 1}
  devices: [{name: a, attributes: {a: {int: 1}}, capacity: {b: {value: 1}}}]
