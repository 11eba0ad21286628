package webpage

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
)

// chunkBytes is the JSON in a chunk: enough to compress well, and little enough to unpack between two frames.
const chunkBytes = 256 << 10

// place is the number of a chunk, and a position in its list.
type place [2]int

// chunkList holds the chunks, and counts their bytes.
type chunkList struct {
	chunks [][]byte
	used   int
}

// store packs items in order until the chunks would pass a budget, and returns the places of those that fit.
// The first chunk is always kept, so that a page has something to show.
func store[V chart | log](s *chunkList, count, budget int, item func(int) *V) (places []place, err error) {
	for len(places) < count {
		var items []json.RawMessage
		for size := 0; size < chunkBytes && len(places)+len(items) < count; {
			encoded, err := json.Marshal(item(len(places) + len(items)))
			if err != nil {
				return nil, err
			}
			items, size = append(items, encoded), size+len(encoded)
		}
		chunk, err := compressed(&items)
		if err != nil {
			return nil, err
		}
		if s.used+len(chunk) > budget && len(places) > 0 {
			break
		}
		for i := range items {
			places = append(places, place{len(s.chunks), i})
		}
		s.chunks, s.used = append(s.chunks, chunk), s.used+len(chunk)
	}
	return places, nil
}

func compressed[V index | []json.RawMessage](value *V) ([]byte, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if err := json.NewEncoder(zipper).Encode(value); err != nil {
		return nil, err
	}
	err := zipper.Close()
	return packed.Bytes(), err
}
