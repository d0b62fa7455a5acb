- name: stock
  runs: &stock [&reloader {name: tools/reloader, image: mirror.example.com/stakater/reloader:v1.4.0}]
  binds: &binding [&own sa:tools/reloader reloader-role-binding reloader-role]
  findings: [sa:tools/reloader cluster-wide-secret-access reloader]

- name: a look-alike image
  runs: [{<<: *reloader, image: "example.com/not-stakater/reloader:v1.4.0"}]
  binds: *binding
  findings: &unfolded [sa:tools/reloader cluster-wide-secret-access]

- name: nothing runs
  binds: *binding
  findings: *unfolded

- name: it runs in another namespace
  runs: [{<<: *reloader, name: dev/reloader}]
  binds: *binding
  findings: *unfolded

- name: an extra binding
  runs: *stock
  binds: [*own, sa:tools/reloader debugging cluster-admin]
  findings: *unfolded

- name: the stock binding with another role
  runs: *stock
  binds: [sa:tools/reloader reloader-role-binding cluster-admin]
  findings: *unfolded

- name: another workload on the account
  runs: [*reloader, {name: tools/report, account: reloader, image: example.com/report:1}]
  binds: *binding
  findings: *unfolded

- name: another account in the stock binding
  runs: *stock
  binds: [sa:tools/report reloader-role-binding reloader-role]
  findings: [sa:tools/report cluster-wide-secret-access]

- name: a controller that only its name tells
  runs: [{name: flux-system/kustomize-controller, image: example.com/own-build:1}]
  binds: [sa:flux-system/kustomize-controller cluster-reconciler cluster-admin]
  findings: [sa:flux-system/kustomize-controller cluster-wide-secret-access]

- name: a local account that reaches the controller's token
  runs: &cert-manager
    - {name: certs/cert-manager, image: jetstack/cert-manager-controller:v1.18.0}
    - {name: certs/cert-manager-webhook, image: jetstack/cert-manager-webhook:v1.18.0}
  binds:
    - &issuers sa:certs/cert-manager cert-manager-controller-issuers cert-manager-controller-issuers
    - sa:certs/cert-manager-webhook cert-manager-webhook cert-manager-webhook certs
  objects:
    - apiVersion: v1
      kind: Secret
      type: kubernetes.io/service-account-token
      metadata: {name: token, namespace: certs, annotations: {kubernetes.io/service-account.name: cert-manager}}
  findings:
    - &controller sa:certs/cert-manager cluster-wide-secret-access cert-manager
    - sa:certs/cert-manager-webhook cluster-wide-secret-access cert-manager

- name: a local account with a wider reach
  runs: *cert-manager
  binds: [*issuers, sa:certs/cert-manager-webhook cert-manager-webhook cert-manager-webhook]
  findings: [*controller, sa:certs/cert-manager-webhook cluster-wide-secret-access]

- name: providers' identities
  binds:
    - user:eks:addon-manager eks:addon-cluster-admin cluster-admin
    - user:aks-support aks-service-rolebinding aks-service
    - user:system:gke-common-webhooks system:gke-common-webhooks system:gke-common-webhooks
    - sa:kube-system/helm-traefik helm-kube-system-traefik cluster-admin
    - sa:openshift-cluster-version/default cluster-version-operator cluster-admin
  findings:
    - user:eks:addon-manager cluster-wide-secret-access eks
    - user:aks-support cluster-wide-secret-access aks
    - user:system:gke-common-webhooks cluster-wide-secret-access gke
    - sa:kube-system/helm-traefik cluster-wide-secret-access k3s
    - sa:openshift-cluster-version/default cluster-wide-secret-access openshift

- name: the customer's identities on those platforms
  binds:
    - user:mallory eks:addon-cluster-admin cluster-admin
    - user:eks:node-manager debugging cluster-admin
    - user:clusterAdmin aks-cluster-admin-binding cluster-admin
    - group:kubeadm:cluster-admins kubeadm:cluster-admins cluster-admin
    - sa:kube-system/helm-shop helm-kube-system-shop cluster-admin
    - sa:openshift-gitops/ci cluster-admin-0 cluster-admin
  findings:
    - user:mallory cluster-wide-secret-access
    - user:eks:node-manager cluster-wide-secret-access
    - user:clusterAdmin cluster-wide-secret-access
    - group:kubeadm:cluster-admins cluster-wide-secret-access
    - sa:kube-system/helm-shop cluster-wide-secret-access
    - sa:openshift-gitops/ci cluster-wide-secret-access
