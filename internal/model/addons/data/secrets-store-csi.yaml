name: secrets-store-csi
title: the Secrets Store CSI driver
docs: https://secrets-store-csi-driver.sigs.k8s.io/topics/best-practices
narrow: syncSecret.enabled=false with enableSecretRotation=false
controllers:
  - {name: driver, images: [csi-secrets-store/driver, secrets-store/driver]}
routes:
  - group: secrets-store.csi.x-k8s.io
    kinds: [SecretProviderClass]
    gives: secrets
    if: a pod mounts the class, and its provider holds the same values
stock:
  - accounts: ["*secrets-store-csi-driver"]
    bindings: {"secretprovider*-rolebinding": "secretprovider*-role"}
    routes: [read, token-secret]
secrets:
  marks: [secrets-store.csi.k8s.io/managed]
  rotate: Change the value at the provider. Mounts follow only with enableSecretRotation.
  rotations: [{of: [secrets-store.csi.x-k8s.io/SecretProviderClass]}]
