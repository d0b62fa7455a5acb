# The Secrets are as `kubectl get -o yaml` shows them.
apiVersion: v1
kind: Secret
metadata:
  name: db
  namespace: prod
  resourceVersion: "1"
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"v1","kind":"Secret","metadata":{"name":"db","namespace":"prod"},"stringData":{"password":"made-up-0ld-4a7"}}
data:
  password: bWFkZS11cC1uM3ctOWMy
---
apiVersion: v1
kind: Secret
metadata:
  name: payments
  namespace: prod
  resourceVersion: "2"
data:
  api-key: bWFkZS11cC1wNHktNzFl
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: api
  namespace: prod
data:
  LOG_LEVEL: info
  DB_PASSWORD_FILE: /run/secrets/db/password
  app.yaml: |
    cache:
      host: redis.prod.svc
      password: made-up-c4che-55d
    mail:
      password: ${SMTP_PASSWORD}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: api
  namespace: prod
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
  namespace: prod
spec:
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      serviceAccountName: api
      containers:
        - name: api
          image: example.com/shop/api:1.4
          env:
            - name: PAYMENTS_KEY
              valueFrom:
                secretKeyRef: {name: payments, key: api-key}
          volumeMounts:
            - {name: config, mountPath: /etc/api}
            - {name: db, mountPath: /run/secrets/db}
      volumes:
        - name: config
          configMap: {name: api}
        - name: db
          secret: {secretName: db, defaultMode: 0400}
