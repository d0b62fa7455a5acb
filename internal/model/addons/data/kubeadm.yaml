name: kubeadm
title: kubeadm
docs: https://kubernetes.io/docs/reference/setup-tools/kubeadm/implementation-details/
inServer: true
stock:
  # The group kubeadm:cluster-admins stands for the cluster's own people, so it is not here.
  - subjects: ["user:kube-apiserver-kubelet-client"]
    bindings: {"kubeadm:apiserver-kubelet-client": "system:kubelet-api-admin"}
    routes: [node-proxy]
  - subjects: ["group:system:bootstrappers:kubeadm:default-node-token"]
    bindings:
      "kubeadm:kubeadm-certs": "kubeadm:kubeadm-certs"
      "kubeadm:kubelet-bootstrap": "system:node-bootstrapper"
      "kubeadm:node-autoapprove-bootstrap": "system:certificates.k8s.io:certificatesigningrequests:nodeclient"
    routes: [read, certificate]
    secretNames: [kubeadm-certs]
