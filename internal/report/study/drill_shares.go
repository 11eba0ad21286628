package study

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"

	"github.com/karmasim/karmasim/internal/series"
)

// Shares is replicas by cluster, and in JSON a mapping. A wide fleet's drill keeps too many of them to make each a map.
type Shares struct {
	// packed has two varints for each entry: an index of clusters, and the count.
	packed   string
	clusters *[]string
}

func sharesOf(counts series.Counts, clusters *[]string) Shares {
	packed := make([]byte, 0, 256)
	for _, entry := range counts {
		packed = binary.AppendUvarint(binary.AppendUvarint(packed, uint64(entry.Cluster)), uint64(uint32(entry.Count)))
	}
	return Shares{string(packed), clusters}
}

// MarshalJSON implements json.Marshaler.
func (s Shares) MarshalJSON() ([]byte, error) {
	named := map[string]int32{}
	for rest := []byte(s.packed); len(rest) > 0; {
		cluster, first := binary.Uvarint(rest)
		count, second := binary.Uvarint(rest[first:])
		named[(*s.clusters)[cluster]], rest = int32(count), rest[first+second:]
	}
	return json.Marshal(named)
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *Shares) UnmarshalJSON(text []byte) error {
	var named map[string]int32
	err := json.Unmarshal(text, &named)
	var counts series.Counts
	clusters := slices.Sorted(maps.Keys(named))
	for i, name := range clusters {
		counts = append(counts, series.Entry{Cluster: int32(i), Count: named[name]})
	}
	*s = sharesOf(counts, &clusters)
	return err
}
