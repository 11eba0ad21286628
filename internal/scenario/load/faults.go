package load

import (
	"fmt"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
)

var outages = map[string]api.Outage{
	"fail": api.Dead, "fail-drop": api.DeadDropping, "disconnect": api.Refusing, "drop": api.Dropping,
	"credentials": api.NoCredentials, "discovery": api.NoDiscovery, "metrics": api.NoMetrics,
}

func (c *compiler) faults() {
	expected := 0.0
	for _, v := range c.root.Get("faults").Items() {
		if !c.root.Get("duration").Present() {
			c.refuse(v, "random faults never end by themselves", "give the scenario a duration")
		}
		if !v.Valid() {
			continue
		}
		fault := api.Fault{
			Clusters: c.memberNames(), Together: v.Get("together").Bool(),
			Between: c.meanOrDistribution(v.Get("mtbf")), Repair: c.meanOrDistribution(v.Get("mttr")),
		}
		if v.Get("clusters").Present() {
			fault.Clusters = c.pickClusters(v.Get("clusters")).names
		}
		fault.Kinds = mapped(v.Get("kinds").Texts(), func(kind string) api.Outage { return outages[kind] })
		if fault.Kinds == nil {
			fault.Kinds = []api.Outage{api.Dead}
		}
		if typical(fault.Between) == 0 {
			c.refuse(v.Get("mtbf"), "the time between outages is 0", "give a longer one, such as 7d")
			continue
		}
		expected += float64(len(fault.Clusters)) * float64(c.world.Duration) / float64(typical(fault.Between)+typical(fault.Repair))
		if expected > maxPlays {
			c.refuse(v, fmt.Sprintf("about %.0f outages are past the limit of %d", expected, maxPlays), "raise mtbf or shorten the duration")
		}
		c.world.Faults = append(c.world.Faults, fault)
	}
}

// meanOrDistribution reads a plain duration as a mean, as the names mtbf and mttr promise.
func (c *compiler) meanOrDistribution(v g.Value) api.Distribution {
	if v.IsMapping() {
		return c.distribution(v)
	}
	return api.Distribution{Mean: v.DurationOr(0)}
}

func typical(d api.Distribution) time.Duration {
	return max(d.Mean, d.Median, (d.Min+d.Max)/2)
}
