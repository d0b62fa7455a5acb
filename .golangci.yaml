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
    # The direction of imports, which ARCHITECTURE.md draws. Tests and testutil may import anything.
    depguard:
      rules:
        util: # Code that knows nothing of Kubernetes.
          list-mode: lax
          files: ["!$test", "**/internal/util/**"]
          deny: &ours [{pkg: secret-audit/internal, desc: see ARCHITECTURE.md}]
          allow:
            - secret-audit/internal/util
        api: # The released JSON.
          list-mode: lax
          files: ["!$test", "**/internal/api/**"]
          deny: *ours
          allow:
            - secret-audit/internal/api
            - secret-audit/internal/util
        model: # A cluster without values.
          list-mode: lax
          files: ["!$test", "**/internal/model/**"]
          deny: *ours
          allow:
            - secret-audit/internal/api
            - secret-audit/internal/model
            - secret-audit/internal/util
        settings: # The settings file.
          list-mode: lax
          files: ["!$test", "**/internal/settings/**"]
          deny: *ours
          allow:
            - secret-audit/internal/api
            - secret-audit/internal/model
            - secret-audit/internal/settings
            - secret-audit/internal/source/manifest
            - secret-audit/internal/util
        source: # Objects with their origin.
          list-mode: lax
          files: ["!$test", "**/internal/source/**"]
          deny: *ours
          allow:
            - secret-audit/internal/api
            - secret-audit/internal/model
            - secret-audit/internal/source
            - secret-audit/internal/util
        rules: # Evaluates Rego.
          list-mode: lax
          files: ["!$test", "**/internal/rules/**"]
          deny: *ours
          allow:
            - secret-audit/internal/api
            - secret-audit/internal/model
            - secret-audit/internal/rules
            - secret-audit/internal/util
        collect: # The only stage that interprets values.
          list-mode: lax
          files: ["!$test", "**/internal/collect/**"]
          deny: *ours
          allow:
            - secret-audit/internal/api
            - secret-audit/internal/collect
            - secret-audit/internal/model
            - secret-audit/internal/rules
            - secret-audit/internal/source
            - secret-audit/internal/util
        graph: # Routes, reach and chains.
          list-mode: lax
          files: ["!$test", "**/internal/graph/**"]
          deny: *ours
          allow:
            - secret-audit/internal/api
            - secret-audit/internal/graph
            - secret-audit/internal/model
            - secret-audit/internal/util
        allowlist: # Decides what is accepted.
          list-mode: lax
          files: ["!$test", "**/internal/allowlist/**"]
          deny: *ours
          allow:
            - secret-audit/internal/allowlist
            - secret-audit/internal/api
            - secret-audit/internal/graph
            - secret-audit/internal/model
            - secret-audit/internal/settings
            - secret-audit/internal/util
        auditlog: # Who used which permission.
          list-mode: lax
          files: ["!$test", "**/internal/auditlog/**"]
          deny: *ours
          allow:
            - secret-audit/internal/api
            - secret-audit/internal/auditlog
            - secret-audit/internal/graph
            - secret-audit/internal/model
            - secret-audit/internal/source
            - secret-audit/internal/util
        load: # Turns flags into models.
          list-mode: lax
          files: ["!$test", "**/internal/load/**"]
          deny: *ours
          allow:
            - secret-audit/internal/allowlist
            - secret-audit/internal/api
            - secret-audit/internal/auditlog
            - secret-audit/internal/collect
            - secret-audit/internal/graph
            - secret-audit/internal/load
            - secret-audit/internal/model
            - secret-audit/internal/rules
            - secret-audit/internal/settings
            - secret-audit/internal/source
            - secret-audit/internal/util
        analysis: # Turns models into findings and a verdict.
          list-mode: lax
          files: ["!$test", "**/internal/analysis/**"]
          deny: *ours
          allow:
            - secret-audit/internal/allowlist
            - secret-audit/internal/analysis
            - secret-audit/internal/api
            - secret-audit/internal/auditlog$
            - secret-audit/internal/graph
            - secret-audit/internal/model
            - secret-audit/internal/rules
            - secret-audit/internal/settings
            - secret-audit/internal/util
        report: # Writes documents.
          list-mode: lax
          files: ["!$test", "**/internal/report/**"]
          deny: *ours
          allow:
            - secret-audit/internal/api
            - secret-audit/internal/model/kinds
            - secret-audit/internal/report
            - secret-audit/internal/util
        command: # A command imports no other command.
          list-mode: lax
          files: ["!$test", "**/internal/command/**"]
          deny: *ours
          allow:
            - secret-audit/internal/allowlist
            - secret-audit/internal/analysis
            - secret-audit/internal/api
            - secret-audit/internal/auditlog
            - secret-audit/internal/collect
            - secret-audit/internal/command$
            - secret-audit/internal/graph
            - secret-audit/internal/load
            - secret-audit/internal/model
            - secret-audit/internal/report
            - secret-audit/internal/rules
            - secret-audit/internal/settings
            - secret-audit/internal/source
            - secret-audit/internal/util
        cli: # The root command and the exit codes.
          list-mode: lax
          files: ["!$test", "**/internal/cli/**"]
          deny: *ours
          allow:
            - secret-audit/internal/api
            - secret-audit/internal/command
            - secret-audit/internal/report
            - secret-audit/internal/util
        opa:
          files: ["!$test", "!**/internal/rules/*.go"]
          deny: [{pkg: github.com/open-policy-agent/opa, desc: only rules evaluates Rego}]
    errcheck:
      exclude-functions:
        # Files that were only read. Writes go through atomicfile, which checks.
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
