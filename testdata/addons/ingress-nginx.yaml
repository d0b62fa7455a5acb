- name: an old version
  runs:
    - &controller
      name: ingress/nginx
      image: registry.k8s.io/ingress-nginx/controller:v1.8.4@sha256:0000
      args: [/nginx-ingress-controller, --configmap=$(POD_NAMESPACE)/nginx]
  binds: &reads [sa:ingress/nginx nginx nginx]
  may: &web [user:web create ingresses.networking.k8s.io dev]
  objects: [&empty {apiVersion: v1, kind: ConfigMap, metadata: {name: nginx, namespace: ingress}}]
  want: &open ["user:web indirect */* operator/ingress-nginx,read"]

- name: 1.14.4 is open with snippets off
  runs: [{<<: *controller, image: "ingress-nginx/controller:v1.14.4"}]
  binds: *reads
  may: *web
  objects: [{<<: *empty, data: {allow-snippet-annotations: "false"}}]
  want: *open

- name: 1.13.9 has the fix
  runs: [{<<: *controller, image: "ingress-nginx/controller:v1.13.9"}]
  binds: *reads
  may: *web
  objects: [*empty]

- name: snippets are too risky by default
  runs: &recent [&recent-controller {<<: *controller, image: "ingress-nginx/controller:v1.15.1"}]
  binds: *reads
  may: *web
  objects: [{<<: *empty, data: {allow-snippet-annotations: "true"}}]

- name: both switched on
  runs: *recent
  binds: *reads
  may: *web
  objects: [&critical {<<: *empty, data: {allow-snippet-annotations: "true", annotations-risk-level: Critical}}]
  want: *open

- name: a vendor's tag
  runs: [{<<: *controller, image: "rancher/nginx-ingress-controller:nginx-1.9.6-hardened1"}]
  binds: *reads
  may: *web
  objects: [*empty]
  want: *open

- name: a digest alone
  runs: [{<<: *controller, image: "ingress-nginx/controller@sha256:0000"}]
  binds: *reads
  may: *web
  objects: [*empty]
  want: &unknown ["user:web conditional */* operator/ingress-nginx,read"]

- name: someone's own build, whose tag is not the add-on's version
  runs: [{<<: *controller, image: "example.com/edge/proxy:7.0.0"}]
  binds: *reads
  may: *web
  objects: [*empty]
  want: *unknown

- name: a mirror with no folders
  runs: [{<<: *controller, image: "example.com/ingress-nginx-controller:v1.12.0", args: [--configmap=ingress/nginx]}]
  binds: *reads
  may: *web
  objects: [*empty]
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
  want: *unknown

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
