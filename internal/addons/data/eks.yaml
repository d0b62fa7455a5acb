name: eks
title: EKS
docs: https://docs.aws.amazon.com/eks/latest/userguide/default-roles-users.html
inServer: true
stock:
  # An access entry cannot take a user name that starts with eks:.
  - subjects: ["user:eks:*"]
    bindings: {"eks:*": "eks:*", "eks:addon-cluster-admin": cluster-admin}
