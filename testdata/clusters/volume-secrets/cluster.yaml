apiVersion: v1
kind: Namespace
metadata: {name: app, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Namespace
metadata: {name: storage, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Secret
metadata: {name: stage, namespace: storage}
---
apiVersion: v1
kind: Secret
metadata: {name: expand, namespace: storage}
---
apiVersion: v1
kind: Secret
metadata: {name: controller, namespace: storage}
---
apiVersion: v1
kind: Secret
metadata: {name: provisioner, namespace: storage}
---
apiVersion: v1
kind: Secret
metadata: {name: unclaimed, namespace: storage}
---
apiVersion: v1
kind: Secret
metadata: {name: spare, namespace: storage}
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
kind: Node
metadata: {name: two}
---
# Only the driver reads this Secret, with rights of its own.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: shares}
provisioner: shares.example.com
parameters: {csi.storage.k8s.io/provisioner-secret-name: provisioner, csi.storage.k8s.io/provisioner-secret-namespace: storage}
---
# A kubelet needs the Secrets of a node's operations, and not those of the controller's.
apiVersion: v1
kind: PersistentVolume
metadata: {name: share}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  storageClassName: shares
  claimRef: {namespace: app, name: share}
  csi:
    driver: shares.example.com
    volumeHandle: share
    nodeStageSecretRef: {namespace: storage, name: stage}
    nodeExpandSecretRef: {namespace: storage, name: expand}
    controllerPublishSecretRef: {namespace: storage, name: controller}
---
# No pod mounts this one.
apiVersion: v1
kind: PersistentVolume
metadata: {name: unclaimed}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  csi: {driver: shares.example.com, volumeHandle: unclaimed, nodeStageSecretRef: {namespace: storage, name: unclaimed}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: share, namespace: app}
spec: {accessModes: [ReadWriteMany], storageClassName: shares, volumeName: share, resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: app}
spec:
  serviceAccountName: web
  nodeName: one
  containers: [{name: web, image: web, volumeMounts: [{name: share, mountPath: /share}]}]
  volumes: [{name: share, persistentVolumeClaim: {claimName: share}}]
---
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
---
# Gives nothing: that node mounts no volume.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: as-two}
rules:
  - {apiGroups: [""], resources: [users], verbs: [impersonate], resourceNames: ["system:node:two"]}
  - {apiGroups: [""], resources: [groups], verbs: [impersonate], resourceNames: ["system:nodes"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: as-two}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: as-two}
subjects: [{kind: User, name: as-two}]
---
# Gives nothing: a volume's Secret is not in the pod.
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
