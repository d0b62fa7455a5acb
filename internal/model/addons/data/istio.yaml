name: istio
title: Istio
docs: https://istio.io/latest/docs/ops/deployment/security-model/
controllers:
  - {name: istiod, images: [pilot], command: discovery}
stock:
  - accounts: [istiod, istiod-*, istio-reader-service-account]
    bindings: {istiod*: istiod*, istio-reader*: istio-reader*}
secrets:
  names: [cacerts, istio-ca-secret]
  marks: [istio/multiCluster]
