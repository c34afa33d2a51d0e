apiVersion: v1
kind: Service
metadata:
  name: pg
  namespace: db
spec:
  clusterIP: None
  selector:
    app: pg
  ports:
  - name: sql
    port: 5432
    targetPort: sql
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: pg
  namespace: db
spec:
  replicas: 2
  serviceName: pg
  selector:
    matchLabels:
      app: pg
  template:
    metadata:
      labels:
        app: pg
    spec:
      serviceAccountName: pg-admin
      containers:
      - name: pg
        image: postgres:16.2
        ports:
        - name: sql
          containerPort: 5432
        env:
        - name: POSTGRES_PASSWORD
          valueFrom:
            secretKeyRef:
              name: pg
              key: password
        resources:
          requests:
            cpu: 1000m
            memory: 2Gi
        readinessProbe:
          exec:
            command: [pg_isready]
        volumeMounts:
        - name: data
          mountPath: /var/lib/postgresql/data
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests:
          storage: 10Gi
