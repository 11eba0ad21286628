package load

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/release"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

func (c *compiler) karmada(v g.Value) api.Karmada {
	version, warnings := release.StandIn(v.Get("version").Text())
	k, err := release.Resolve(version)
	c.record(v.Get("version"), warnings, err)
	if err != nil {
		k, _ = release.Resolve(release.Default)
	}
	installed := v.Get("components").Texts()
	k.DeschedulerInstalled = slices.Contains(installed, "descheduler")
	k.EstimatorInstalled = slices.Contains(installed, "scheduler-estimator")
	// Karmada's installers turn the scheduler's flag on.
	k.Scheduler.Estimator = k.EstimatorInstalled
	c.flags(&k, v.Get("flags"))
	c.gates(&k, v.Get("featureGates"))
	c.proposals(&k, v.Get("proposals"))
	return k
}

func (c *compiler) gates(k *api.Karmada, gates g.Value) {
	for _, blanket := range []bool{true, false} {
		for name, on := range gates.Entries() {
			if blanket == (name == "AllAlpha" || name == "AllBeta") {
				warnings, err := release.SetGate(k, name, on.Bool())
				c.record(on, warnings, err)
			}
		}
	}
}

// flags sets those of single components last, so that they win.
func (c *compiler) flags(k *api.Karmada, flags g.Value) {
	isComponent := func(name string, value g.Value) bool { return value.IsMapping() && name != "feature-gates" }
	for name, value := range flags.Entries() {
		if !isComponent(name, value) {
			warnings, err := release.SetFlag(k, "", name, flagText(value))
			c.record(value, warnings, err)
		}
	}
	for component, own := range flags.Entries() {
		if isComponent(component, own) {
			for name, value := range own.Entries() {
				warnings, err := release.SetFlag(k, component, name, flagText(value))
				c.record(value, warnings, err)
				if forAll := flags.Get(name); forAll.Added() && !value.Added() && flagText(forAll) != flagText(value) {
					c.warn(forAll.Position(), warn.FlagOverruled, fmt.Sprintf("%s keeps its own %s of %s; set karmada.flags.%s.%s instead",
						component, name, flagText(value), component, name))
				}
			}
		}
	}
}

// flagText spells a value as the real command line would, be it a component's flag or the selector of kubectl -l.
func flagText(value g.Value) string {
	if !value.IsMapping() {
		return strings.Join(value.Texts(), ",")
	}
	var pairs []string
	for name, on := range value.Entries() {
		pairs = append(pairs, name+"="+on.Text())
	}
	return strings.Join(pairs, ",")
}

func (c *compiler) record(at g.Value, warnings []trace.Warning, err error) {
	c.problems.Include(at.Position(), err)
	for _, warning := range warnings {
		warning.Message = at.Position().String() + ": " + warning.Message
		c.warnings = append(c.warnings, warning)
	}
}
