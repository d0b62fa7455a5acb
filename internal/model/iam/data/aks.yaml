# Azure's built-in roles that reach into a cluster, by ID, with the operations that bear on Secrets, as of August 2026. See
# https://learn.microsoft.com/azure/role-based-access-control/built-in-roles/containers
# Each operation follows Microsoft.ContainerService/managedClusters/.
aks:
  - roles: {b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b: Azure Kubernetes Service RBAC Cluster Admin}
    permissions:
      dataActions: ["*"]
  - roles: {3498e952-d568-435e-9b2c-8d77e338d7f7: Azure Kubernetes Service RBAC Admin}
    permissions:
      dataActions: ["*"]
      notDataActions: [namespaces/write, namespaces/delete]
  - roles: {a7ffa36f-339b-4b5c-8bdf-e2c188b2c0eb: Azure Kubernetes Service RBAC Writer}
    permissions:
      dataActions:
        - apps/daemonsets/*
        - apps/deployments/*
        - apps/replicasets/*
        - apps/statefulsets/*
        - batch/cronjobs/*
        - batch/jobs/*
        - configmaps/*
        - networking.k8s.io/ingresses/*
        - persistentvolumeclaims/*
        - pods/*
        - replicationcontrollers/*
        - secrets/*
        - serviceaccounts/*
  - roles: {7f6c6a51-bcf8-42ba-9220-52d62157d7db: Azure Kubernetes Service RBAC Reader}
    permissions:
      dataActions: [configmaps/read, namespaces/read, pods/read, serviceaccounts/read]
  - roles: {0ab0b1a8-8aac-4efd-b8c2-3ee1fb270be8: Azure Kubernetes Service Cluster Admin Role}
    permissions:
      actions: [listClusterAdminCredential/action]
  - roles: {4abbcc35-e782-43d8-92c5-2d3f1bd2253f: Azure Kubernetes Service Cluster User Role}
    permissions:
      actions: [listClusterUserCredential/action]
  - roles:
      8e3af657-a8ff-443c-a75c-2fe8c4bcb635: Owner
      b24988ac-6180-42a0-ab88-20f7382dd24c: Contributor
      ed7f3fbd-7b88-4dd4-9017-9adb7ce333f8: Azure Kubernetes Service Contributor Role
    permissions:
      actions: ["*"]
  - roles: {5e93ba01-8f92-4c7a-b12a-801e3df23824: Defender Containers Sensor}
    permissions:
      actions: [write]
