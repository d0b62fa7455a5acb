# EKS access policies, with the rules that bear on Secrets, from
# https://docs.aws.amazon.com/eks/latest/userguide/access-policy-permissions.html
eks:
  - policies: [AmazonEKSClusterAdminPolicy]
    rules:
      - {groups: "*", resources: "*", verbs: "*"}
  - policies: [AmazonEKSAdminViewPolicy]
    rules:
      - {groups: "*", resources: "*", verbs: get list watch}
  - policies: [AmazonEKSAdminPolicy, AmazonEKSEditPolicy]
    rules:
      - {groups: core, resources: secrets pods/attach pods/exec, verbs: get list watch create update patch delete deletecollection}
      - groups: core
        resources: configmaps persistentvolumeclaims pods replicationcontrollers serviceaccounts
        verbs: get list watch create update patch delete deletecollection
      - {groups: core, resources: serviceaccounts, verbs: impersonate}
      - {groups: apps, resources: daemonsets deployments replicasets statefulsets, verbs: get list watch create update patch delete deletecollection}
      - {groups: batch, resources: cronjobs jobs, verbs: get list watch create update patch delete deletecollection}
      - {groups: networking.k8s.io, resources: ingresses, verbs: get list watch create update patch delete deletecollection}
  - policies: [AmazonEKSAdminPolicy]
    rules:
      - {groups: rbac.authorization.k8s.io, resources: rolebindings roles, verbs: get list watch create update patch delete deletecollection}
  - policies: [AmazonEKSViewPolicy]
    rules:
      - {groups: core, resources: configmaps namespaces persistentvolumeclaims pods replicationcontrollers serviceaccounts, verbs: get list watch}
      - {groups: apps, resources: daemonsets deployments replicasets statefulsets, verbs: get list watch}
      - {groups: batch, resources: cronjobs jobs, verbs: get list watch}
  - policies: [AmazonEKSSecretReaderPolicy]
    rules:
      - {groups: core, resources: secrets, verbs: get list watch}
  - policies: [AmazonEKSSecretAdminPolicy] # Only its name is in AWS' lists. It is taken to give every verb.
    rules:
      - {groups: core, resources: secrets, verbs: "*"}

  # Those of Auto Mode and of hybrid nodes.
  - policies: [AmazonEKSBlockStorageClusterPolicy]
    rules:
      - {groups: core, resources: persistentvolumes, verbs: list watch create update patch delete}
  - policies: [AmazonEKSLoadBalancingClusterPolicy]
    rules:
      - {groups: admissionregistration.k8s.io, resources: mutatingwebhookconfigurations validatingwebhookconfigurations, verbs: get list watch create}
  - policies:
      - AmazonEKSAutoNodePolicy
      - AmazonEKSBlockStoragePolicy
      - AmazonEKSComputeClusterPolicy
      - AmazonEKSComputePolicy
      - AmazonEKSHybridPolicy
      - AmazonEKSLoadBalancingPolicy
      - AmazonEKSNetworkingClusterPolicy
      - AmazonEKSNetworkingPolicy
