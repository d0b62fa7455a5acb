# A nightly audit by an account with no right to Secrets. docs/over-time.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: secret-audit
resources: [namespace.yaml, rbac.yaml, cronjob.yaml]
configMapGenerator:
  - name: secret-audit-settings
    files: [settings.yaml]
