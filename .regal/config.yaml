project:
  roots: [policies]
rules:
  imports:
    unresolved-reference:
      level: error
      # The program supplies these.
      except-paths: [data.parameters, data.parameters.*, data.run.*, data.rated_rules]
  idiomatic:
    directory-package-mismatch:
      exclude-test-suffix: true
      ignore:
        files: [examples/**] # Users' policies need no folder per rule.
    no-defined-entrypoint:
      level: ignore # Go builds one query from the rules' METADATA.
