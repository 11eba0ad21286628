package lever

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/taintmanager"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/release"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// tunable is a flag that holds a rate, a count or a time, with the values that are worth advising.
type tunable struct {
	values []float64
	isTime bool
}

var (
	requestRates = tunable{values: whole(roundRates(1, 5000))}
	workerCounts = tunable{values: whole(roundRates(1, 200))}
	tunables     = map[string]tunable{
		"resource-eviction-rate": {values: roundRates(0.1, 1000)},
		"rate-limiter-qps":       requestRates, "kube-api-qps": requestRates, "cluster-api-qps": requestRates,
		"concurrent-work-syncs": workerCounts, "concurrent-resourcebinding-syncs": workerCounts,
		"concurrent-cluster-syncs": workerCounts, "concurrent-resource-template-syncs": workerCounts,
		"concurrent-propagation-policy-syncs": workerCounts, "concurrent-cluster-propagation-policy-syncs": workerCounts,
		"cluster-status-update-frequency": {roundSeconds(2, 60), true},
		"cluster-failure-threshold":       {roundSeconds(5, 3600), true},
		"cluster-success-threshold":       {roundSeconds(5, 3600), true},
		"cluster-monitor-period":          {roundSeconds(1, 60), true},
		// An agent renews its lease every 10 s.
		"cluster-monitor-grace-period": {roundSeconds(15, 3600), true},
		"graceful-eviction-timeout":    {roundSeconds(10, 3600), true},
		"rate-limiter-max-delay":       {roundSeconds(5, 3600), true},
		"descheduling-interval":        {roundSeconds(10, 3600), true},
		"unschedulable-threshold":      {roundSeconds(10, 3600), true},
	}
)

func whole(values []float64) []float64 {
	return slices.DeleteFunc(values, func(value float64) bool { return value != math.Trunc(value) })
}

func (t tunable) parse(text string) float64 {
	if length, err := time.ParseDuration(text); t.isTime && err == nil {
		return length.Seconds()
	}
	number, _ := strconv.ParseFloat(text, 64) // the loader has checked it
	return number
}

func (t tunable) text(value float64) string {
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if t.isTime {
		return text + "s"
	}
	return text
}

// Quicker is the way in which a flag lets things happen sooner.
func Quicker(flag string) Direction {
	if tunables[flag].isTime {
		return Down
	}
	return Up
}

// Flag turns a rate, a count of workers or a time. It has no dial for a flag that is none of those, or that the release lacks.
func (f Fleet) Flag(name string, way Direction) Lever {
	tuned, places := tunables[name], f.placesOf(name)
	var ladder []float64
	for _, place := range places {
		if own := way.ladder(tuned.values, tuned.parse(place.value)); len(own) > len(ladder) {
			ladder = own
		}
	}
	l := Lever{Family: Flags, Name: way.word("lower ", "raise ") + name, Rungs: len(ladder), Delays: way != Quicker(name)}
	for _, place := range places {
		l.add(func(rung int) *Change {
			if !way.beyond(ladder[rung-1], tuned.parse(place.value)) {
				return nil
			}
			return place.set(tuned.text(ladder[rung-1]))
		})
	}
	return l
}

// Lifted takes a rate or a count to a hundred times what it is, and a time as low as is worth advising.
func (f Fleet) Lifted(name string) []*Change {
	const times = 100
	l, tuned := f.Flag(name, Quicker(name)), tunables[name]
	farEnough := func(c *Change) bool { return tuned.parse(c.New) >= max(times*tuned.parse(c.Old), 1) }
	for rung := 1; rung < l.Rungs && !tuned.isTime; rung++ {
		if changes := l.At(rung); slices.ContainsFunc(changes, farEnough) {
			return changes
		}
	}
	return l.At(l.Rungs)
}

// flagPlace is where a scenario gives a flag its value, or would.
type flagPlace struct{ path, value string }

func (p flagPlace) set(value string) *Change {
	subject := strings.TrimPrefix(strings.TrimPrefix(p.path, "karmada.flags."), "karmada.featureGates.")
	return &Change{Setting: load.Setting{Path: p.path, Value: value}, Old: scalar(p.value), New: scalar(value), Subject: subject, From: p.value, To: value, IsFlag: true}
}

