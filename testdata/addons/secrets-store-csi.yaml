- name: stock
  runs: [{name: csi/driver, image: registry.k8s.io/csi-secrets-store/driver:v1.5.0}]
  may:
    - user:dev create secretproviderclasses.secrets-store.csi.x-k8s.io dev
    - user:viewer get secretproviderclasses.secrets-store.csi.x-k8s.io dev
  want: [user:dev conditional dev/* operator/secrets-store-csi]
