apiVersion: apps/v1
kind: DaemonSet
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1.0"}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: web}
spec:
  updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      hostNetwork: true
      containers:
      - {name: agent, image: agent, ports: [{containerPort: 9100}], securityContext: {privileged: true}, volumeMounts: [{name: host, mountPath: /host, mountPropagation: Bidirectional}]}
      volumes:
      - {name: host, hostPath: {path: /var/log}}
      - {name: secret, secret: {secretName: agent}}
      - {name: nfs, nfs: {server: nfs.example.com, path: /exports}}
      - {name: csi, csi: {driver: secrets.example.com, nodePublishSecretRef: {name: agent}}}
      - {name: about, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}}
      - {name: scratch, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}
      - name: all
        projected:
          sources:
          - serviceAccountToken: {path: token, audience: vault}
          - configMap: {name: agent, items: [{key: ca, path: ca.crt}]}
