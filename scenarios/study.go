package scenarios

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/scenario/batch"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/reports"
)

// Batch says how the runs of a study are made, which never changes its result.
//
//   - Shard picks a slice of the work. The report is then good only for reports.Merge.
//   - Parallel is the number of runs at a time; 0 stands for one for each core.
//   - Progress, if set, is called as work gets done, by one goroutine at a time.
type Batch = batch.Options

// seeds settles how many seeds a study has: as many as asked for, as the file says, or the command's default.
func (s *Scenario) seeds(asked, byDefault int) (int, error) {
	seeds := cmp.Or(asked, s.loaded.Seeds, byDefault)
	if seeds < 1 || seeds > load.MaxSeeds {
		return 0, fmt.Errorf("there cannot be %d seeds; give from 1 to %d", seeds, load.MaxSeeds)
	}
	if s.Seed() > math.MaxUint64-uint64(seeds-1) {
		return 0, fmt.Errorf("there are no %d seeds from %d on; start from a lower one", seeds, s.Seed())
	}
	return seeds, nil
}

// command plays the scenario with its settings. It lacks the seed.
func (s *Scenario) command() string { return s.commandWith("run", nil) }

// commandWith is command for any verb, with further settings and then further arguments.
func (s *Scenario) commandWith(verb string, settings []Setting, arguments ...string) string {
	file, feed := s.loaded.File, ""
	if file == source.StdinName {
		// With nothing to feed it, the command would wait at the keyboard.
		file, feed = source.Stdin, `<"${SCENARIO:?set it to a file with the scenario}" `
	}
	if text := s.loaded.Piped(); text != "" {
		feed = reports.ShellWords("printf", "%s", text) + " | "
	}
	words := []string{"sim", verb, file}
	for _, setting := range slices.Concat(s.loaded.Settings, settings) {
		words = append(words, "--set", setting.Path+"="+s.loaded.Shown(setting))
	}
	if s.loaded.PullsCharts() {
		words = append(words, "--pull-charts")
	}
	return s.commandPrefix() + feed + reports.ShellWords(append(words, arguments...)...)
}

// shardOf ties a shard to this build and to the inputs that decide a study's result.
// It calls inputs only for a shard, as digests read every manifest.
func shardOf(work Batch, inputs func() []string) tally.ShardHeader {
	if work.Shard.Count == 0 {
		return tally.ShardHeader{}
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q", buildVersion(), inputs()))
	return tally.ShardHeader{Index: work.Shard.Index, Count: work.Shard.Count, Study: hex.EncodeToString(sum[:12])}
}

func buildVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	version := info.Main.Version
	for _, module := range info.Deps {
		if strings.HasSuffix(module.Path, "/karmasim") {
			version = module.Version
		}
	}
	return version
}
