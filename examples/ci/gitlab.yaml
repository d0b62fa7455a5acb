secret-audit:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # GitLab compares a merge request's reports with those of its target branch.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
  script:
    - git clone --depth 1 "$SECRET_AUDIT_REPOSITORY" /tmp/secret-audit && make -C /tmp/secret-audit install PREFIX=/usr/local
    # Only merged results and merge trains set the first. There the second is too old, and would count others' changes.
    - base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    # The target branch is compared with itself, so it reports and passes.
    - if [ "$CI_PIPELINE_SOURCE" != merge_request_event ]; then base=HEAD; fi
    # A reviewer accepts a gap by a label. To see who added it takes jq, and a SECRET_AUDIT_TOKEN with the scope read_api.
    - case "$CI_MERGE_REQUEST_LABELS" in *accept-gap:*) apt-get update -q && apt-get install -qy jq ;; esac
    - export SECRET_AUDIT_ACCEPT="$(bash /tmp/secret-audit/hack/accepted-digests.sh gitlab)"
    - kubectl-secret_audit gate --base "$base" --config-from-base -o gitlab=secret-audit.json -o junit=secret-audit.xml
  artifacts:
    when: always
    reports:
      codequality: secret-audit.json
      junit: secret-audit.xml
