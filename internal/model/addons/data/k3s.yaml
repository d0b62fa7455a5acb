name: k3s
title: k3s or RKE2
docs: https://docs.k3s.io/add-ons/helm
inServer: true
controllers:
  - {name: helm-controller, images: [rancher/helm-controller]}
settings:
  watched: {flag: --namespace, env: NAMESPACE, default: "*"}
  cluster-admin: {flag: --job-cluster-role, env: JOB_CLUSTER_ROLE, is: cluster-admin, default: cluster-admin}
routes:
  # The chart's Job runs an image of the writer's choice, under an account that is bound to cluster-admin.
  - &chart
    group: helm.cattle.io
    kinds: [HelmChart]
    when: [watched, cluster-admin]
    gives: cluster
    opens: the Helm controller binds the Job of each chart in that namespace to cluster-admin
  - {<<: *chart, kinds: [HelmChartConfig], if: a HelmChart of that name has values that deploy anything}
  - {<<: *chart, when: [watched], gives: pods, opens: ""}
stock:
  - subjects: ["user:system:k3s-controller", "user:k3s-cloud-controller-manager", "user:system:rke2-controller", "user:rke2-cloud-controller-manager"]
    bindings: {"system:k3s-controller": "system:k3s-controller", k3s-cloud-controller-manager: k3s-cloud-controller-manager, "system:rke2-controller": "system:rke2-controller", rke2-cloud-controller-manager: rke2-cloud-controller-manager}
    routes: [pod-create]
  - subjects: ["user:kube-apiserver"]
    bindings: {kube-apiserver-kubelet-admin: "system:kubelet-api-admin"}
    routes: [node-proxy]
  - subjects: ["sa:kube-system/local-path-provisioner-service-account"]
    bindings: {local-path-provisioner-bind: local-path-provisioner-role}
    routes: [pod-create]
  - subjects: ["sa:kube-system/helm-traefik", "sa:kube-system/helm-traefik-crd", "sa:kube-system/helm-rke2-*"]
    bindings: {helm-kube-system-traefik: cluster-admin, helm-kube-system-traefik-crd: cluster-admin, helm-kube-system-rke2-*: cluster-admin}
    routes: ["*"]
