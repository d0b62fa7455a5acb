name: eks
title: EKS
docs: https://docs.aws.amazon.com/eks/latest/userguide/default-roles-users.html
inServer: true
stock:
  # An access entry cannot take a user name that starts with eks:.
  - subjects: ["user:eks:*"]
    bindings: {"eks:*": "eks:*", "eks:addon-cluster-admin": cluster-admin}
    routes: ["*"]
  # IAM keeps this path for the roles that a service makes for itself.
  - subjects: ["user:arn:*:role/aws-service-role/eks.amazonaws.com/AWSServiceRoleForAmazonEKS"]
    bindings: {"arn:*+AmazonEKS*": "AmazonEKS*"}
    routes: ["*"]
