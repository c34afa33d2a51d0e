version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    misspell:
      locale: ""
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Repositories still use the fields that kustomize has deprecated.
      - path: loader/internal/kustomize/
        text: SA1019
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
