apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "helpers.name" . }}
data:
  text: {{ tpl .Values.text . | quote }}
  dropped: {{ .Values.dropped | default "gone" }}
  imported: {{ toJson (list .Values.imported .Values.colour) | quote }}
  versions: {{ .Chart.Version }}/{{ .Chart.AppVersion }}/{{ .Capabilities.KubeVersion.Version }}
  steps: "{{ range until 3 }}{{ . }}{{ end }}{{ repeat 2 "x" }}{{ seq 2 4 }}{{ untilStep 0 6 2 }}"
  {{- (.Files.Glob "files/*").AsConfig | nindent 2 }}
---
# An empty document.
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: run, image: "migrate:1"}]}}}
---
apiVersion: v1
kind: Pod
metadata: {name: probe, annotations: {helm.sh/hook: test}}
