# One object for each row of internal/model/kinds/kinds.yaml that has `secrets`, and for each shape that finds a reference.
# The annotation `links` says all that the object does with Secrets, as "HOW NAMESPACE/NAME, ...".
# The tests read this file, and apply it to a real server. They make the definitions of its custom kinds.

apiVersion: v1
kind: Namespace
metadata: {name: app}
---
# The shapes, on a kind that has no row.

# A guess counts only when it names a Secret of the input.
apiVersion: v1
kind: Secret
metadata:
  name: exists
  namespace: app
  annotations:
    links: ""
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: names
  namespace: app
  annotations:
    links: >-
      reference app/by-name, reference app/by-dashes, reference app/existing, reference other/beside,
      reference other/in-text
spec:
  tlsSecretName: by-name
  options: {secret-name: by-dashes}
  auth: {existingSecret: existing}
  remote: {secretName: beside, secretNamespace: other}
  joined: {secretName: other/in-text}
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: mappings
  namespace: app
  annotations:
    links: >-
      reference app/by-ref, reference app/by-key-ref, reference app/by-reference, reference app/listed,
      reference other/credentials, reference app/by-kind, reference app/by-type, reference app/by-selector,
      reference app/mounted, produces other/connection
spec:
  secretRef: {name: by-ref}
  password: {secretKeyRef: {name: by-key-ref, key: password}}
  hook: {secretReference: {name: by-reference}}
  pullSecrets: [{name: listed}]
  credentialsRef: {name: credentials, namespace: other}
  from: [{kind: Secret, name: by-kind}, {type: Secret, name: by-type}]
  token: {name: by-selector, key: token, optional: true}
  secrets: [{name: a-volume, secretName: mounted}]
  writeConnectionSecretToRef: {name: connection, namespace: other}
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: guess
  namespace: app
  annotations:
    links: reference app/exists
spec: {caSecret: exists, signingSecret: not-a-secrets-name}
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: parameter
  namespace: app
  annotations:
    links: reference app/exists
spec:
  parameters: [{name: TLS_SECRET, value: exists}, {name: CLIENT_SECRET, value: not-a-secrets-name}]
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: annotated
  namespace: app
  annotations:
    links: reference app/exists
    example.com/tls-secret: exists
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: false-friends
  namespace: app
  annotations:
    links: ""
spec:
  secretStoreRef: {name: exists, kind: SecretStore}
  secretRef: {name: exists, kind: VaultSecret}
  configMapKeyRef: {name: exists, key: a}
  valuesFrom: [{kind: ConfigMap, name: exists}]
  ca: {type: ConfigMap, name: exists, key: ca.crt}
  toleration: {name: exists, key: a, effect: NoSchedule}
  secretKey: exists
  secretName: Not a name
  env: [{name: MODE, value: exists}]
status: {secretName: exists}
---
# Built-in kinds.

apiVersion: v1
kind: ServiceAccount
metadata:
  name: builder
  namespace: app
  annotations:
    links: pull app/registry, token app/builder-token
