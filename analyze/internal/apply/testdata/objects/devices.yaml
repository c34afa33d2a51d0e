apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: web}
spec: {}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: web}
spec:
  selectors: [{cel: {expression: "device.driver == 'gpu.example.com'"}}]
  config: [{opaque: {driver: gpu.example.com, parameters: {sharing: time}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: web}
spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: web}
spec:
  devices:
    requests:
    - name: gpu
      exactly:
        deviceClassName: gpu
        allocationMode: ExactCount
        count: 2
        selectors: [{cel: {expression: "device.attributes['gpu.example.com'].model == 'large'"}}]
        tolerations: [{key: hot, value: "yes", effect: NoSchedule}]
    - name: nic
      firstAvailable: [{name: fast, deviceClassName: fast, allocationMode: All}, {name: slow, deviceClassName: slow}]
    constraints: [{requests: [gpu, nic/fast], matchAttribute: example.com/numa}]
    config: [{requests: [gpu], opaque: {driver: gpu.example.com, parameters: {sharing: time}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: web}
spec: {spec: {}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: web}
spec:
  metadata: {labels: {app: web}}
  spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: web}
spec: {driver: gpu.example.com, nodeName: worker, pool: {name: worker, generation: 1, resourceSliceCount: 1}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: web}
spec:
  driver: gpu.example.com
  pool: {name: racks/a, generation: 1, resourceSliceCount: 1}
  nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [a]}]}]}
  devices:
  - name: gpu-0
    attributes: {model: {string: large}, example.com/numa: {int: 0}, firmware: {version: 1.2.3}}
    capacity: {memory: {value: 80Gi}}
