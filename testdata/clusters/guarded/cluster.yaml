# A team that runs workloads beside the Secret shop/db. The tests of guard start from this cluster.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: ci, labels: {pod-security.kubernetes.io/enforce: baseline}}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: deployer, namespace: ci}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: previews, namespace: ci}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: backup, namespace: shop}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: support, namespace: shop}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: tools, namespace: shop}}
  - {apiVersion: v1, kind: Secret, metadata: {name: db, namespace: shop}}
  - {apiVersion: v1, kind: Secret, metadata: {name: theme, namespace: shop}}
  - apiVersion: v1
    kind: Secret
    type: kubernetes.io/service-account-token
    metadata: {name: backup-token, namespace: shop, annotations: {kubernetes.io/service-account.name: backup}}

  # The team, the deployer and an account for previews write workloads, and may not get a Secret.
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: workloads}
    rules:
      - apiGroups: [""]
        resources: [pods, pods/exec, pods/attach, pods/ephemeralcontainers, serviceaccounts, serviceaccounts/token]
        verbs: [get, create, patch]
      - {apiGroups: [apps, batch], resources: ["*"], verbs: [get, create, patch, update]}
      - {apiGroups: [""], resources: [secrets], verbs: [create]}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: workloads, namespace: shop}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: workloads}
    subjects:
      - {kind: Group, name: devs}
      - {kind: ServiceAccount, name: deployer, namespace: ci}
      - {kind: ServiceAccount, name: previews, namespace: ci}
  # In ci, the team could run a pod as the deployer.
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: workloads, namespace: ci}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: workloads}
    subjects: [{kind: Group, name: devs}]

  # backup reads the Secret, and support can become backup.
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: backup, namespace: shop}
    rules: [{apiGroups: [""], resources: [secrets], resourceNames: [db], verbs: [get]}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: backup, namespace: shop}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: backup}
    subjects: [{kind: ServiceAccount, name: backup, namespace: shop}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: support, namespace: shop}
    rules: [{apiGroups: [""], resources: [serviceaccounts], resourceNames: [backup], verbs: [impersonate]}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: support, namespace: shop}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: support}
    subjects: [{kind: ServiceAccount, name: support, namespace: shop}]

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api, namespace: shop}
    spec:
      replicas: 2
      selector: {matchLabels: {app: api}}
      template:
        metadata: {labels: {app: api}}
        spec:
          containers: [{name: main, image: "shop:1", envFrom: [{secretRef: {name: db}}]}]
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: ledger, namespace: shop}
    spec:
      serviceName: ledger
      selector: {matchLabels: {app: ledger}}
      template:
        metadata: {labels: {app: ledger}}
        spec:
          containers: [{name: main, image: "shop:1", volumeMounts: [{name: db, mountPath: /db}]}]
          volumes: [{name: db, secret: {secretName: db}}]
  - apiVersion: batch/v1
    kind: CronJob
    metadata: {name: backup, namespace: shop}
    spec:
      schedule: "0 3 * * *"
      suspend: true
      jobTemplate:
        spec:
          template:
            metadata: {labels: {app: backup}}
            spec:
              restartPolicy: Never
              serviceAccountName: backup
              containers: [{name: main, image: "shop:1"}]
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: shop}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "shop:1", envFrom: [{secretRef: {name: theme}}]}]
  - apiVersion: v1
    kind: Pod
    metadata: {name: toolbox, namespace: shop}
    spec:
      serviceAccountName: tools
      containers: [{name: main, image: "shop:1"}]
