package reports

import (
	"errors"
	"fmt"
	"io"

	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/model/trace"
)

// Study is a report over many runs, which can be made in shards and merged.
type Study interface {
	Report
	// OK reports whether nothing was found broken.
	OK() bool
	Warnings() []trace.Warning
}

// Shard is slice Index, from 0, of Count. The zero value is the whole.
type Shard struct{ Index, Count int }

// Part says how much of a study a report holds. That of a shard is written only as JSON, for Merge.
type Part struct {
	Shard Shard
	// Study is a digest of the inputs, which all shards must share.
	Study string
}

// writeStudy writes a whole report in a format, or the state of a shard.
func writeStudy[R Report, S any](all renderings[R], report R, part Part, command string, state *S, out io.Writer, format Format, view View) error {
	switch {
	case part.Shard.Count == 0:
		return all.write(report, out, format, view)
	case format != JSON:
		return fmt.Errorf("a shard is written as JSON, not as %s; merge the shards to get another format", format)
	}
	return tally.WriteShard(out, tally.ShardHeader{Command: command, Index: part.Shard.Index, Count: part.Shard.Count, Study: part.Study}, state)
}

// mergers joins the shards of each command, which come checked and in order.
var mergers = map[string]func([]*tally.ShardFile) (Study, error){
	"compare": mergeComparisons,
	"check":   mergeChecks,
	"drill":   mergeDrills,
	"explore": mergeExplorations,
}

// Merge joins all the shards of a study into the report that one machine would have made.
// It calls read for the content of each.
func Merge(names []string, read func(name string) ([]byte, error)) (Study, error) {
	files := make([]*tally.ShardFile, len(names))
	faults := make([]error, len(names))
	for i, name := range names {
		var data []byte
		if data, faults[i] = read(name); faults[i] == nil {
			files[i], faults[i] = tally.ReadShard(name, data)
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	files, err := tally.OrderShards(files)
	if err != nil {
		return nil, err
	}
	merge := mergers[files[0].Command]
	if merge == nil {
		return nil, fmt.Errorf("%s: this sim cannot merge shards of %q; upgrade sim", files[0].Name, files[0].Command)
	}
	return merge(files)
}
