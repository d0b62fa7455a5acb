name: reflector
title: Reflector
docs: https://github.com/emberstack/kubernetes-reflector
controllers:
  - {name: controller, images: [emberstack/kubernetes-reflector]}
settings:
  excluded: {env: ES_Reflector__Watcher__ExcludedNamespaces}
  allowed: {of: [Secret], annotation: reflector.v1.k8s.emberstack.com/reflection-allowed, is: "(?i)true"}
  namespaces: {of: [Secret], annotation: reflector.v1.k8s.emberstack.com/reflection-allowed-namespaces, as: dotnet-regexes}
  selector: {of: [Secret], annotation: reflector.v1.k8s.emberstack.com/reflection-allowed-namespaces-selector, as: selectors}
  auto: {of: [Secret], annotation: reflector.v1.k8s.emberstack.com/reflection-auto-enabled, is: "(?i)true"}
  auto-namespaces: {of: [Secret], annotation: reflector.v1.k8s.emberstack.com/reflection-auto-namespaces, as: dotnet-regexes}
  auto-selector: {of: [Secret], annotation: reflector.v1.k8s.emberstack.com/reflection-auto-namespaces-selector, as: selectors}
  reflects: {of: [Secret], annotation: reflector.v1.k8s.emberstack.com/reflects, as: names}
  filled: {of: [Secret], annotation: reflector.v1.k8s.emberstack.com/reflected-version, is: .+}
routes:
  - each: Secret
    kinds: [Secret]
    when: [allowed, &admitted namespaces | selector | empty, "!excluded"]
    collects: true
    gives: object
    opens: "{object} allows reflection to that namespace"
    fix: &narrow List the namespaces that need {object} in its annotation reflection-allowed-namespaces.
copies:
  - each: Secret
    when: [allowed, auto, *admitted, auto-namespaces | auto-selector | empty]
    pushed: true
    opens: "{object} is reflected to that namespace"
    fix: *narrow
  # A copy keeps its values when the original no longer allows it.
  - &pulled
    each: Secret
    when: [filled]
    from: reflects
    opens: "{object} reflects it"
  - {<<: *pulled, join: {kind: Secret, name: reflects}, when: [allowed, *admitted, "!excluded"]}
stock:
  - accounts: ["*reflector"]
    bindings: {"*reflector": "*reflector"}
    routes: [read, token-secret]
secrets:
  marks: [reflector.v1.k8s.emberstack.com/reflection-allowed, reflector.v1.k8s.emberstack.com/auto-reflects]
  rotate: Rotate the original, and the copies follow.
