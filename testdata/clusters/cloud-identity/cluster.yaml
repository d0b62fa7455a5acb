# Accounts whose cloud identities have rights in the cluster, and look-alikes whose identities have none.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: jobs, labels: {pod-security.kubernetes.io/enforce: baseline}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: prod}}
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: on-aws
      namespace: jobs
      annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::111122223333:role/teams/release"}
    automountServiceAccountToken: false
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: in-another-aws-account
      namespace: jobs
      annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::444455556666:role/release"}
  - apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: on-google
      namespace: jobs
      annotations: {iam.gke.io/gcp-service-account: release@shop.iam.gserviceaccount.com}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: federated, namespace: jobs}}
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: aws-auth, namespace: kube-system}
    data:
      mapRoles: |
        - {rolearn: "arn:aws:iam::111122223333:role/release", username: release, groups: [releasers]}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: releasers, namespace: prod}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
    subjects:
      - {kind: Group, name: releasers}
      - {kind: User, name: release@shop.iam.gserviceaccount.com}
      - {kind: User, name: "serviceAccount:shop.svc.id.goog[jobs/federated]"}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: reader, namespace: prod}
    rules: [{apiGroups: [""], resources: [secrets], verbs: [get]}]

  # The pod has no token of the cluster, and the cloud gives it one of its own.
  - apiVersion: v1
    kind: Pod
    metadata: {name: runner, namespace: jobs}
    spec:
      serviceAccountName: on-aws
      containers: [{name: main, image: runner}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: exec, namespace: jobs}
    rules: [{apiGroups: [""], resources: [pods/exec], verbs: [create]}]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: exec, namespace: jobs}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: exec}
    subjects: [{kind: User, name: sam}]
