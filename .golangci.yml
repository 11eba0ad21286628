version: "2"

run:
  tests: true
  timeout: 20m

linters:
  default: standard
  enable: [depguard, errorlint, misspell, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    misspell:
      ignore-rules: [cancelled, cancelling]
    depguard:
      rules:
        leaves:
          files: ["${base-path}/internal/sim/*.go", "${base-path}/internal/api/*.go", "${base-path}/model/trace/*.go", "!$test"]
          deny:
            - {pkg: github.com/karmasim/karmasim, desc: the kernel and the plain data import nothing of ours}
        model:
          files: ["${base-path}/internal/model/**", "!$test"]
          deny:
            - {pkg: github.com/karmasim/karmasim/scenarios, desc: the model knows nothing of files}
            - {pkg: github.com/karmasim/karmasim/internal/scenario, desc: the model knows nothing of files}
            - {pkg: github.com/karmasim/karmasim/reports, desc: the model gives facts only}
            - {pkg: github.com/karmasim/karmasim/internal/report, desc: the model gives facts only}
            - {pkg: encoding/json, desc: documents are the loader's business}
            - {pkg: gopkg.in/yaml.v3, desc: documents are the loader's business}
            - {pkg: math/rand, desc: every draw comes from a named stream}
        reports:
          files: ["${base-path}/reports/**", "${base-path}/internal/report/**", "!$test"]
          list-mode: lax
          allow: [github.com/karmasim/karmasim/model/trace, github.com/karmasim/karmasim/reports, github.com/karmasim/karmasim/internal/report, github.com/karmasim/karmasim/internal/input, github.com/karmasim/karmasim/internal/series]
          deny:
            - {pkg: github.com/karmasim/karmasim, desc: reports see the trace and never the live model}
        everywhere:
          deny:
            - {pkg: k8s.io/client-go, desc: only apimachinery is used}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
