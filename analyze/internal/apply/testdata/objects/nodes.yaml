apiVersion: v1
kind: Node
metadata: {name: web}
---
apiVersion: v1
kind: Node
metadata: {name: web}
spec:
  providerID: example://web
  podCIDR: 10.244.0.0/24
  podCIDRs: [10.244.0.0/24, "2001:db8::/64"]
  taints: [{key: spot, value: "yes", effect: NoSchedule}]
status:
  capacity: {cpu: "4", pods: "110"}
  addresses: [{type: InternalIP, address: 10.0.0.1}]
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: web}
spec: {drivers: []}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: web}
spec: {drivers: [{name: disk.example.com, nodeID: web, topologyKeys: [zone], allocatable: {count: 8}}]}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: web}
spec: {attacher: disk.example.com, nodeName: web, source: {persistentVolumeName: web}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: web}
spec:
  attacher: disk.example.com
  nodeName: web
  source: {inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: disk.example.com, volumeHandle: vol-1}}}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: web}
storageClassName: fast
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: web}
storageClassName: fast
capacity: 1Ti
nodeTopology: {matchLabels: {zone: a}}
