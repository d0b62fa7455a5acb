apiVersion: v1
kind: Namespace
metadata: {name: vault, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Namespace
metadata: {name: tools}
---
apiVersion: v1
kind: Namespace
metadata: {name: claims, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Namespace
metadata: {name: plain, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: app, namespace: vault}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: app, namespace: tools}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: app, namespace: claims}
---
apiVersion: v1
kind: Secret
metadata: {name: key, namespace: vault}
---
apiVersion: v1
kind: Node
metadata: {name: one}
---
apiVersion: v1
kind: Pod
metadata: {name: holder, namespace: vault}
spec:
  serviceAccountName: app
  nodeName: one
  containers: [{name: main, image: main, envFrom: [{secretRef: {name: key}}]}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: kubelet}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /var/lib/kubelet}, claimRef: {namespace: claims, name: kubelet}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: modules}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /lib/modules}, claimRef: {namespace: claims, name: modules}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pvc-1}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /data/pvc-1}, claimRef: {namespace: plain, name: pvc-1}}
---
apiVersion: v1
kind: Pod
metadata: {name: capability, namespace: tools}
spec:
  serviceAccountName: app
  nodeName: one
  containers: [{name: main, image: main, securityContext: {capabilities: {add: [SYS_MODULE]}}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: capability, namespace: tools}
rules: [{apiGroups: [""], resources: [pods/exec], verbs: [create], resourceNames: [capability]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: capability, namespace: tools}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: capability}
subjects: [{kind: User, name: capability}]
---
apiVersion: v1
kind: Pod
metadata: {name: socket, namespace: tools}
spec:
  serviceAccountName: app
  nodeName: one
  containers: [{name: main, image: main, volumeMounts: [{name: v, mountPath: /v, readOnly: true}]}]
  volumes: [{name: v, hostPath: {path: /var/run/docker.sock}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: socket, namespace: tools}
rules: [{apiGroups: [""], resources: [pods/exec], verbs: [create], resourceNames: [socket]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: socket, namespace: tools}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: socket}
subjects: [{kind: User, name: socket}]
---
apiVersion: v1
kind: Pod
metadata: {name: writable, namespace: tools}
spec:
  serviceAccountName: app
  nodeName: one
  containers: [{name: main, image: main, volumeMounts: [{name: v, mountPath: /v}]}]
  volumes: [{name: v, hostPath: {path: /lib/modules}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: writable, namespace: tools}
rules: [{apiGroups: [""], resources: [pods/exec], verbs: [create], resourceNames: [writable]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: writable, namespace: tools}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: writable}
subjects: [{kind: User, name: writable}]
---
apiVersion: v1
kind: Pod
metadata: {name: unknown, namespace: tools}
spec:
  serviceAccountName: app
  nodeName: one
  containers: [{name: main, image: main, volumeMounts: [{name: v, mountPath: /v, readOnly: true}]}]
  volumes: [{name: v, hostPath: {path: /srv/things}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: unknown, namespace: tools}
rules: [{apiGroups: [""], resources: [pods/exec], verbs: [create], resourceNames: [unknown]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: unknown, namespace: tools}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: unknown}
subjects: [{kind: User, name: unknown}]
---
apiVersion: v1
kind: Pod
metadata: {name: windows, namespace: tools}
spec:
  serviceAccountName: app
  nodeName: one
  containers: [{name: main, image: main}]
  hostNetwork: true
  securityContext: {windowsOptions: {hostProcess: true}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: windows, namespace: tools}
rules: [{apiGroups: [""], resources: [pods/exec], verbs: [create], resourceNames: [windows]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: windows, namespace: tools}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: windows}
subjects: [{kind: User, name: windows}]
---
apiVersion: v1
kind: Pod
metadata: {name: claim, namespace: claims}
spec:
  serviceAccountName: app
  nodeName: one
  containers: [{name: main, image: main, volumeMounts: [{name: v, mountPath: /v, readOnly: true}]}]
  volumes: [{name: v, persistentVolumeClaim: {claimName: kubelet}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: claim, namespace: claims}
rules: [{apiGroups: [""], resources: [pods/exec], verbs: [create], resourceNames: [claim]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: claim, namespace: claims}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: claim}
subjects: [{kind: User, name: claim}]
---
# Gives nothing: the capability is harmless, and the mount shows one harmless file.
apiVersion: v1
kind: Pod
metadata: {name: harmless, namespace: tools}
spec:
  serviceAccountName: app
  nodeName: one
  containers: [{name: main, image: main, securityContext: {capabilities: {add: [NET_RAW]}}, volumeMounts: [{name: v, mountPath: /v, subPath: localtime, readOnly: true}]}]
  volumes: [{name: v, hostPath: {path: /etc}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: harmless, namespace: tools}
rules: [{apiGroups: [""], resources: [pods/exec], verbs: [create], resourceNames: [harmless]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: harmless, namespace: tools}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: harmless}
subjects: [{kind: User, name: harmless}]
---
# Gives nothing: this path is harmless when it is read-only.
apiVersion: v1
kind: Pod
metadata: {name: harmless-claim, namespace: claims}
spec:
  serviceAccountName: app
  nodeName: one
  containers: [{name: main, image: main, volumeMounts: [{name: v, mountPath: /v, readOnly: true}]}]
  volumes: [{name: v, persistentVolumeClaim: {claimName: modules}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: harmless-claim, namespace: claims}
rules: [{apiGroups: [""], resources: [pods/exec], verbs: [create], resourceNames: [harmless-claim]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: harmless-claim, namespace: claims}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: harmless-claim}
subjects: [{kind: User, name: harmless-claim}]
---
# The new container can be privileged.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: debugger, namespace: tools}
rules: [{apiGroups: [""], resources: [pods/ephemeralcontainers], verbs: [patch], resourceNames: [harmless]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: debugger, namespace: tools}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: debugger}
subjects: [{kind: User, name: debugger}]
---
# Pod Security does not look into claims.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: claimant, namespace: claims}
rules: [{apiGroups: [""], resources: [pods], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: claimant, namespace: claims}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: claimant}
subjects: [{kind: User, name: claimant}]
---
# Its own namespace alone: the volume there is a provisioner's folder.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: tenant, namespace: plain}
rules: [{apiGroups: [""], resources: [pods], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: tenant, namespace: plain}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant}
subjects: [{kind: User, name: tenant}]
