apiVersion: v1
kind: Namespace
metadata: {name: app, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Namespace
metadata: {name: vault, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: app}
---
apiVersion: v1
kind: Secret
metadata: {name: key, namespace: vault}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: reader, namespace: app}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: idle, namespace: app}
---
# Becoming app/reader leads on to vault/key.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: vault}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get], resourceNames: [key]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader, namespace: vault}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: reader, namespace: app}]
---
# Each of these holds the token of an account that has no rights.
apiVersion: v1
kind: Secret
metadata: {name: patched, namespace: app, annotations: {kubernetes.io/service-account.name: idle}}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: Secret
metadata: {name: updated, namespace: app, annotations: {kubernetes.io/service-account.name: idle}}
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: patcher, namespace: app}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [patch], resourceNames: [patched]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: patcher, namespace: app}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: patcher}
subjects: [{kind: User, name: patcher}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: updater, namespace: app}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get, update], resourceNames: [updated]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: updater, namespace: app}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: updater}
subjects: [{kind: User, name: updater}]
---
# Gives nothing: the reply to an update holds only what was sent.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: no-read, namespace: app}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [update], resourceNames: [updated]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: no-read, namespace: app}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: no-read}
subjects: [{kind: User, name: no-read}]
---
# No other account: a Secret's type cannot change.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: opaque, namespace: app}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [patch], resourceNames: [db]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: opaque, namespace: app}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: opaque}
subjects: [{kind: User, name: opaque}]
