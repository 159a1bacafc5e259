version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, gocyclo, revive, unconvert, unparam]
  settings:
    gocyclo:
      min-complexity: 22
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
