name: traefik
title: Traefik
docs: https://doc.traefik.io/traefik/providers/kubernetes-crd/
narrow: rbac.namespaced=true
controllers:
  - {name: proxy, images: [traefik, mirrored-library-traefik]}
stock:
  - accounts: ["*traefik*"]
    bindings: {"*traefik*": "*traefik*"}
    routes: [read]
