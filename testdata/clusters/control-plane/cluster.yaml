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
metadata: {name: key, namespace: vault}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: etcd, namespace: app}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: plain, namespace: kube-system}
---
apiVersion: v1
kind: Node
metadata: {name: master}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
---
apiVersion: v1
kind: Pod
metadata: {name: etcd-master, namespace: kube-system}
spec:
  serviceAccountName: plain
  nodeName: master
  containers: [{name: etcd, image: etcd, command: [etcd], volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, hostPath: {path: /var/lib/etcd}}]
---
apiVersion: v1
kind: Pod
metadata: {name: kube-apiserver-master, namespace: kube-system}
spec:
  serviceAccountName: plain
  nodeName: master
  containers: [{name: kube-apiserver, image: kube-apiserver, command: [kube-apiserver], volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, hostPath: {path: /etc/kubernetes/pki}}]
---
apiVersion: v1
kind: Pod
metadata: {name: agent-master, namespace: kube-system}
spec:
  serviceAccountName: plain
  nodeName: master
  containers: [{name: agent, image: agent, command: [agent], volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, hostPath: {path: /}}]
---
apiVersion: v1
kind: Pod
metadata: {name: agent-worker, namespace: kube-system}
spec:
  serviceAccountName: plain
  nodeName: worker
  containers: [{name: agent, image: agent, command: [agent], volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, hostPath: {path: /}}]
---
apiVersion: v1
kind: Pod
metadata: {name: etcd, namespace: app}
spec:
  serviceAccountName: etcd
  nodeName: worker
  containers: [{name: etcd, image: etcd, command: [etcd], volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, emptyDir: {}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: in-etcd, namespace: kube-system}
rules:
  - {apiGroups: [""], resources: [pods/exec], verbs: [create], resourceNames: [etcd-master]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: in-etcd, namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: in-etcd}
subjects: [{kind: User, name: in-etcd}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: in-server, namespace: kube-system}
rules:
  - {apiGroups: [""], resources: [pods/exec], verbs: [create], resourceNames: [kube-apiserver-master]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: in-server, namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: in-server}
subjects: [{kind: User, name: in-server}]
---
# The host of this pod holds etcd's data.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: on-master, namespace: kube-system}
rules:
  - {apiGroups: [""], resources: [pods/exec], verbs: [create], resourceNames: [agent-master]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: on-master, namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: on-master}
subjects: [{kind: User, name: on-master}]
---
# Gives nothing: this host has only a kubelet, whose pods name no Secret.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: on-worker, namespace: kube-system}
rules:
  - {apiGroups: [""], resources: [pods/exec], verbs: [create], resourceNames: [agent-worker]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: on-worker, namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: on-worker}
subjects: [{kind: User, name: on-worker}]
---
# Gives nothing: an application's own etcd holds no Secret.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: other-etcd, namespace: app}
rules:
  - {apiGroups: [""], resources: [pods/exec], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: other-etcd, namespace: app}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: other-etcd}
subjects: [{kind: User, name: other-etcd}]
---
# Gives nothing: the kubelet's identity is not the machine.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: as-master}
rules:
  - {apiGroups: [""], resources: [users], verbs: [impersonate], resourceNames: ["system:node:master"]}
  - {apiGroups: [""], resources: [groups], verbs: [impersonate], resourceNames: ["system:nodes"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: as-master}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: as-master}
subjects: [{kind: User, name: as-master}]
