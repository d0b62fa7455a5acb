apiVersion: v1
kind: Namespace
metadata: {name: app, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Namespace
metadata: {name: by-status, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Namespace
metadata: {name: by-finalize, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Namespace
metadata: {name: fenced, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: app}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, namespace: app}
---
apiVersion: v1
kind: Node
metadata: {name: one}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: app}
spec:
  serviceAccountName: web
  nodeName: one
  containers: [{name: web, image: web, envFrom: [{secretRef: {name: db}}]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: by-status, namespace: by-status}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [create]}
  - {apiGroups: [""], resources: [namespaces/status], verbs: [update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: by-status, namespace: by-status}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: by-status}
subjects: [{kind: User, name: by-status}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: by-finalize, namespace: by-finalize}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [create]}
  - {apiGroups: [""], resources: [namespaces/finalize], verbs: [update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: by-finalize, namespace: by-finalize}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: by-finalize}
subjects: [{kind: User, name: by-finalize}]
---
# Its own namespace alone: finalize takes no patch.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: no-patch, namespace: fenced}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [create]}
  - {apiGroups: [""], resources: [namespaces/finalize], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: no-patch, namespace: fenced}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: no-patch}
subjects: [{kind: User, name: no-patch}]
---
# Gives nothing: it starts no pod.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: no-pods, namespace: fenced}
rules:
  - {apiGroups: [""], resources: [namespaces/status], verbs: [update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: no-pods, namespace: fenced}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: no-pods}
subjects: [{kind: User, name: no-pods}]
