package load

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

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

// Waiver accepts a risk.
type Waiver struct {
	Workload, Selector, Loss, Reason string
}

func (c *compiler) waivers(list g.Value) (all []Waiver) {
	for _, v := range list.Items() {
		waiver := Waiver{v.Get("workload").Text(), flagText(v.Get("selector")), v.Get("loss").Text(), strings.TrimSpace(v.Get("reason").Text())}
		_, badWorkload := path.Match(waiver.Workload, "")
		_, badLoss := path.Match(waiver.Loss, "")
		_, selects := c.selector(v.Get("selector"))
		switch {
		case badWorkload != nil || badLoss != nil:
			c.refuse(v, "the waiver's workload or loss is not a valid glob", "close each [ with ]")
		case !selects:
		case waiver.Reason == "":
			c.refuse(v, "the waiver has no reason", "say why the risk is accepted")
		case waiver.Workload+waiver.Selector+waiver.Loss == "":
			c.refuse(v, "the waiver would accept every risk", "name a workload, a selector or a loss")
		}
		all = append(all, waiver)
	}
	return all
}

// Written returns the scenario's own keys, with the settings made. It must not be changed.
func (s *Scenario) Written() *yaml.Node { return s.edited.tree.Root().Node() }

// BearsOnDrill reports whether a key can change what a loss does.
func BearsOnDrill(key string) bool {
	return !slices.Contains(inertKeys, key) && !slices.Contains([]string{"duration", "faults"}, key) && !strings.HasPrefix(key, "x-")
}

// inertKeys have no bearing on what happens under a given seed, other than through the objects.
var inertKeys = []string{"$schema", "formatVersion", "name", "description", "seed", "seeds", "variants", "expect", "objectives", "waivers", "explore", "trace", "tolerance", "silence", "set", "folder"}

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
