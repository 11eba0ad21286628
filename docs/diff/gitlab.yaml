# .gitlab-ci.yml
#
# Set two CI/CD variables: KARMASIM_URL, from which the runner can clone karmasim, and KARMASIM_REF.
# Make that a commit or a tag, so that the model changes only when you choose.
karmasim:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  script:
    - git clone -q "${KARMASIM_URL:?}" /tmp/karmasim
    - git -C /tmp/karmasim checkout -q "${KARMASIM_REF:?}"
    - go -C /tmp/karmasim install ./cmd/sim
    - sim diff fleet.yaml --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" -o markdown --out diff.md
  after_script:
    - cat diff.md
  artifacts:
    when: always
    expose_as: karmasim
    paths: [diff.md]
