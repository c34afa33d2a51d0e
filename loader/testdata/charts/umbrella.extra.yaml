---
# Source: umbrella/crds/widget.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]

---
# Source: umbrella/charts/part/templates/part.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: release-name-part
data: {size: "2", region: south}

---
# Source: umbrella/charts/second/templates/part.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: release-name-second
data: {size: "3", region: south}

---
# Source: umbrella/templates/all.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: release-name-umbrella
data:
  text: "release-name in south"
  dropped: gone
  imported: "[{\"port\":{\"http\":80}},\"red\"]"
  versions: 1.2.3/4.5/v1.34.0
  steps: "012xx2 3 4[0 2 4]"
  kept.txt: |
    kept
---
# Source: umbrella/templates/all.yaml
# An empty document.
---
# Source: umbrella/templates/all.yaml
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: run, image: "migrate:1"}]}}}
