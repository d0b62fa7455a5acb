name: knative-serving
title: Knative Serving
docs: https://knative.dev/docs/serving/
controllers:
  - {name: controller, images: [serving/cmd/controller]}
  - {name: other, images: [serving/cmd/*, net-*/cmd/*]}
routes:
  - {controller: controller, group: serving.knative.dev, kinds: [Service, Configuration], gives: pods}
stock:
  - accounts: [controller]
    bindings: &bindings {knative-serving-*: knative-serving-*}
    routes: [pod-create, admission]
  - accounts: [activator]
    bindings: *bindings
    localRoutes: [read]
secrets:
  names: [webhook-certs]
