apiVersion: v1
kind: Namespace
metadata: {name: app, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: app}
---
apiVersion: v1
kind: Secret
metadata: {name: other, namespace: app}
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
# The rights that kubeadm gives to the holders of its tokens.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: joiner}
rules:
  - {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests], verbs: [create, get]}
  - {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests/nodeclient], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: joiner}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: joiner}
subjects: [{kind: User, name: joiner}]
---
# Gives nothing: nobody approves its request.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: no-approval}
rules:
  - {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests], verbs: [create, get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: no-approval}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: no-approval}
subjects: [{kind: User, name: no-approval}]
---
# Gives nothing: this approves only a node's request for its own name.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: renewer}
rules:
  - {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests], verbs: [create, get]}
  - {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests/selfnodeclient], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: renewer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: renewer}
subjects: [{kind: User, name: renewer}]
---
# Gives nothing: it cannot send a request.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: no-request}
rules:
  - {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests/nodeclient], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: no-request}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: no-request}
subjects: [{kind: User, name: no-request}]
