- id: secret-audit
  name: secret-audit
  description: Fails on access to Kubernetes Secrets, or a credential, that the commit adds.
  language: golang
  entry: secret-audit gate --staged --base HEAD --config-from-base=false
  # One line of a values or .env file can change any object, so the whole tree is read.
  pass_filenames: false
  always_run: true
