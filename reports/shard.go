package reports

import (
	"errors"
	"fmt"
	"io"

	"github.com/karmasim/karmasim/internal/report/checks"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/tally"
)

// Shard is slice Index, from 0, of Count. The zero value is the whole.
type Shard struct{ Index, Count int }

// writeStudy writes the summary of a whole study in a format, or the state of a shard.
func writeStudy[S, Summary any](out io.Writer, report *box[S], command string, summarise func() *Summary, whole formats[Summary], format Format, view View) error {
	shard := sealed.Shard(report)
	switch {
	case shard.Count == 0:
		return whole.write(out, summarise(), format, view)
	case format != JSON:
		return fmt.Errorf("a shard is written as JSON, not as %s; merge the shards to get another format", format)
	}
	shard.Command = command
	return tally.WriteShard(out, shard, sealed.State(report))
}

// Merge joins all the shards of a study into the report that one machine would have made.
// It calls read for the content of each.
func Merge(names []string, read func(name string) ([]byte, error)) (Study, error) {
	files := make([]*tally.ShardFile, len(names))
	faults := make([]error, len(names))
	for i, name := range names {
		data, err := read(name)
		if err == nil {
			files[i], err = tally.ReadShard(name, data)
		}
		faults[i] = err
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	files, err := tally.OrderShards(files)
	if err != nil {
		return nil, err
	}
	merged, err := fold(files)
	if err != nil {
		return nil, err
	}
	return merged, nil
}

// fold joins shards that come checked and in order.
func fold(files []*tally.ShardFile) (Study, error) {
	switch files[0].Command {
	case "compare":
		state, err := tally.FoldShards(files, (*study.Comparison).Merge)
		return sealed.New[Comparison](state), err
	case "check":
		state, err := tally.FoldShards(files, (*checks.State).Merge)
		return sealed.New[Checks](state), err
	case "drill":
		state, err := tally.FoldShards(files, (*study.Drill).Merge)
		return sealed.New[Drill](state), err
	case "diff":
		state, err := tally.FoldShards(files, (*study.Diff).Merge)
		return sealed.New[Diff](state), err
	case "explore":
		state, err := tally.FoldShards(files, (*study.Exploration).Merge)
		report := sealed.New[Exploration](state)
		report.ReplayPath = study.ReplayPath(sealed.State(report).Scenario)
		return report, err
	}
	return nil, fmt.Errorf("%s: this sim cannot merge shards of %q; upgrade sim", files[0].Name, files[0].Command)
}
