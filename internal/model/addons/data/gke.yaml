name: gke
title: GKE
docs: https://cloud.google.com/kubernetes-engine/docs/concepts/access-control
inServer: true
stock:
  - subjects: ["user:system:cloud-controller-manager", "user:system:controller:glbc", "user:system:gke-*", "user:system:gcp-controller-manager", "user:system:kubestore-collector"]
    bindings:
      "system:cloud-controller-manager": "system:cloud-controller-manager"
      "system:controller:glbc": "system:controller:glbc"
      "system:gke-*": "system:gke-*"
      "system:gcp-controller-manager": "system:gcp-controller-manager"
      "system:kubestore-collector": "system:kubestore-collector"
    routes: ["*"]
  - subjects: ["user:kube-apiserver"]
    bindings: {"*kubelet-api-admin": "*kubelet-api-admin"}
    routes: [node-proxy]
  # Google's service agents, with the roles that are made for them. The default service account of Compute Engine is the customer's own.
  - subjects:
      - "user:service-*@container-engine-robot.iam.gserviceaccount.com"
      - "user:service-*@cloudcomposer-accounts.iam.gserviceaccount.com"
      - "user:service-*@dataproc-accounts.iam.gserviceaccount.com"
      - "user:service-*@gcp-sa-*.iam.gserviceaccount.com"
    bindings: {"serviceAccount:*": "roles/*erviceAgent"}
    routes: ["*"]
  - subjects: ["user:*@cloudservices.gserviceaccount.com"]
    bindings: {"serviceAccount:*+roles/editor": roles/editor}
    routes: ["*"]
