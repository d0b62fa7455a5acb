# The resources that routes are made of, by API group. Google's permissions and Azure's data actions become rules for these
# alone. A route that needs another resource adds it here.
resources:
  core: >-
    configmaps namespaces nodes persistentvolumeclaims persistentvolumes pods replicationcontrollers secrets serviceaccounts users groups
  apps: daemonsets deployments replicasets statefulsets
  batch: cronjobs jobs
  rbac.authorization.k8s.io: clusterrolebindings clusterroles rolebindings roles
  certificates.k8s.io: certificatesigningrequests
  admissionregistration.k8s.io: mutatingwebhookconfigurations validatingwebhookconfigurations
  networking.k8s.io: ingresses
  storage.k8s.io: storageclasses
