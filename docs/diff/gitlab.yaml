# .gitlab-ci.yml
karmasim:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  script:
    # Name a release in place of latest, so that the model changes only when you choose.
    - go install github.com/karmasim/karmasim/cmd/sim@latest
    - sim diff fleet.yaml --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" -o markdown --out diff.md
  after_script:
    - cat diff.md
  artifacts:
    when: always
    expose_as: karmasim
    paths: [diff.md]
