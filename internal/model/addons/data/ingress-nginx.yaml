name: ingress-nginx
title: ingress-nginx
docs: https://kubernetes.github.io/ingress-nginx/user-guide/nginx-configuration/configmap/#allow-snippet-annotations
narrow: controller.scope.enabled=true with rbac.scope=true
controllers:
  - name: controller
    images: [ingress-nginx/controller, ingress-nginx/controller-chroot, nginx-ingress-controller]
    program: nginx-ingress-controller
settings:
  config: {flag: --configmap, as: names}
  config-namespace: {flag: --configmap, capture: "^([^/]+)/", default: "{home}"}
  watched: {flag: --watch-namespace}
  selected: {flag: --watch-namespace-selector, as: selectors}
  snippets: {configMapFrom: config, key: allow-snippet-annotations, is: "(?i)true|t|1", otherwise: snippets-by-default}
  critical: {configMapFrom: config, key: annotations-risk-level, is: "(?i)critical", otherwise: critical-by-default}
  snippets-by-default: {before: [1.9.1]}
  critical-by-default: {before: [1.12.0]}
  # CVE-2026-4342 is the last of many flaws by which an Ingress injects configuration, with snippets off too.
  injectable: {versions: "<1.13.9 || >=1.14.0 <1.14.5 || 1.15.0"}
routes:
  - group: networking.k8s.io
    kinds: [Ingress]
    when: [injectable, watched | selected | empty]
    gives: controller
    opens: this version of ingress-nginx lets an Ingress inject configuration
    fix: Upgrade ingress-nginx to 1.15.1 or later. 1.13.9 and 1.14.5 have the fix too.
  - group: networking.k8s.io
    kinds: [Ingress]
    when: [snippets, critical, watched | selected | empty]
    gives: controller
    opens: ingress-nginx accepts snippet annotations
    fix: Set allow-snippet-annotations to "false" in ingress-nginx's ConfigMap (chart value controller.allowSnippetAnnotations=false).
  # The ConfigMap takes snippets of its own, such as main-snippet, whatever it says of annotations.
  - kinds: [ConfigMap]
    verbs: [update, patch]
    only: {name: config}
    when: [config-namespace]
    gives: controller
stock:
  - accounts: ["*ingress-nginx", "*ingress-nginx-controller"]
    bindings: &bindings {"*ingress-nginx*": "*ingress-nginx*"}
    routes: [read]
    localRoutes: [operator]
  - accounts: ["*ingress-nginx*-admission"]
    images: [kube-webhook-certgen]
    local: true
    bindings: *bindings
    routes: [read, token-secret, admission]
