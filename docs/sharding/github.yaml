# Four shards and their verdict. These runners have sim on the path; docs/diff/github.yaml has the steps that build it.
name: karmasim
on: pull_request
jobs:
  shard:
    runs-on: self-hosted
    strategy:
      matrix: {index: [0, 1, 2, 3]}
    steps:
      - uses: actions/checkout@v4
      - run: sim check karmada/scenarios --seeds 10000 --shard ${{ matrix.index }}/4 --out shard-${{ matrix.index }}.json
      - uses: actions/upload-artifact@v4
        with: {name: "shard-${{ matrix.index }}", path: shard-*.json}
  verdict:
    needs: shard
    runs-on: self-hosted
    steps:
      - uses: actions/download-artifact@v4
        with: {pattern: shard-*, merge-multiple: true}
      - run: sim merge shard-*.json --junit sim.xml
