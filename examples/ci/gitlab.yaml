secret-audit:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  script:
    - git clone --depth 1 "$SECRET_AUDIT_REPOSITORY" /tmp/secret-audit && make -C /tmp/secret-audit install PREFIX=/usr/local
    - kubectl-secret_audit gate --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --config-from-base --gaps changed -o gitlab=secret-audit.json -o junit=secret-audit.xml
  artifacts:
    when: always
    reports:
      codequality: secret-audit.json
      junit: secret-audit.xml
