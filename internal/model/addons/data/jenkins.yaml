name: jenkins
title: Jenkins
docs: https://jenkinsci.github.io/kubernetes-credentials-provider-plugin/
secrets:
  marks: [jenkins.io/credentials-type]
