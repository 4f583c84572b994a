version: "2"
linters:
  default: standard
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
