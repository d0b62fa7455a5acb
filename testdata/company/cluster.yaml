# A small company, with Flux, External Secrets and three teams. Its planted mistakes are the bindings tmp-debug-bob,
# jenkins and etl-read, sa:ci/runner beside Jenkins, Flux with no lock-down, and the ClusterSecretStore shared.
apiVersion: v1
kind: Namespace
metadata: {name: ci}
---
apiVersion: v1
kind: Namespace
metadata: {name: flux-system}
---
apiVersion: v1
kind: Namespace
metadata: {name: external-secrets}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: platform-admins}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: Group, name: "oidc:platform-admins"}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: kustomize-controller, namespace: flux-system}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: kustomize-controller, namespace: flux-system}
spec:
  selector: {matchLabels: {app: kustomize-controller}}
  template:
    metadata: {labels: {app: kustomize-controller}}
    spec:
      serviceAccountName: kustomize-controller
      containers: [{name: main, image: "fluxcd/kustomize-controller:v1.6.0", args: [--watch-all-namespaces=true]}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: helm-controller, namespace: flux-system}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: helm-controller, namespace: flux-system}
spec:
  selector: {matchLabels: {app: helm-controller}}
  template:
    metadata: {labels: {app: helm-controller}}
    spec:
      serviceAccountName: helm-controller
      containers: [{name: main, image: "fluxcd/helm-controller:v1.3.0", args: [--watch-all-namespaces=true]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: cluster-reconciler-flux-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, namespace: flux-system, name: kustomize-controller}, {kind: ServiceAccount, namespace: flux-system, name: helm-controller}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: external-secrets, namespace: external-secrets}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: external-secrets, namespace: external-secrets}
spec:
  selector: {matchLabels: {app: external-secrets}}
  template:
    metadata: {labels: {app: external-secrets}}
    spec:
      serviceAccountName: external-secrets
      containers: [{name: main, image: "external-secrets/external-secrets:v2.9.0"}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: external-secrets-controller}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: external-secrets-controller}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: external-secrets-controller}
subjects: [{kind: ServiceAccount, namespace: external-secrets, name: external-secrets}]
---
apiVersion: external-secrets.io/v1
kind: ClusterSecretStore
metadata: {name: shared}
spec:
  provider:
    kubernetes:
      remoteNamespace: payments-prod
      auth: {serviceAccount: {name: external-secrets, namespace: external-secrets}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: developer}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get, list]}
  - {apiGroups: [apps], resources: [deployments], verbs: [create, patch]}
  - {apiGroups: [kustomize.toolkit.fluxcd.io], resources: [kustomizations], verbs: [create]}
  - {apiGroups: [external-secrets.io], resources: [externalsecrets], verbs: [create]}
---
apiVersion: v1
kind: Namespace
metadata: {name: payments-prod, labels: {team: payments}}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: payments-prod}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: api, namespace: payments-prod}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: payments-prod}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      serviceAccountName: api
      containers: [{name: main, image: "payments:1", envFrom: [{secretRef: {name: db}}]}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: payments-deployer, namespace: ci}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: team, namespace: payments-prod}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: developer}
subjects: [{kind: Group, name: "oidc:payments-devs"}]
---
apiVersion: v1
kind: Namespace
metadata: {name: search-prod, labels: {team: search}}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: search-prod}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: api, namespace: search-prod}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: search-prod}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      serviceAccountName: api
      containers: [{name: main, image: "search:1", envFrom: [{secretRef: {name: db}}]}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: search-deployer, namespace: ci}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: team, namespace: search-prod}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: developer}
subjects: [{kind: Group, name: "oidc:search-devs"}]
---
apiVersion: v1
kind: Namespace
metadata: {name: data-staging, labels: {team: data}}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: data-staging}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: worker, namespace: data-staging}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: worker, namespace: data-staging}
spec:
  selector: {matchLabels: {app: worker}}
  template:
    metadata: {labels: {app: worker}}
    spec:
      serviceAccountName: worker
      containers: [{name: main, image: "data:1", envFrom: [{secretRef: {name: db}}]}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: data-deployer, namespace: ci}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: team, namespace: data-staging}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: developer}
subjects: [{kind: Group, name: "oidc:data-devs"}]
---
apiVersion: v1
kind: Secret
metadata: {name: billing, namespace: payments-prod}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: tmp-debug-bob}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: User, name: "oidc:bob@example.com"}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: jenkins, namespace: ci}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: jenkins}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, namespace: ci, name: jenkins}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: runner, namespace: ci}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: runner}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: runner, namespace: ci}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: runner}
subjects: [{kind: ServiceAccount, namespace: ci, name: runner}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: reader}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: etl-read, namespace: payments-prod}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
subjects: [{kind: ServiceAccount, namespace: data-staging, name: worker}]
