version: "2"
run:
  timeout: 20m
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - gosec
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    # The direction of imports, which docs/architecture.md draws. Only cli may import everything.
    depguard:
      rules:
        foundation: # Names and tables, which know nothing of the rest.
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/chunks/*.go"
            - "**/internal/english/*.go"
            - "**/internal/ident/*.go"
            - "**/internal/kinds/*.go"
            - "**/internal/recent/*.go"
            - "**/internal/redact/*.go"
            - "**/internal/shell/*.go"
            - "**/internal/addons/*.go"
          deny: &ours [{pkg: secret-audit/internal, desc: see docs/architecture.md}]
          allow:
            - secret-audit/internal/english
            - secret-audit/internal/ident
            - secret-audit/internal/kinds
            - secret-audit/internal/redact
            - secret-audit/internal/shell
        source: # Sources give objects, and judge none.
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/source/*.go"
            - "**/internal/source/**/*.go"
          deny: *ours
          allow:
            - secret-audit/internal/english
            - secret-audit/internal/ident
            - secret-audit/internal/kinds
            - secret-audit/internal/redact
            - secret-audit/internal/shell
            - secret-audit/internal/source
        model: # What is kept of a cluster. It is free of values and of OPA.
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/identity/*.go"
            - "**/internal/inventory/*.go"
            - "**/internal/model/*.go"
            - "**/internal/rbac/*.go"
            - "**/internal/result/*.go"
            - "**/internal/snapshot/*.go"
            - "**/internal/settings/*.go"
            - "**/internal/addons/installed/*.go"
            - "**/internal/usage/*.go"
            - "**/internal/usage/**/*.go"
          deny: *ours
          allow:
            - secret-audit/internal/addons
            - secret-audit/internal/english
            - secret-audit/internal/graph
            - secret-audit/internal/ident
            - secret-audit/internal/inventory
            - secret-audit/internal/kinds
            - secret-audit/internal/model
            - secret-audit/internal/rbac
            - secret-audit/internal/redact
            - secret-audit/internal/result
            - secret-audit/internal/shell
            - secret-audit/internal/source$
            - secret-audit/internal/source/manifest
            - secret-audit/internal/usage$
        collect: # The only stage that sees values.
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/kube/*.go"
            - "**/internal/leaks/*.go"
            - "**/internal/collect/*.go"
            - "**/internal/leaks/**/*.go"
            - "**/internal/collect/**/*.go"
          deny: *ours
          allow:
            - secret-audit/internal/addons
            - secret-audit/internal/chunks
            - secret-audit/internal/collect
            - secret-audit/internal/identity
            - secret-audit/internal/english
            - secret-audit/internal/ident
            - secret-audit/internal/inventory
            - secret-audit/internal/kinds
            - secret-audit/internal/kube
            - secret-audit/internal/leaks
            - secret-audit/internal/model
            - secret-audit/internal/rbac
            - secret-audit/internal/recent
            - secret-audit/internal/redact
            - secret-audit/internal/result
            - secret-audit/internal/rules
            - secret-audit/internal/shell
            - secret-audit/internal/source$
            - secret-audit/internal/source/manifest
        graph: # No I/O and no English.
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/graph/*.go"
          deny: *ours
          allow:
            - secret-audit/internal/addons
            - secret-audit/internal/chunks
            - secret-audit/internal/ident
            - secret-audit/internal/inventory
            - secret-audit/internal/kinds
            - secret-audit/internal/rbac
            - secret-audit/internal/result
        judge: # What judges a model never meets a source or a value.
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/activity/*.go"
            - "**/internal/exercise/*.go"
            - "**/internal/expected/*.go"
            - "**/internal/fleet/*.go"
            - "**/internal/impact/*.go"
            - "**/internal/draft/*.go"
            - "**/internal/facts/*.go"
            - "**/internal/rules/*.go"
            - "**/internal/audit/*.go"
            - "**/internal/diff/*.go"
            - "**/internal/remedy/*.go"
            - "**/internal/verify/*.go"
          deny: *ours
          allow:
            - secret-audit/internal/addons
            - secret-audit/internal/chunks
            - secret-audit/internal/english
            - secret-audit/internal/exercise
            - secret-audit/internal/expected
            - secret-audit/internal/facts
            - secret-audit/internal/graph
            - secret-audit/internal/ident
            - secret-audit/internal/inventory
            - secret-audit/internal/kinds
            - secret-audit/internal/model
            - secret-audit/internal/rbac
            - secret-audit/internal/redact
            - secret-audit/internal/result
            - secret-audit/internal/rules
            - secret-audit/internal/settings
            - secret-audit/internal/shell
            - secret-audit/internal/source$
            - secret-audit/internal/usage$
        run: # It puts judgements together, and neither reads nor prints.
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/run/*.go"
          deny: *ours
          allow:
            - secret-audit/internal/activity
            - secret-audit/internal/addons
            - secret-audit/internal/audit
            - secret-audit/internal/diff
            - secret-audit/internal/draft
            - secret-audit/internal/fleet
            - secret-audit/internal/impact
            - secret-audit/internal/english
            - secret-audit/internal/exercise
            - secret-audit/internal/expected
            - secret-audit/internal/facts
            - secret-audit/internal/graph
            - secret-audit/internal/ident
            - secret-audit/internal/inventory
            - secret-audit/internal/kinds
            - secret-audit/internal/leaks$
            - secret-audit/internal/model
            - secret-audit/internal/rbac
            - secret-audit/internal/redact
            - secret-audit/internal/remedy
            - secret-audit/internal/result
            - secret-audit/internal/rules
            - secret-audit/internal/settings
            - secret-audit/internal/shell
            - secret-audit/internal/source$
            - secret-audit/internal/usage$
        report: # Formats see documents only.
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/report/*.go"
            - "**/internal/narrate/*.go"
          deny: *ours
          allow:
            - secret-audit/internal/english
            - secret-audit/internal/ident
            - secret-audit/internal/kinds
            - secret-audit/internal/narrate
            - secret-audit/internal/rbac
            - secret-audit/internal/redact
            - secret-audit/internal/result
            - secret-audit/internal/shell
            - secret-audit/internal/source$
        input: # It chooses sources and gives models, and judges none.
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/input/*.go"
          deny: *ours
          allow:
            - secret-audit/internal/addons
            - secret-audit/internal/collect$
            - secret-audit/internal/history
            - secret-audit/internal/identity
            - secret-audit/internal/english
            - secret-audit/internal/graph
            - secret-audit/internal/ident
            - secret-audit/internal/inventory
            - secret-audit/internal/kinds
            - secret-audit/internal/model
            - secret-audit/internal/rbac
            - secret-audit/internal/redact
            - secret-audit/internal/result
            - secret-audit/internal/settings
            - secret-audit/internal/shell
            - secret-audit/internal/snapshot
            - secret-audit/internal/source
        opa:
          files: ["!$test", "!**/internal/rules/*.go"]
          deny: [{pkg: github.com/open-policy-agent/opa, desc: only rules evaluates Rego}]
    errcheck:
      exclude-functions:
        # Files that were only read. Writes go through safefile, which checks.
        - (*os.File).Close
        - (io.Closer).Close
        - (io/fs.File).Close
        - (net.Listener).Close
    gosec:
      excludes:
        - G204 # Running git, and the programs of a test control plane, is the job.
        - G304 # So is opening the files that the user names.
        - G702
        - G703
    misspell:
      ignore-rules: [mosquitto]
    nolintlint:
      require-explanation: true
      require-specific: true
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [secret-audit]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