imagePullSecrets: [{name: registry}]
secrets: [{name: builder-token}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: app
  annotations:
    links: reference app/exists
data: {api-token-secret-name: exists, client-secret: not-a-secrets-name}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: by-flag
  namespace: app
  annotations:
    links: reference app/exists
spec:
  selector: {matchLabels: {app: by-flag}}
  template:
    metadata: {labels: {app: by-flag}}
    spec:
      containers:
        - name: controller
          image: controller
          args: [--default-ssl-certificate=$(POD_NAMESPACE)/exists, --client-secret, not-a-secrets-name]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: by-variable
  namespace: app
  annotations:
    links: reference app/exists
spec:
  selector: {matchLabels: {app: by-variable}}
  template:
    metadata: {labels: {app: by-variable}}
    spec:
      containers:
        - name: controller
          image: controller
          env: [{name: WEBHOOK_SECRET_NAME, value: exists}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: app
  annotations:
    links: tls app/web-tls, reference app/users, reference other/clients, reference app/upstream
    nginx.ingress.kubernetes.io/auth-secret: users
    nginx.ingress.kubernetes.io/auth-tls-secret: other/clients
    nginx.ingress.kubernetes.io/proxy-ssl-secret: app/upstream
spec:
  defaultBackend: {service: {name: web, port: {number: 80}}}
  tls: [{secretName: web-tls}]
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: csi
  annotations:
    links: driver app/publish, driver app/stage, driver app/expand, reference app/attach
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi:
    driver: disk.example.com
    volumeHandle: a
    nodePublishSecretRef: {name: publish, namespace: app}
    nodeStageSecretRef: {name: stage, namespace: app}
    nodeExpandSecretRef: {name: expand, namespace: app}
    controllerPublishSecretRef: {name: attach, namespace: app}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: azure-file
  annotations:
    links: driver app/share
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  azureFile: {shareName: a, secretName: share, secretNamespace: app}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: cephfs
  annotations:
    links: driver app/cephfs
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  cephfs: {monitors: [a], secretRef: {name: cephfs, namespace: app}}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: cinder
  annotations:
    links: driver app/cinder
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  cinder: {volumeID: a, secretRef: {name: cinder, namespace: app}}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: flexvolume
  annotations:
    links: driver app/flexvolume
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  flexVolume: {driver: a, secretRef: {name: flexvolume, namespace: app}}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: iscsi
  annotations:
    links: driver app/iscsi
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  iscsi: {targetPortal: a, iqn: "iqn.2026-01.com.example:a", lun: 0, secretRef: {name: iscsi, namespace: app}}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: rbd
  annotations:
    links: driver app/rbd
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  rbd: {monitors: [a], image: a, secretRef: {name: rbd, namespace: app}}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: scaleio
  annotations:
    links: driver app/scaleio
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  scaleIO: {gateway: a, system: a, volumeName: a, secretRef: {name: scaleio, namespace: app}}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: storageos
  annotations:
    links: driver app/storageos
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  storageos: {volumeName: a, secretRef: {name: storageos, namespace: app}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: disks
  annotations:
    links: reference app/provisioner, reference */stage
provisioner: disk.example.com
parameters:
  csi.storage.k8s.io/provisioner-secret-name: provisioner
  csi.storage.k8s.io/provisioner-secret-namespace: app
  csi.storage.k8s.io/node-stage-secret-name: stage
  csi.storage.k8s.io/node-stage-secret-namespace: ${pvc.namespace}
---
# Kinds that write Secrets.

apiVersion: bitnami.com/v1alpha1
kind: SealedSecret
metadata:
  name: sealed
  namespace: app
  annotations:
    links: produces app/sealed
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: named
  namespace: app
  annotations:
    links: produces app/target, reference app/template
spec:
  secretStoreRef: {name: vault, kind: SecretStore}
  target:
    name: target
    template: {templateFrom: [{secret: {name: template, items: [{key: a}]}}]}
  data: [{secretKey: exists, remoteRef: {key: db}}]
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: unnamed
  namespace: app
  annotations:
    links: produces app/unnamed
spec: {target: {creationPolicy: Owner}}
---
apiVersion: external-secrets.io/v1
kind: ClusterExternalSecret
metadata:
  name: named
  annotations:
    links: produces */target
spec: {externalSecretName: copy, externalSecretSpec: {target: {name: target}}}
---
apiVersion: external-secrets.io/v1
kind: ClusterExternalSecret
metadata:
  name: renamed
  annotations:
    links: produces */copy
spec: {externalSecretName: copy}
---
apiVersion: external-secrets.io/v1
kind: ClusterExternalSecret
metadata:
  name: everywhere
  annotations:
    links: produces */everywhere
---
apiVersion: external-secrets.io/v1
kind: ClusterSecretStore
metadata:
  name: vault
  annotations:
    links: reference */vault-token, reference other/vault-ca
spec:
  provider:
    vault:
      auth: {tokenSecretRef: {name: vault-token, key: token}}
      caProvider: {type: Secret, name: vault-ca, namespace: other, key: ca.crt}
---
apiVersion: external-secrets.io/v1alpha1
kind: PushSecret
metadata:
  name: by-name
  namespace: app
  annotations:
    links: reference app/pushed
spec: {selector: {secret: {name: pushed}}}
---
apiVersion: external-secrets.io/v1alpha1
kind: PushSecret
metadata:
  name: by-label
  namespace: app
  annotations:
    links: reference app/*
spec: {selector: {secret: {selector: {matchLabels: {push: "true"}}}}}
---
apiVersion: secrets-store.csi.x-k8s.io/v1
kind: SecretProviderClass
metadata:
  name: synced
  namespace: app
  annotations:
    links: produces app/synced
spec: {secretObjects: [{secretName: synced, type: Opaque}]}
---
apiVersion: secrets.hashicorp.com/v1beta1
kind: VaultStaticSecret
metadata:
  name: db
  namespace: app
  annotations:
    links: produces app/static
spec: {destination: {name: static, create: true}}
---
apiVersion: secrets.hashicorp.com/v1beta1
kind: VaultDynamicSecret
metadata:
  name: db
  namespace: app
  annotations:
    links: produces app/dynamic
spec: {destination: {name: dynamic, create: true}}
---
apiVersion: secrets.hashicorp.com/v1beta1
kind: VaultPKISecret
metadata:
  name: db
  namespace: app
  annotations:
    links: produces app/pki
spec: {destination: {name: pki, create: true}}
---
apiVersion: secrets.hashicorp.com/v1beta1
kind: VaultAuth
metadata:
  name: login
  namespace: app
  annotations:
    links: reference app/role, reference app/jwt, reference app/aws
spec: {appRole: {secretRef: role}, jwt: {secretRef: jwt}, aws: {secretRef: aws}}
---
apiVersion: secrets.hashicorp.com/v1beta1
kind: VaultConnection
metadata:
  name: vault
  namespace: app
  annotations:
    links: reference app/vault-ca
spec: {caCertSecretRef: vault-ca}
---
apiVersion: onepassword.com/v1
kind: OnePasswordItem
metadata:
  name: item
  namespace: app
  annotations:
    links: produces app/item
---
apiVersion: clustersecret.io/v1
kind: ClusterSecret
metadata:
  name: shared
  annotations:
    links: produces */shared, reference app/original
data: {valueFrom: {secretKeyRef: {name: original, namespace: app}}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: web
  namespace: app
  annotations:
    links: produces app/web-tls, reference app/keystore
spec:
  secretName: web-tls
  issuerRef: {name: ca, kind: Issuer}
  keystores: {jks: {passwordSecretRef: {name: keystore, key: password}}}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: ca
  namespace: app
  annotations:
    links: reference app/root-ca
spec: {ca: {secretName: root-ca}}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: acme
  namespace: app
  annotations:
    links: produces app/account
spec: {acme: {privateKeySecretRef: {name: account}}}
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata:
  name: acme
  annotations:
    links: produces */account, reference */dns
spec:
  acme:
    privateKeySecretRef: {name: account}
    solvers: [{dns01: {cloudflare: {apiTokenSecretRef: {name: dns, key: token}}}}]
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: copy
  annotations:
    links: produces */pull, reference app/original
spec:
  rules:
    - generate: {kind: Secret, name: pull, namespace: "{{request.object.metadata.name}}", clone: {namespace: app, name: original}}
    - generate: {kind: ConfigMap, name: settings, namespace: app, clone: {namespace: other, name: settings}}
---
apiVersion: kyverno.io/v1
kind: Policy
metadata:
  name: copy
  namespace: app
  annotations:
    links: produces app/copy, reference app/original
spec:
  rules: [{generate: {kind: Secret, name: copy, namespace: app, clone: {namespace: app, name: original}}}]
---
# Gateways.

apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: web
  namespace: app
  annotations:
    links: tls app/web-tls, tls other/far-tls, tls app/client
spec:
  listeners:
    - tls: {certificateRefs: [{name: web-tls}, {kind: Secret, name: far-tls, namespace: other}, {kind: Vault, name: outside}]}
  tls: {backend: {clientCertificateRef: {name: client}}}
---
apiVersion: networking.istio.io/v1
kind: Gateway
metadata:
  name: mesh
  namespace: app
  annotations:
    links: tls */mesh-tls
spec: {servers: [{tls: {credentialName: mesh-tls}}]}
---
apiVersion: route.openshift.io/v1
kind: Route
metadata:
  name: web
  namespace: app
  annotations:
    links: tls app/web-tls
spec: {tls: {externalCertificate: {name: web-tls}}}
---
apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata:
  name: web
  namespace: app
  annotations:
    links: tls app/web-tls
spec: {tls: {secretName: web-tls}}
---
apiVersion: traefik.io/v1alpha1
kind: IngressRouteTCP
metadata:
  name: db
  namespace: app
  annotations:
    links: tls app/db-tls
spec: {tls: {secretName: db-tls}}
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  name: all
  namespace: app
  annotations:
    links: >-
      reference app/basic, reference app/digest, reference app/auth-ca, reference app/auth-cert, reference app/redis,
      reference app/redis-ca, reference app/redis-cert
spec:
  basicAuth: {secret: basic}
  digestAuth: {secret: digest}
  forwardAuth: {tls: {caSecret: auth-ca, certSecret: auth-cert}}
  rateLimit: {redis: {secret: redis, tls: {caSecret: redis-ca, certSecret: redis-cert}}}
---
apiVersion: traefik.io/v1alpha1
kind: ServersTransport
metadata:
  name: web
  namespace: app
  annotations:
    links: reference app/client, reference app/old-ca, reference app/ca
spec: {certificatesSecrets: [client], rootCAsSecrets: [old-ca], rootCAs: [{secret: ca}, {configMap: bundle}]}
---
apiVersion: traefik.io/v1alpha1
kind: ServersTransportTCP
metadata:
  name: db
  namespace: app
  annotations:
    links: reference app/client, reference app/old-ca, reference app/ca
spec:
  tls: {certificatesSecrets: [client], rootCAsSecrets: [old-ca], rootCAs: [{secret: ca}, {configMap: bundle}]}
---
apiVersion: traefik.io/v1alpha1
kind: TLSOption
metadata:
  name: mutual
  namespace: app
  annotations:
    links: reference app/clients
spec: {clientAuth: {secretNames: [clients]}}
---
# Operators that run pods.

apiVersion: monitoring.coreos.com/v1
kind: Alertmanager
metadata:
  name: main
  namespace: app
  annotations:
    links: >-
      reference app/alertmanager-main, reference app/pager, produces app/alertmanager-main-generated,
      produces app/alertmanager-main-tls-assets-0, produces app/alertmanager-main-web-config,
      produces app/alertmanager-main-cluster-tls-config
spec: {secrets: [pager]}
---
apiVersion: monitoring.coreos.com/v1
kind: Alertmanager
metadata:
  name: own
  namespace: app
  annotations:
    links: >-
      reference app/routes, produces app/alertmanager-own-generated, produces app/alertmanager-own-tls-assets-0,
      produces app/alertmanager-own-web-config, produces app/alertmanager-own-cluster-tls-config
spec: {configSecret: routes}
---
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata:
  name: main
  namespace: app
  annotations:
    links: >-
      reference app/etcd, reference app/scrapes, produces app/prometheus-main,
      produces app/prometheus-main-tls-assets-0, produces app/prometheus-main-web-config
spec: {secrets: [etcd], configMaps: [exists], additionalScrapeConfigs: {name: scrapes, key: jobs.yaml}}
---
apiVersion: monitoring.coreos.com/v1alpha1
kind: PrometheusAgent
metadata:
  name: edge
  namespace: app
  annotations:
    links: >-
      reference app/etcd, produces app/prom-agent-edge, produces app/prom-agent-edge-tls-assets-0,
      produces app/prom-agent-edge-web-config
spec: {secrets: [etcd]}
---
apiVersion: monitoring.coreos.com/v1
kind: ThanosRuler
metadata:
  name: main
  namespace: app
  annotations:
    links: produces app/thanos-ruler-main-tls-assets-0, produces app/thanos-ruler-main-web-config
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: web
  namespace: app
  annotations:
    links: reference app/metrics
spec:
  endpoints:
    - authorization: {credentials: {name: metrics, key: token}}
      tlsConfig: {ca: {configMap: {name: exists, key: ca.crt}}}
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: plain
  namespace: app
  annotations:
    links: >-
      produces app/plain-app, produces app/plain-superuser, produces app/plain-ca, produces app/plain-server,
      produces app/plain-replication
spec: {instances: 1}
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: own
  namespace: app
  annotations:
    links: >-
      produces app/own-ca, reference app/root, reference app/owner, reference app/server-ca, reference app/server,
      reference app/client-ca, reference app/replica, reference app/s3
spec:
  superuserSecret: {name: root}
  bootstrap: {initdb: {secret: {name: owner}}}
  certificates: {serverCASecret: server-ca, serverTLSSecret: server, clientCASecret: client-ca, replicationTLSSecret: replica}
  backup: {barmanObjectStore: {s3Credentials: {accessKeyId: {name: s3, key: id}}}}
  monitoring: {customQueriesConfigMap: [{name: exists, key: queries}]}
---
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata:
  name: bare
  namespace: app
  annotations:
    links: >-
      produces app/bare-cluster-ca, produces app/bare-cluster-ca-cert, produces app/bare-clients-ca,
      produces app/bare-clients-ca-cert, produces app/bare-cluster-operator-certs
---
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata:
  name: full
  namespace: app
  annotations:
    links: >-
      produces app/full-cluster-ca, produces app/full-cluster-ca-cert, produces app/full-clients-ca,
      produces app/full-clients-ca-cert, produces app/full-cluster-operator-certs,
      produces app/full-entity-topic-operator-certs, produces app/full-entity-user-operator-certs,
      produces app/full-cruise-control-certs, produces app/full-kafka-exporter-certs
spec: {entityOperator: {topicOperator: {}, userOperator: {}}, cruiseControl: {}, kafkaExporter: {}}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: orders
  namespace: app
  annotations:
    links: produces app/orders
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnect
metadata:
  name: connect
  namespace: app
  annotations:
    links: reference app/push, reference app/pull
spec: {build: {output: {pushSecret: push}}, template: {buildConfig: {pullSecret: pull}}}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: queue
  namespace: app
  annotations:
    links: reference app/queue
spec:
  secretTargetRef: [{parameter: password, name: queue, key: password}]
  azureKeyVault: {secrets: [{parameter: a, name: outside}]}
  awsSecretManager: {secrets: [{parameter: a, name: outside}]}
  hashiCorpVault: {secrets: [{parameter: a, key: a, path: outside}]}
---
apiVersion: keda.sh/v1alpha1
kind: ClusterTriggerAuthentication
metadata:
  name: queue
  annotations:
    links: reference */queue
spec:
  secretTargetRef: [{parameter: password, name: queue, key: password}]
  azureKeyVault: {secrets: [{parameter: a, name: outside}]}
  awsSecretManager: {secrets: [{parameter: a, name: outside}]}
  hashiCorpVault: {secrets: [{parameter: a, key: a, path: outside}]}
---
# Delivery and backups.

apiVersion: helm.cattle.io/v1
kind: HelmChart
metadata:
  name: web
  namespace: app
  annotations:
    links: produces app/chart-values-web, reference app/charts, reference app/values
spec: {authSecret: {name: charts}, valuesSecrets: [{name: values, keys: [values.yaml]}]}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
  namespace: app
  annotations:
    links: reference app/sops, reference app/remote, reference app/variables
spec:
  decryption: {provider: sops, secretRef: {name: sops}}
  kubeConfig: {secretRef: {name: remote}}
  postBuild: {substituteFrom: [{kind: Secret, name: variables}, {kind: ConfigMap, name: exists}]}
  patches: [{target: {kind: Secret, name: exists}}]
  healthChecks: [{kind: Secret, name: exists}]
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: web
  namespace: app
  annotations:
    links: reference app/values, reference app/db
spec: {valuesFrom: [{kind: Secret, name: values}], values: {auth: {existingSecret: db}}}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: apps
  namespace: app
  annotations:
    links: reference app/deploy-key, reference app/proxy, reference app/signers
spec: {secretRef: {name: deploy-key}, proxySecretRef: {name: proxy}, verify: {secretRef: {name: signers}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: web
  namespace: app
  annotations:
    links: ""
spec: {ignoreDifferences: [{kind: Secret, name: exists, jsonPointers: [/data]}]}
---
apiVersion: velero.io/v1
kind: BackupStorageLocation
metadata:
  name: default
  namespace: app
  annotations:
    links: reference app/cloud, reference app/bucket-ca
spec: {credential: {name: cloud, key: cloud}, objectStorage: {caCertRef: {name: bucket-ca, key: ca.crt}}}
