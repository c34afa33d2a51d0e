global: {region: north}
part: {enabled: true, size: 2}
second: {size: 3}
tags: {extra: false}
dropped: default
text: "{{ .Release.Name }} in {{ .Values.global.region }}"
