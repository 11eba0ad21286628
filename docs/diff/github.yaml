# .github/workflows/karmasim.yaml
#
# Set two variables in the repository's settings: KARMASIM_URL, from which the runner can clone karmasim, and KARMASIM_REF.
# Make that a commit or a tag, so that the model changes only when you choose.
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
        with: {go-version: "1.26", cache: false}
      - name: Build sim
        env: {URL: "${{ vars.KARMASIM_URL }}", REF: "${{ vars.KARMASIM_REF }}"}
        run: |
          git clone -q "${URL:?set KARMASIM_URL}" "$RUNNER_TEMP/karmasim"
          git -C "$RUNNER_TEMP/karmasim" checkout -q "${REF:?set KARMASIM_REF}"
          go -C "$RUNNER_TEMP/karmasim" install ./cmd/sim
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
