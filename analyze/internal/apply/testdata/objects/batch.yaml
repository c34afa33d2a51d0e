apiVersion: batch/v1
kind: Job
metadata: {name: web}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: web, image: "web:1.0"}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: web}
spec:
  suspend: true
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  ttlSecondsAfterFinished: 60
  successPolicy: {rules: [{succeededIndexes: 0-2, succeededCount: 2}]}
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {containerName: web, operator: In, values: [1, 2]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
  template: {metadata: {labels: {app: web}}, spec: {restartPolicy: Never, containers: [{name: web, image: "web:1.0"}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: web}
spec:
  schedule: 0 3 * * *
  jobTemplate:
    spec:
      template: {metadata: {labels: {app: web}}, spec: {restartPolicy: Never, containers: [{name: web, image: "web:1.0"}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: web}
spec:
  schedule: "@daily"
  timeZone: Europe/Paris
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 1
  jobTemplate:
    metadata: {labels: {app: web}}
    spec:
      backoffLimit: 2
      template: {metadata: {labels: {app: web}}, spec: {restartPolicy: Never, containers: [{name: web, image: "web:1.0"}]}}
