- name: snippets are on by default in 1.8
  runs:
    - &controller
      name: ingress/nginx
      image: registry.k8s.io/ingress-nginx/controller:v1.8.4@sha256:0000
      args: [/nginx-ingress-controller, --configmap=$(POD_NAMESPACE)/nginx]
  binds: &reads [sa:ingress/nginx nginx nginx]
  may: &web [user:web create ingresses.networking.k8s.io dev]
  objects: [&empty {apiVersion: v1, kind: ConfigMap, metadata: {name: nginx, namespace: ingress}}]
  want: &open ["user:web indirect */* operator/ingress-nginx,read"]

- name: switched off in 1.8
  runs: [*controller]
  binds: *reads
  may: *web
  objects: [{<<: *empty, data: {allow-snippet-annotations: "false"}}]

- name: off by default in 1.11
  runs: &middle [{<<: *controller, image: "ingress-nginx/controller:v1.11.5"}]
  binds: *reads
  may: *web
  objects: [*empty]

- name: switched on in 1.11
  runs: *middle
  binds: *reads
  may: *web
  objects: [&allowed {<<: *empty, data: {allow-snippet-annotations: "true"}}]
  want: *open

- name: too risky by default in 1.12
  runs: &recent [&recent-controller {<<: *controller, image: "ingress-nginx/controller:v1.12.0"}]
  binds: *reads
  may: *web
  objects: [*allowed]

- name: both switched on in 1.12
  runs: *recent
  binds: *reads
  may: *web
  objects: [&critical {<<: *empty, data: {allow-snippet-annotations: "true", annotations-risk-level: Critical}}]
  want: *open

- name: another ConfigMap switches them on
  runs: *recent
  binds: *reads
  may: *web
  objects: [*empty, {<<: *critical, metadata: {name: other, namespace: ingress}}]

- name: unwatched
  runs: [{<<: *recent-controller, args: [--configmap=ingress/nginx, --watch-namespace=prod]}]
  binds: *reads
  may: [user:web create ingresses.networking.k8s.io dev, user:watched create ingresses.networking.k8s.io prod]
  objects: [*critical]
  want: ["user:watched indirect */* operator/ingress-nginx,read"]

- name: its ConfigMap is not in the input
  runs: *recent
  binds: *reads
  may: *web
  want: ["user:web conditional */* operator/ingress-nginx,read"]

- name: writing its ConfigMap
  runs: *recent
  binds: *reads
  may:
    - user:config patch configmaps ingress nginx
    - user:other-name patch configmaps ingress other
    - user:other-namespace patch configmaps dev
  objects: [*empty]
  want: ["user:config indirect */* operator/ingress-nginx,read"]

- name: no controller in the input
  may: *web
