name: istio
title: Istio
docs: https://istio.io/latest/docs/ops/deployment/security-model/
controllers:
  - {name: istiod, images: [pilot], command: discovery}
stock:
  - accounts: [istiod, istiod-*]
    bindings: &bindings {istiod*: istiod*, istio-reader*: istio-reader*}
    routes: [pod-create, admission, certificate]
  - accounts: [istio-reader-service-account]
    bindings: *bindings
    routes: [read, admission, operator]
secrets:
  names: [cacerts, istio-ca-secret]
  marks: [istio/multiCluster]
