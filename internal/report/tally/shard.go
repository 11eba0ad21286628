package tally

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/input"
	"github.com/karmasim/karmasim/internal/report/document"
)

const shardVersion = 1

// ShardHeader says which slice of which study a file holds.
type ShardHeader struct {
	// Command is the one that made it, such as compare.
	Command string `json:"command"`
	Index   int    `json:"shard"`
	Count   int    `json:"shards"`
	// Study is a digest of all that the shards must have in common.
	Study string `json:"study"`
}

// ShardFile is one shard.
type ShardFile struct {
	Name          string `json:"-"`
	FormatVersion int    `json:"formatVersion"`
	ShardHeader
	// Checksum covers the header and the state, so that a command can trust the state it reads back.
	Checksum string          `json:"checksum"`
	State    json.RawMessage `json:"state"`
}

// WriteShard writes a shard whose state is a command's own.
func WriteShard[S any](out io.Writer, header ShardHeader, state *S) error {
	var encoded bytes.Buffer
	if err := document.NewJSON(&encoded).Encode(state); err != nil {
		return err
	}
	file := ShardFile{FormatVersion: shardVersion, ShardHeader: header, State: encoded.Bytes()}
	file.Checksum = file.checksum()
	return document.NewJSON(out).Encode(file)
}

func (f *ShardFile) checksum() string {
	summed := bytes.NewBufferString(fmt.Sprintln(f.Command, f.Index, f.Count, f.Study))
	_ = json.Compact(summed, f.State) // a missing state gives a wrong sum
	sum := sha256.Sum256(summed.Bytes())
	return hex.EncodeToString(sum[:8])
}

// ReadShard opens a shard. The name is for messages.
func ReadShard(name string, data []byte) (*ShardFile, error) {
	data = input.Text(data)
	file := ShardFile{Name: name}
	err := json.Unmarshal(data, &file)
	switch {
	case file.FormatVersion > shardVersion:
		return nil, fmt.Errorf("%s: formatVersion %d is newer than this sim reads (%d); upgrade sim", name, file.FormatVersion, shardVersion)
	case err != nil && (len(data) == 0 || bytes.Contains(data, []byte(`"shards"`))):
		return nil, fmt.Errorf("%s: the shard is cut short or damaged; run it again", name)
	case err != nil || file.Count == 0 || file.FormatVersion < 1:
		return nil, fmt.Errorf("%s: not a shard; give the files that a command wrote under --shard I/N", name)
	case file.Checksum != file.checksum() || file.Index < 0 || file.Index >= file.Count:
		return nil, fmt.Errorf("%s: shard %s has changed since it was written; run it again", name, file.slice())
	}
	return &file, nil
}

func (h ShardHeader) slice() string { return fmt.Sprintf("%d/%d", h.Index, h.Count) }

// OrderShards puts the shards of one study in order. Its error names each that is foreign, repeated or missing.
func OrderShards(files []*ShardFile) ([]*ShardFile, error) {
	if len(files) == 0 {
		return nil, errors.New("there are no shards to merge; name their files")
	}
	usual := commonest(files)
	byIndex := map[int]*ShardFile{}
	var faults []error
	for _, file := range files {
		switch twin := byIndex[file.Index]; {
		case file.Command != usual.Command:
			faults = append(faults, fmt.Errorf("%s: foreign shard: it is of `sim %s`, and %s of `sim %s`; leave it out", file.Name, file.Command, usual.Name, usual.Command))
		case file.Count != usual.Count:
			faults = append(faults, fmt.Errorf("%s: foreign shard: it is %s, and %s is one of %d; run all with the same N", file.Name, file.slice(), usual.Name, usual.Count))
		case file.Study != usual.Study:
			faults = append(faults, fmt.Errorf("%s: foreign shard: its scenario, manifests, flags or version of sim differ from those of %s; run it again with the same", file.Name, usual.Name))
		case twin != nil:
			faults = append(faults, fmt.Errorf("%s: shard %s is repeated: %s holds it too; give each once", file.Name, file.slice(), twin.Name))
		default:
			byIndex[file.Index] = file
		}
	}
	if err := errors.Join(append(faults, missing(byIndex, usual.Count))...); err != nil {
		return nil, err
	}
	return slices.SortedFunc(slices.Values(files), func(a, b *ShardFile) int { return a.Index - b.Index }), nil
}

// commonest picks a file of the study that most belong to, so that the odd one out gets the blame.
func commonest(files []*ShardFile) *ShardFile {
	study := func(file *ShardFile) ShardHeader {
		return ShardHeader{Command: file.Command, Count: file.Count, Study: file.Study}
	}
	members := map[ShardHeader]int{}
	for _, file := range files {
		members[study(file)]++
	}
	return slices.MaxFunc(files, func(a, b *ShardFile) int { return members[study(a)] - members[study(b)] })
}

func missing(byIndex map[int]*ShardFile, count int) error {
	const named = 20
	var absent []string
	for index := 0; index < count && len(absent) < named; index++ {
		if byIndex[index] == nil {
			absent = append(absent, ShardHeader{Index: index, Count: count}.slice())
		}
	}
	list := strings.Join(absent, ", ")
	switch all := count - len(byIndex); {
	case all == 0:
		return nil
	case all == 1:
		return fmt.Errorf("shard %s is missing; run the command with --shard %s, and add its file", list, list)
	case all > named:
		list += " and " + strconv.Itoa(all-named) + " more"
	}
	return fmt.Errorf("shards %s are missing; run the command with each as --shard, and add their files", list)
}

// FoldShards decodes the states of ordered shards, and has the first absorb the others.
func FoldShards[S any](files []*ShardFile, absorb func(whole, part *S) error) (*S, error) {
	var whole *S
	for _, file := range files {
		part := new(S)
		err := json.Unmarshal(file.State, part)
		if whole == nil {
			whole = part
		} else if err == nil {
			err = absorb(whole, part)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: shard %s does not fit: %w; run all shards and the merge with one version of sim", file.Name, file.slice(), err)
		}
	}
	return whole, nil
}
