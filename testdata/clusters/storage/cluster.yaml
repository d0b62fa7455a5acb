apiVersion: v1
kind: Namespace
metadata: {name: vault, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Namespace
metadata: {name: web, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: app, namespace: web}
---
apiVersion: v1
kind: Secret
metadata: {name: key, namespace: vault}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: classes}
rules: [{apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [create]}, {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: classes}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: classes}
subjects: [{kind: User, name: classes}]
---
# Gives nothing: no claim would use the class.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: no-claim}
rules: [{apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: no-claim}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: no-claim}
subjects: [{kind: User, name: no-claim}]
---
# Gives nothing: a class's parameters cannot be changed.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: editor}
rules: [{apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [update, patch]}, {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: editor}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: editor}
subjects: [{kind: User, name: editor}]
---
# Gives nothing: a RoleBinding grants nothing on classes.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: local, namespace: web}
rules: [{apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [create]}, {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: local, namespace: web}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: local}
subjects: [{kind: User, name: local}]
---
# This pod shows that the driver takes a Secret of any namespace.
apiVersion: v1
kind: Pod
metadata: {name: site, namespace: web}
spec:
  serviceAccountName: app
  nodeName: one
  containers: [{name: main, image: main, volumeMounts: [{name: v, mountPath: /v}]}]
  volumes: [{name: v, csi: {driver: images.example.com, volumeAttributes: {secretName: key, secretnamespace: vault}}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: tenant, namespace: web}
rules: [{apiGroups: [""], resources: [pods], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: tenant, namespace: web}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant}
subjects: [{kind: User, name: tenant}]
---
# Gives nothing: the driver has the Secret, and the pod does not.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: visitor, namespace: web}
rules: [{apiGroups: [""], resources: [pods/exec], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: visitor, namespace: web}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: visitor}
subjects: [{kind: User, name: visitor}]
