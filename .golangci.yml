version: "2"

run:
  tests: true
  timeout: 20m

linters:
  default: standard
  enable: [depguard, errorlint, exhaustive, forbidigo, gochecksumtype, misspell, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    exhaustive:
      # Most switches pick a few of some sixty reasons. A default says that the rest are left out on purpose.
      default-signifies-exhaustive: true
    gochecksumtype:
      # A new step that fell into a default would be announced, and do nothing.
      default-signifies-exhaustive: false
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTicker|NewTimer)$
          msg: one seed gives one result, so time comes only from the virtual clock
    misspell:
      ignore-rules: [cancelled, cancelling]
    depguard:
      rules:
        leaves:
          files: ["${base-path}/internal/sim/*.go", "${base-path}/internal/api/*.go", "${base-path}/model/trace/*.go", "${base-path}/extension/*.go", "!$test"]
          deny:
            - {pkg: github.com/karmasim/karmasim, desc: the kernel and the plain data import nothing of ours}
        shared:
          files: ["${base-path}/internal/series/**", "${base-path}/internal/warn/**", "${base-path}/internal/input/**", "!$test"]
          list-mode: lax
          allow: [github.com/karmasim/karmasim/model/trace]
          deny:
            - {pkg: github.com/karmasim/karmasim, desc: what the model and the reports share must not lead from one to the other}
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
        controllers:
          files: ["${base-path}/internal/model/controllers/**", "${base-path}/internal/model/control/**", "${base-path}/internal/model/proposals/**", "${base-path}/internal/model/extend/**", "!$test"]
          deny:
            - {pkg: github.com/karmasim/karmasim/internal/model/plane, desc: a controller sees caches and clients and not the truth}
        member:
          files: ["${base-path}/internal/model/member/**", "!$test"]
          deny:
            - {pkg: github.com/karmasim/karmasim/internal/model/control, desc: a member does not know Karmada}
            - {pkg: github.com/karmasim/karmasim/internal/model/plane, desc: a member does not know Karmada}
        reports:
          files: ["${base-path}/reports/**", "${base-path}/internal/report/**", "!$test"]
          list-mode: lax
          allow: [github.com/karmasim/karmasim/model/trace, github.com/karmasim/karmasim/reports, github.com/karmasim/karmasim/internal/report, github.com/karmasim/karmasim/internal/input, github.com/karmasim/karmasim/internal/series, github.com/karmasim/karmasim/internal/warn]
          deny:
            - {pkg: github.com/karmasim/karmasim, desc: reports see the trace and never the live model}
        offline:
          files: ["$all", "!${base-path}/internal/live/**"]
          list-mode: lax
          allow: [k8s.io/client-go/util/jsonpath]
          deny:
            - {pkg: k8s.io/client-go, desc: only internal/live talks to a server}
        library:
          files: ["$all", "!${base-path}/internal/live/**", "!${base-path}/cmd/sim/**"]
          deny:
            - {pkg: github.com/karmasim/karmasim/internal/live, desc: only the command links client-go and never the library}
        live:
          files: ["${base-path}/internal/live/**"]
          deny:
            - {pkg: k8s.io/client-go/kubernetes, desc: the typed clients take minutes to build}
            - {pkg: k8s.io/client-go/discovery, desc: it brings the typed clients' scheme}
  exclusions:
    rules:
      # Tests wait for real processes.
      - {linters: [forbidigo], path: _test\.go$}
      # People's kustomizations still use the fields that Kustomize deprecates.
      - {linters: [staticcheck], path: ^internal/scenario/render/, text: 'SA1019: .*types\.Kustomization\)'}
      # A real server is read in real time.
      - {linters: [forbidigo], path: ^internal/live/}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
