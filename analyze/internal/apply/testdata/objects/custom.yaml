apiVersion: example.com/v1
kind: Database
metadata: {name: web}
spec: {engine: postgres}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: web, labels: {app: web}}
spec:
  engine: mysql
  replicas: 3
  region: eu-1
  tags: [a, b]
  users: [{name: app, role: writer}]
  backup: {enabled: true, keep: 14}
  settings: {mode: fast}
  extra: {any: {thing: 1}}
status: {phase: Ready}
