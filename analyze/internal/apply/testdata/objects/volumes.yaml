apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template:
  spec:
    containers: [{name: web, image: "web:1.0"}]
    volumes:
    - {name: aws, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
    - {name: azure-disk, azureDisk: {diskName: web, diskURI: /subscriptions/a/disks/web, kind: Managed}}
    - {name: azure-file, azureFile: {secretName: web, shareName: web}}
    - {name: cephfs, cephfs: {monitors: ["10.0.0.1:6789"]}}
    - {name: cinder, cinder: {volumeID: vol-1, secretRef: {name: web}}}
    - {name: fc, fc: {targetWWNs: [500a0982991b8dc5], lun: 2}}
    - {name: flex, flexVolume: {driver: example.com/lvm, options: {size: 1G}}}
    - {name: flocker, flocker: {datasetName: web}}
    - {name: gce, gcePersistentDisk: {pdName: web}}
    - {name: git, gitRepo: {repository: "https://git.invalid/web", directory: site}}
    - {name: gluster, glusterfs: {endpoints: gluster, path: web}}
    - {name: iscsi, iscsi: {targetPortal: "10.0.0.1:3260", iqn: "iqn.2001-04.com.example:disk1", lun: 0, initiatorName: eui.0123456789abcdef, chapAuthSession: true, secretRef: {name: web}}}
    - {name: nfs, nfs: {server: nfs.invalid, path: /web}}
    - {name: photon, photonPersistentDisk: {pdID: web}}
    - {name: portworx, portworxVolume: {volumeID: web}}
    - {name: quobyte, quobyte: {registry: "registry:7861", volume: web}}
    - {name: rbd, rbd: {monitors: ["10.0.0.1:6789"], image: web}}
    - {name: scaleio, scaleIO: {gateway: "https://gateway.invalid", system: web, volumeName: web, secretRef: {name: web}}}
    - {name: storageos, storageos: {volumeName: web, secretRef: {name: web}}}
    - {name: vsphere, vsphereVolume: {volumePath: "[store] web.vmdk"}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  azureFile: {secretName: web, shareName: web}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  cinder: {volumeID: vol-1, secretRef: {name: web, namespace: default}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  flexVolume: {driver: example.com/lvm, options: {size: 1G}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  glusterfs: {endpoints: gluster, path: web}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  iscsi: {targetPortal: "10.0.0.1:3260", iqn: "iqn.2001-04.com.example:disk1", lun: 0, initiatorName: eui.0123456789abcdef, chapAuthSession: true, secretRef: {name: web, namespace: default}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  storageos: {volumeName: web, secretRef: {name: web, namespace: default}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: web, annotations: {volume.beta.kubernetes.io/mount-options: hard}}
spec: {accessModes: [ReadWriteMany], capacity: {storage: 1Gi}, nfs: {server: nfs.invalid, path: /web}}
