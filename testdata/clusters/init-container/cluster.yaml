apiVersion: v1
kind: Namespace
metadata: {name: app, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Secret
metadata: {name: migration, namespace: app}
---
apiVersion: v1
kind: Secret
metadata: {name: sidecar, namespace: app}
---
apiVersion: v1
kind: Secret
metadata: {name: web, namespace: app}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, namespace: app}
---
apiVersion: v1
kind: Node
metadata: {name: one}
---
# The first init container ends before the pod starts. The second is a sidecar, and stays.
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: app}
spec:
  serviceAccountName: web
  nodeName: one
  initContainers:
    - {name: migrate, image: migrate, envFrom: [{secretRef: {name: migration}}]}
    - {name: proxy, image: proxy, restartPolicy: Always, envFrom: [{secretRef: {name: sidecar}}]}
  containers: [{name: web, image: web, envFrom: [{secretRef: {name: web}}]}]
---
# Not the Secret of the container that has ended.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: visitor, namespace: app}
rules:
  - {apiGroups: [""], resources: [pods/exec], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: visitor, namespace: app}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: visitor}
subjects: [{kind: User, name: visitor}]
---
# A node fetches all three for as long as it has the pod.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: as-one}
rules:
  - {apiGroups: [""], resources: [users], verbs: [impersonate], resourceNames: ["system:node:one"]}
  - {apiGroups: [""], resources: [groups], verbs: [impersonate], resourceNames: ["system:nodes"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: as-one}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: as-one}
subjects: [{kind: User, name: as-one}]
