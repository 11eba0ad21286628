package load

import (
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/words"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const defaultRestartDowntime = 5 * time.Second

var cordon = api.Taint{Key: "cluster.karmada.io/unschedulable", Effect: api.NoSchedule}

// clusterStep compiles a step that only picks clusters. Its text has one form for one cluster, and another for many.
func clusterStep(one, many string, action func(names []string) api.Action) func(*compiler, g.Value) []describedAction {
	return func(c *compiler, v g.Value) []describedAction {
		s := c.clustersOf(v)
		return oneAction(action(s.names), s.does(one, many))
	}
}

func (c *compiler) failStep(v g.Value) []describedAction {
	s := c.clustersOf(v)
	text := s.does("fails", "fail")
	if v.Get("mode").Text() == "drop" {
		return oneAction(api.Lose{Clusters: s.names, Outage: api.DeadDropping}, text+" (packets are dropped)")
	}
	return oneAction(api.Lose{Clusters: s.names, Outage: api.Dead}, text)
}

func (c *compiler) disconnectStep(v g.Value) []describedAction {
	s := c.clustersOf(v)
	text := s.does("is", "are") + " disconnected"
	if v.Get("mode").Text() == "drop" {
		return oneAction(api.Lose{Clusters: s.names, Outage: api.Dropping}, text+" (packets are dropped)")
	}
	return oneAction(api.Lose{Clusters: s.names, Outage: api.Refusing}, text)
}

var apiSyntax = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*(/v[a-z0-9]+)?$`)

func (c *compiler) discoveryOutageStep(v g.Value) []describedAction {
	s, apis := c.clustersOf(v), v.Get("apis").Texts()
	for _, name := range apis {
		if !apiSyntax.MatchString(name) {
			c.refuse(v.Get("apis"), source.Quote(name)+" is no API group or version", "write it like apps, apps/v1, or v1 for the core group")
		}
	}
	text := s.does("fails to list its APIs", "fail to list their APIs")
	if len(apis) > 0 {
		text = s.does("fails", "fail") + " to list " + words.List(apis, namesSpelledOut)
	}
	return oneAction(api.Impair{Clusters: s.names, Outage: api.NoDiscovery, APIs: apis}, text)
}

func (c *compiler) metricsDelayStep(v g.Value) []describedAction {
	s, delay := c.clustersOf(v), v.Get("by").DurationOr(0)
	if delay == 0 && v.Valid() {
		c.refuse(v.Get("by"), "a delay of 0 is none", "end a delay with metricsRestored")
	}
	return oneAction(api.MetricsOutage{Clusters: s.names, Delay: delay}, s.does("serves", "serve")+" metrics "+g.FormatDuration(delay)+" late")
}

func (c *compiler) taintStep(v g.Value) []describedAction {
	s, taint := c.clustersOf(v), taintOf(v)
	return oneAction(api.AddTaint{Clusters: s.names, Taint: taint}, fmt.Sprintf("%s tainted %s:%s", s.does("is", "are"), taint.Key, taint.Effect))
}

func (c *compiler) untaintStep(v g.Value) []describedAction {
	s, key := c.clustersOf(v), v.Get("key").Text()
	return oneAction(api.RemoveTaint{Clusters: s.names, Key: key, Effect: v.Get("effect").Text()}, s.does("loses", "lose")+" the taint "+key)
}

func (c *compiler) conditionStep(v g.Value) []describedAction {
	s := c.clustersOf(v)
	condition := api.Condition{Type: v.Get("type").Text(), Status: "False", Reason: v.Get("reason").Text()}
	if status := v.Get("status"); status.Text() == "Unknown" {
		condition.Status = "Unknown"
	} else if status.Bool() {
		condition.Status = "True"
	}
	return oneAction(api.SetCondition{Clusters: s.names, Condition: condition},
		fmt.Sprintf("%s the condition %s=%s", s.does("gets", "get"), condition.Type, condition.Status))
}

func (c *compiler) nodesStep(v g.Value) []describedAction {
	s := c.clustersOf(v)
	resize := api.Resize{Clusters: s.names, Pool: v.Get("pool").Text(), Count: int(v.Get("count").IntOr(0))}
	for _, name := range s.names {
		pools := c.member(name).Pools
		poolNames := mapped(pools, func(pool api.NodePool) string { return pool.Name })
		switch i := poolIndex(pools, resize.Pool); {
		case resize.Pool == "" && len(pools) > 1:
			c.refuse(v, name+" has several pools", "add pool: "+words.Either(poolNames, namesSpelledOut))
		case resize.Pool != "" && i < 0:
			c.refuse(v.Get("pool"), name+" has no pool "+source.Quote(resize.Pool), source.Suggest(resize.Pool, poolNames))
		case i >= 0 && nodeCount(pools)-pools[i].Count+resize.Count > maxNodes:
			c.refuse(v.Get("count"), fmt.Sprintf("this takes %s past the limit of %d nodes", name, maxNodes), "lower the count")
		}
	}
	text := s.does("is", "are") + " resized to " + words.Count(resize.Count, "node")
	if resize.Pool != "" {
		text += " in pool " + resize.Pool
	}
	return oneAction(resize, text)
}

func (c *compiler) restartStep(v g.Value) []describedAction {
	restart := api.Restart{Component: v.Get("component").Text(), Downtime: v.Get("downtime").DurationOr(defaultRestartDowntime)}
	subject := "the " + restart.Component
	switch {
	case restart.Component == "agent":
		s := c.clustersOf(v)
		picked := len(s.names)
		s.names = slices.DeleteFunc(s.names, func(name string) bool { return !c.member(name).Cluster.Spec.Pull })
		if picked > 0 && len(s.names) == 0 {
			c.refuse(v, "only a Pull cluster has an agent", "name one, or set syncMode: Pull")
		}
		restart.Clusters = s.names
		subject += " of " + s.String()
	case namesClusters(v):
		c.refuse(v, subject+" belongs to no cluster", "name clusters only for an agent")
	case restart.Component == "descheduler" && !c.world.Karmada.DeschedulerInstalled:
		c.refuse(v, "the descheduler is not installed", "add it to karmada.components")
	}
	return oneAction(restart, fmt.Sprintf("%s restarts and is down for %s", subject, g.FormatDuration(restart.Downtime)))
}

func (c *compiler) controlPlaneOutageStep(v g.Value) []describedAction {
	downtime := v.Get("downtime").DurationOr(0)
	return oneAction(api.Restart{Component: "control-plane", Downtime: downtime}, "the control plane goes down for "+g.FormatDuration(downtime))
}
