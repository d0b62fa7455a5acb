# Written by "make update". "kubectl secret-audit role" prints the role for the custom resources of your own cluster.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: secret-audit-full
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: secret-audit-full
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list]
  - apiGroups: [clustersecret.io]
    resources: [clustersecrets]
    verbs: [list]
  - apiGroups: [route.openshift.io]
    resources: [routes]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: secret-audit-full
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: secret-audit-full}
subjects:
  - {kind: ServiceAccount, namespace: secret-audit, name: secret-audit-full}
