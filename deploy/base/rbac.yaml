apiVersion: v1
kind: ServiceAccount
metadata:
  name: secret-audit
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: secret-audit
rules:
  - apiGroups: [""]
    resources: [configmaps, namespaces, nodes, persistentvolumes, pods, replicationcontrollers, serviceaccounts]
    verbs: [list]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [list]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [list]
  - apiGroups: [user.openshift.io]
    resources: [groups]
    verbs: [list]
  # `make update` writes these groups, from the kinds and add-ons that are built in.
  - apiGroups:
      - apiextensions.crossplane.io
      - apps.openshift.io
      - argoproj.io
      - bitnami.com
      - build.openshift.io
      - cert-manager.io
      - external-secrets.io
      - gateway.networking.k8s.io
      - generators.external-secrets.io
      - helm.cattle.io
      - helm.toolkit.fluxcd.io
      - kafka.strimzi.io
      - keda.sh
      - kustomize.toolkit.fluxcd.io
      - kyverno.io
      - monitoring.coreos.com
      - networking.istio.io
      - notification.toolkit.fluxcd.io
      - onepassword.com
      - ops.crossplane.io
      - pkg.crossplane.io
      - policies.kyverno.io
      - postgresql.cnpg.io
      - secrets-store.csi.x-k8s.io
      - secrets.hashicorp.com
      - serving.knative.dev
      - source.toolkit.fluxcd.io
      - tekton.dev
      - traefik.io
      - velero.io
    resources: ["*"]
    verbs: [list]
  # Other custom resources name Secrets too. Add your groups by name: "*" would include Secrets themselves.
  - apiGroups:
      - core.strimzi.io
      - eventing.keda.sh
      - extensions.istio.io
      - hub.traefik.io
      - image.toolkit.fluxcd.io
      - protection.crossplane.io
      - security.istio.io
      - telemetry.istio.io
    resources: ["*"]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: secret-audit
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: secret-audit}
subjects:
  - {kind: ServiceAccount, namespace: secret-audit, name: secret-audit}