func scalar(text string) string {
	if json.Valid([]byte(text)) {
		return text
	}
	return strconv.Quote(text)
}

// placesOf lists the flag's place for all components, and then those under single components, which win over it.
func (f Fleet) placesOf(name string) []flagPlace {
	standard, known := release.Standard(f.World.Karmada.Version, name)
	if !known {
		return nil
	}
	const flags = "karmada.flags."
	places := []flagPlace{{flags + name, standard}}
	for key, value := range source.Entries(source.Field(f.Written(), "karmada", "flags")) {
		if release.Canonical(key.Value) == name && !source.IsNull(value) {
			places[0] = flagPlace{flags + key.Value, value.Value}
		}
		for inner, value := range source.Entries(value) {
			if release.Canonical(inner.Value) == name && !source.IsNull(value) {
				places = append(places, flagPlace{flags + key.Value + "." + inner.Value, value.Value})
			}
		}
	}
	return places
}

// switchTo gives a flag one value wherever it has another.
func (f Fleet) switchTo(l *Lever, name, value string) {
	for _, place := range f.placesOf(name) {
		if place.value != value {
			l.add(func(int) *Change { return place.set(value) })
		}
	}
}

// Failover turns on all that a failover needs: the gate, the flags, and a ClusterTaintPolicy if some cluster has none.
func (f Fleet) Failover() Lever {
	l := Lever{Family: Flags, Name: "turn failover on", Rungs: 1}
	for _, off := range taintmanager.SwitchesOff(&f.World.Karmada) {
		switch off.Kind {
		case taintmanager.FeatureGate:
			l.add(func(int) *Change { return flagPlace{"karmada.featureGates." + off.Name, "false"}.set("true") })
		case taintmanager.Flag:
			f.switchTo(&l, off.Name, "true")
		}
	}
	if f.lacksTaintPolicy() {
		if !f.World.Karmada.Webhook.AllowNoExecuteTaintPolicy {
			f.switchTo(&l, "allow-no-execute-taint-policy", "true")
		}
		policy := fmt.Sprintf(taintPolicy, f.lossTaints()[0].Key)
		added := &Change{
			Setting: load.Setting{Path: "manifests.-", Value: policy}, Old: "null", New: policy,
			Subject: "ClusterTaintPolicy/evict-when-not-ready", From: "none", To: "taints a cluster that is not Ready",
		}
		l.add(func(int) *Change { return added })
	}
	return l
}

const taintPolicy = `{"apiVersion":"policy.karmada.io/v1alpha1","kind":"ClusterTaintPolicy","metadata":{"name":"evict-when-not-ready"},"spec":{` +
	`"addOnConditions":[{"conditionType":"Ready","operator":"NotIn","statusValues":["True"]}],` +
	`"removeOnConditions":[{"conditionType":"Ready","operator":"In","statusValues":["True"]}],` +
	`"taints":[{"key":%q,"effect":"NoExecute"}]}}`

func (f Fleet) lacksTaintPolicy() bool {
	return slices.ContainsFunc(f.World.Members, func(m api.Member) bool { return len(f.Analysis.TaintsOnLoss(m.Cluster)) == 0 })
}

// lossTaints are those that a lost cluster gets, or would get from the policy that Failover adds.
func (f Fleet) lossTaints() []api.Taint {
	if taints := f.Analysis.TaintsOnLoss(nil); len(taints) > 0 {
		return source.Distinct(taints)
	}
	// A policy that times a toleration shows which taint its author expects.
	for _, object := range f.World.Objects {
		if p, ok := object.(*api.PropagationPolicy); ok {
			for _, t := range p.Spec.Placement.ClusterTolerations {
				if t.TolerationSeconds != nil && t.Key != "" && t.Value == "" {
					return []api.Taint{{Key: t.Key, Effect: api.NoExecute}}
				}
			}
		}
	}
	return []api.Taint{{Key: "cluster.karmada.io/not-ready", Effect: api.NoExecute}}
}
