// Package lever lists the changes that could be made to a scenario, each in steps of growing size.
// It says nothing of whether one helps: that is found by playing it.
package lever

import (
	"encoding/json"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Family is a sort of lever that a user can allow or rule out.
type Family string

// The families.
const (
	Flags       Family = "flags"
	Tolerations Family = "tolerations"
	Placement   Family = "placement"
	Nodes       Family = "nodes"
)

// Families lists them all, those that are easiest to change first.
var Families = []Family{Flags, Tolerations, Placement, Nodes}

// Lever is some settings that serve one end, such as the tolerations of some policies. One without dials has nothing to change.
type Lever struct {
	Family Family
	// Name says what pulling it does, as in "raise resource-eviction-rate".
	Name string
	// Title is what people are shown in place of a Name that has been lengthened to tell two levers apart.
	Title string
	// Rungs counts its steps, from 1. Each goes further than the one before, unless they are Choices.
	Rungs   int
	Choices bool
	// Delays is set if it makes Karmada wait longer.
	Delays bool
	Dials  []Dial
}

// Dial gives the change of one setting at a rung, or nil if the setting is there or beyond already.
type Dial func(rung int) *Change

// Change is a Setting with what it replaces.
type Change struct {
	load.Setting
	// Old is the value that is in force and New the Setting's, each as JSON.
	Old, New string
	// Subject names the setting for people, and From and To its values.
	Subject, From, To string
	// Object and Field are set for a change of a manifest.
	Object *api.Meta
	Field  string
	// IsFlag is set for a change of a flag or a gate.
	IsFlag bool
	// Nodes counts those that it adds to a Pool of a Cluster, and MilliCPU is theirs together.
	Cluster, Pool string
	Nodes         int
	MilliCPU      int64
}

// At returns the changes of all its dials at a rung.
func (l Lever) At(rung int) (changes []*Change) {
	for _, dial := range l.Dials {
		if change := dial(rung); change != nil {
			changes = append(changes, change)
		}
	}
	return changes
}

// add leaves out a dial that no rung turns.
func (l *Lever) add(dial Dial) {
	for rung := l.Rungs; rung >= 1; rung-- {
		if dial(rung) != nil {
			l.Dials = append(l.Dials, dial)
			return
		}
	}
}

// Settings orders changes so that they can be made: a whole before its parts.
func Settings(changes []*Change) []load.Setting {
	settings := make([]load.Setting, len(changes))
	for i, change := range changes {
		settings[i] = change.Setting
	}
	slices.SortFunc(settings, func(a, b load.Setting) int { return strings.Compare(a.Path, b.Path) })
	return settings
}

// Fleet makes the levers of one scenario.
type Fleet struct{ *load.Scenario }

// Direction is the way in which a number is turned.
type Direction int

// The directions.
const (
	Down Direction = -1
	Up   Direction = 1
)

func (d Direction) word(down, up string) string {
	if d == Down {
		return down
	}
	return up
}

// beyond reports whether a value lies past another.
func (d Direction) beyond(value, other float64) bool {
	return d == Up && value > other || d == Down && value < other
}

// ladder keeps the rising values that lie past a start, the nearest first.
func (d Direction) ladder(values []float64, start float64) []float64 {
	values = slices.DeleteFunc(slices.Clone(values), func(value float64) bool { return !d.beyond(value, start) })
	if d == Down {
		slices.Reverse(values)
	}
	return values
}

// roundSeconds are times that a person would write, from one limit to another.
func roundSeconds(least, most float64) (all []float64) {
	at := 0.0
	for _, stretch := range []struct{ until, step float64 }{{5, 1}, {90, 5}, {300, 10}, {900, 30}, {3600, 300}, {86400, 3600}} {
		for ; at < stretch.until; at += stretch.step {
			if least <= at && at <= most {
				all = append(all, at)
			}
		}
	}
	return all
}

// roundRates are rates that a person would write, from one limit to another.
func roundRates(least, most float64) (all []float64) {
	for scale := 1.0; scale <= 100*most; scale *= 10 {
		for _, tenths := range []float64{10, 12, 15, 20, 25, 30, 40, 50, 60, 80} {
			if rate := scale * tenths / 100; least <= rate && rate <= most {
				all = append(all, rate)
			}
		}
	}
	return all
}

// policiesOf returns the policies that hold some workloads, each once.
func (f Fleet) policiesOf(workloads []string) (policies []*api.PropagationPolicy) {
	for _, workload := range workloads {
		if p := f.Analysis.HolderOf(workload); p != nil && p.Document != nil {
			policies = append(policies, p)
		}
	}
	return source.Distinct(policies)
}

// written returns a field of an object as its manifest has it, without the webhook's defaults.
func written(object *api.Meta, field string) *yaml.Node {
	return source.Field(source.FromJSON(object.Document.JSON()), strings.Split(field, ".")...)
}

// inObject makes a change of a manifest. What names the field for people.
func inObject(object *api.Meta, field string, old, value *yaml.Node, what, from, to string) *Change {
	return &Change{
		Setting: load.Setting{Path: "manifests." + escaped(object.String()) + "." + field, Value: string(source.JSON(value))},
		Old:     string(source.JSON(old)), New: string(source.JSON(value)),
		Subject: what + " of " + object.String(), From: from, To: to, Object: object, Field: field,
	}
}

func escaped(name string) string { return strings.ReplaceAll(name, ".", `\.`) }

func nodeOf[V api.Toleration | api.ClusterAffinity | api.ReplicaScheduling | []api.SpreadConstraint](value V) *yaml.Node {
	text, _ := json.Marshal(value) // these are plain data
	return source.FromJSON(text)
}
