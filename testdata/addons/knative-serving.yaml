- name: stock
  runs: [{name: knative-serving/controller, image: "gcr.io/knative-releases/knative.dev/serving/cmd/controller@sha256:0000"}]
  may:
    - user:dev create services.serving.knative.dev dev
    - user:routes create routes.serving.knative.dev dev
    - user:core create services dev
  want: [user:dev indirect dev/* operator/knative-serving]
