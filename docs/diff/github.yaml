# .github/workflows/karmasim.yaml
name: karmasim
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  diff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: actions/setup-go@v5
        with: {go-version: stable, cache: false}
      # Name a release in place of latest, so that the model changes only when you choose.
      - run: go install github.com/karmasim/karmasim/cmd/sim@latest
      - name: Look for new risk
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: sim diff fleet.yaml --base "$BASE" -o markdown | tee "$RUNNER_TEMP/diff.md" "$GITHUB_STEP_SUMMARY"
        # Naming the shell turns on pipefail, so that sim's exit status is the step's.
        shell: bash
      # The token of a fork's pull request cannot comment.
      - name: Comment
        if: ${{ !cancelled() && !github.event.pull_request.head.repo.fork }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          if [ -s "$RUNNER_TEMP/diff.md" ]; then
            gh pr comment "$NUMBER" --edit-last --create-if-none --body-file "$RUNNER_TEMP/diff.md"
          fi
