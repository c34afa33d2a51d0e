apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: web}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: web}
spec: {holderIdentity: web-0, leaseDurationSeconds: 15, leaseTransitions: 1, renewTime: "2020-01-01T00:00:00.000000Z"}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: web}
revision: 1
data: {spec: {replicas: 1}}
---
apiVersion: v1
kind: Event
metadata: {name: web}
involvedObject: {kind: Pod, namespace: default, name: web}
---
apiVersion: v1
kind: Event
metadata: {name: web}
involvedObject: {kind: Node, name: web}
eventTime: "2020-01-01T00:00:00.000000Z"
reportingComponent: example.com/agent
reportingInstance: agent-0
action: Restart
reason: Unhealthy
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: web.1}
regarding: {kind: Pod, namespace: default, name: web}
eventTime: "2020-01-01T00:00:00.000000Z"
reportingController: example.com/agent
reportingInstance: agent-0
action: Restart
reason: Unhealthy
type: Warning
note: The probe failed
series: {count: 2, lastObservedTime: "2020-01-01T00:01:00.000000Z"}
