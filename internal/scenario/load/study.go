package load

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Bounds are those of explore's search.
type Bounds struct {
	MaxDelay      time.Duration
	Delays, Tries int
	Sorts         []string
}

// DelayCure says what IsDelay accepts.
const DelayCure = "give whole milliseconds, from 1ms to 24h"

// IsDelay reports whether a search can hold something up for this long.
func IsDelay(length time.Duration) bool {
	return length > 0 && length <= 24*time.Hour && length%time.Millisecond == 0
}

func (c *compiler) bounds(explore g.Value) Bounds {
	longest := explore.Get("maxDelay")
	if !IsDelay(longest.DurationOr(time.Second)) {
		c.refuse(longest, "maxDelay cannot be "+longest.Text(), DelayCure)
	}
	return Bounds{longest.DurationOr(0), int(explore.Get("delays").IntOr(0)), int(explore.Get("tries").IntOr(0)), explore.Get("sorts").Texts()}
}

// inertKeys have no bearing on what happens under a given seed.
var inertKeys = []string{"$schema", "formatVersion", "name", "description", "seed", "seeds", "variants", "expect", "objectives", "explore", "tolerance", "silence"}

// WorldDigest is equal for scenarios that play the same, wherever their files are and however their YAML is laid out.
// It is made from the input, so that it outlasts a change of the model.
func (s *Scenario) WorldDigest() string { return s.digest(inertKeys) }

// Digest is WorldDigest over all the scenario's keys.
func (s *Scenario) Digest() string { return s.digest(nil) }

func (s *Scenario) digest(without []string) string {
	var parts []string
	for key, value := range source.Entries(s.edited.tree.Root().Node()) {
		if !slices.Contains(without, key.Value) {
			parts = append(parts, key.Value+"="+string(source.JSON(value)))
		}
	}
	slices.Sort(parts)
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q", parts)
	for _, edit := range s.edited.edits {
		_, _ = fmt.Fprintf(hash, "%q%q%s", edit.object.text, edit.path, source.JSON(edit.value))
	}
	for _, file := range s.files {
		sum := sha256.Sum256(file.Text())
		_, _ = hash.Write(sum[:])
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}
