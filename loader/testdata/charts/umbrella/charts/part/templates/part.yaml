apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "helpers.name" . }}
data: {size: "{{ .Values.size }}", region: {{ .Values.global.region }}}
