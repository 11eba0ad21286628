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
          files: ["${base-path}/sim/*.go", "${base-path}/model/api/*.go", "${base-path}/model/trace/*.go", "!$test"]
          deny:
            - {pkg: github.com/karmasim/karmasim, desc: the kernel and the plain data import nothing of ours}
        model:
          files: ["${base-path}/model/**"]
          deny:
            - {pkg: github.com/karmasim/karmasim/scenarios, desc: the model knows nothing of files}
            - {pkg: github.com/karmasim/karmasim/reports, desc: the model gives facts only}
        controllers:
          files: ["${base-path}/model/internal/**", "!$test"]
          deny:
            - {pkg: encoding/json, desc: documents are the loader's business}
            - {pkg: gopkg.in/yaml.v3, desc: documents are the loader's business}
            - {pkg: math/rand, desc: every draw comes from a named stream}
        reports:
          files: ["${base-path}/reports/**", "!$test"]
          list-mode: lax
          allow: [github.com/karmasim/karmasim/model/trace, github.com/karmasim/karmasim/reports]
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
