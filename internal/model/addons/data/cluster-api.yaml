name: cluster-api
title: Cluster API
docs: https://cluster-api.sigs.k8s.io/
secrets:
  marks: [cluster.x-k8s.io/cluster-name]
