apiVersion: v1
kind: Namespace
metadata: {name: vault, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Secret
metadata: {name: key, namespace: vault}
---
apiVersion: v1
kind: Secret
metadata: {name: other, namespace: vault}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: joiners, namespace: vault}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get], resourceNames: [key]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: joiners, namespace: vault}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: joiners}
subjects: [{kind: Group, name: "system:bootstrappers"}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: workers, namespace: vault}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get], resourceNames: [other]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: workers, namespace: vault}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: workers}
subjects: [{kind: Group, name: "system:bootstrappers:workers"}]
---
# It names no further group. The test adds the secret half of the token.
apiVersion: v1
kind: Secret
metadata: {name: bootstrap-token-joiner, namespace: kube-system}
type: bootstrap.kubernetes.io/token
stringData: {token-id: joiner, usage-bootstrap-authentication: "true"}
---
# The API server looks for tokens in kube-system alone.
apiVersion: v1
kind: Secret
metadata: {name: bootstrap-token-astray, namespace: vault}
type: bootstrap.kubernetes.io/token
stringData: {token-id: astray, usage-bootstrap-authentication: "true"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: finder, namespace: kube-system}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get], resourceNames: [bootstrap-token-joiner]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: finder, namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: finder}
subjects: [{kind: User, name: finder}]
---
# It chooses the token and its groups, so it needs to read nothing.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: writer, namespace: kube-system}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: writer, namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: writer}
subjects: [{kind: User, name: writer}]
---
# That Secret alone.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: astray, namespace: vault}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [get], resourceNames: [bootstrap-token-astray]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: astray, namespace: vault}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: astray}
subjects: [{kind: User, name: astray}]
---
# Gives nothing.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: elsewhere, namespace: vault}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: elsewhere, namespace: vault}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: elsewhere}
subjects: [{kind: User, name: elsewhere}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: rewriter, namespace: kube-system}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [update], resourceNames: [bootstrap-token-joiner]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: rewriter, namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rewriter}
subjects: [{kind: User, name: rewriter}]
---
apiVersion: v1
kind: Secret
metadata: {name: bootstrap-token-opaque, namespace: kube-system}
---
# Gives nothing: that Secret has another type, which cannot change.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: no-token, namespace: kube-system}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [update], resourceNames: [bootstrap-token-opaque]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: no-token, namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: no-token}
subjects: [{kind: User, name: no-token}]
