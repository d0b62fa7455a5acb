name: aks
title: AKS
docs: https://learn.microsoft.com/azure/aks/concepts-identity
inServer: true
stock:
  # The bindings aks-cluster-admin-binding and its -aad twin are for the customer's own people, so they are not here.
  - subjects: ["user:aks-support"]
    bindings: {aks-service-rolebinding: aks-service}
    routes: ["*"]
