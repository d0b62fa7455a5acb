name: knative-serving
title: Knative Serving
docs: https://knative.dev/docs/serving/
controllers:
  - {name: controller, images: [serving/cmd/controller]}
  - {name: other, images: [serving/cmd/*, net-*/cmd/*]}
routes:
  - {controller: controller, group: serving.knative.dev, kinds: [Service, Configuration], gives: pods}
stock:
  - {accounts: [controller, activator], bindings: {knative-serving-*: knative-serving-*}}
secrets:
  names: [webhook-certs]
