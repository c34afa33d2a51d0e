apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: web}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: web}
rules: [{apiGroups: [""], resources: [pods], resourceNames: [web], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: web}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: web}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {view: "true"}}]}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: web}
roleRef: {kind: ClusterRole, name: view}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: web}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: web, namespace: default}, {kind: User, name: jane}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: web}
roleRef: {kind: ClusterRole, name: view}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: web}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: web, namespace: default}, {kind: User, name: jane}]
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: web}
spec:
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlISk1IRUNBUUF3RHpFTk1Bc0dBMVVFQXd3RWFtRnVaVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSApBMElBQk1FQzJvc09MQUZDMGE1R2pTVEpmT0NCQ2VySXViWFFNZzV4OCtxU1cxOE9GakpTU1RWSmFFVnp0MWIxClpaSlZuZkdNZGZUOXdoYW0wY1ZPMTVIa0plYWdBREFLQmdncWhrak9QUVFEQWdOSUFEQkZBaUFyR1lBOXU2SjkKOVlYc0JLdHpaQmcxOGVrZHludXI5eURwRFl4Yk1iV2Vmd0loQUxaQy9HZWkwTldPQWQxcnpQWlVYdmtnYnFQcQphL1F6TmxDN0dhVCsraDdICi0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=
  signerName: example.com/signer
  usages: [client auth]
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: web, labels: {team: shop}}
spec:
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlISk1IRUNBUUF3RHpFTk1Bc0dBMVVFQXd3RWFtRnVaVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSApBMElBQk1FQzJvc09MQUZDMGE1R2pTVEpmT0NCQ2VySXViWFFNZzV4OCtxU1cxOE9GakpTU1RWSmFFVnp0MWIxClpaSlZuZkdNZGZUOXdoYW0wY1ZPMTVIa0plYWdBREFLQmdncWhrak9QUVFEQWdOSUFEQkZBaUFyR1lBOXU2SjkKOVlYc0JLdHpaQmcxOGVrZHludXI5eURwRFl4Yk1iV2Vmd0loQUxaQy9HZWkwTldPQWQxcnpQWlVYdmtnYnFQcQphL1F6TmxDN0dhVCsraDdICi0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=
  signerName: example.com/signer
  usages: [client auth, digital signature]
  expirationSeconds: 3600
status:
  conditions:
  - {type: Approved, status: "True", reason: Known, lastUpdateTime: "2020-01-01T00:00:00Z", lastTransitionTime: "2020-01-01T00:00:00Z"}
  - {type: Queued, status: "False"}
  certificate: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJHVENCdndJVUdzazFaUTB0V0hQbFM1M1JRK0NEbEU2Sk1CVXdDZ1lJS29aSXpqMEVBd0l3RHpFTk1Bc0cKQTFVRUF3d0VhbUZ1WlRBZUZ3MHlOakV5TWpVeE5EQXpNakJhRncweU5qRXlNall4TkRBek1qQmFNQTh4RFRBTApCZ05WQkFNTUJHcGhibVV3V1RBVEJnY3Foa2pPUFFJQkJnZ3Foa2pPUFFNQkJ3TkNBQVRCQXRxTERpd0JRdEd1ClJvMGt5WHpnZ1FucXlMbTEwRElPY2ZQcWtsdGZEaFl5VWtrMVNXaEZjN2RXOVdXU1ZaM3hqSFgwL2NJV3B0SEYKVHRlUjVDWG1NQW9HQ0NxR1NNNDlCQU1DQTBrQU1FWUNJUUNFaUl5NHFJekVmdFo2V3RHK3Z3dkU1Z2czdDBZbAptN25lcDAxVVpiYmVIQUloQVBra0xaV0xFSmFjdHlFYXJwc1FOdmE5TWFQZHk3cTBIeVBmUUdvdlRETWUKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
