package load

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/warn"
)

// defaultStart is a Monday at midnight, so that times in a scenario read as times of a week.
var defaultStart = time.Date(2026, time.January, 5, 0, 0, 0, 0, time.UTC)

type nodeSummary struct{ TotalNum, ReadyNum int }

func nodeSummaryOf(cluster *api.Cluster) nodeSummary {
	var document struct {
		Status struct{ NodeSummary nodeSummary }
	}
	if cluster.Document != nil {
		_ = json.Unmarshal(cluster.Document.JSON(), &document) // what cannot be read counts as not stated
	}
	return document.Status.NodeSummary
}

// exportedMember makes a member of a Cluster among the manifests. One with no summary gets the default nodes.
func (c *compiler) exportedMember(cluster *api.Cluster, timing api.MemberTiming) api.Member {
	member := api.Member{Cluster: cluster, Timing: timing, Pools: []api.NodePool{defaultPool(defaultPoolName)}}
	summary, nodes := cluster.Status.Summary, nodeSummaryOf(cluster)
	member.Exported = summary != nil || len(cluster.Status.Conditions) > 0
	if summary == nil {
		if member.Exported && !c.statesNodes(cluster.Name) {
			c.warn(cluster.Position, warn.NodesGuessed, fmt.Sprintf(
				"cluster %s reports no resources, so it gets 3 nodes of 8 CPU; state its nodes in an entry under clusters", cluster.Name))
		}
		return member
	}
	count := nodes.TotalNum
	if count <= 0 {
		count = int(min(max(1, summary.Allocatable.Pods/defaultPool("").Capacity.Pods), maxNodes))
	}
	if count > maxNodes {
		c.problems.Add(cluster.Position, fmt.Sprintf("%d nodes are past the limit of %d in a cluster", count, maxNodes), "check status.nodeSummary")
		return member
	}
	member.Pools = equalNodes(summary.Allocatable, count)
	var doubt string
	switch {
	case c.statesNodes(cluster.Name):
	case nodes.TotalNum <= 0:
		doubt = fmt.Sprintf("has no nodeSummary, so its resources are spread over %d nodes", count)
	case len(member.Pools) > 1:
		doubt = "has devices that not all its nodes can share equally, so they are spread as evenly as they go"
	case nodes.ReadyNum < nodes.TotalNum:
		doubt = fmt.Sprintf("has only %d of %d nodes ready, but all of them will run pods", nodes.ReadyNum, nodes.TotalNum)
	}
	if doubt != "" {
		c.warn(cluster.Position, warn.NodesGuessed, fmt.Sprintf("cluster %s %s; state its nodes or pools in an entry under clusters", cluster.Name, doubt))
	}
	return member
}

// checkExportedSize warns of stated nodes that are not the export's, whose pods run at time zero whether they fit or not.
func (c *compiler) checkExportedSize(member *api.Member) {
	// An export gives what is allocatable, and users know their nodes by the somewhat larger capacity.
	const slack = 0.15
	summary := member.Cluster.Status.Summary
	if summary == nil {
		return
	}
	for _, name := range []string{"cpu", "memory"} {
		stated, exported := 0.0, float64(summary.Allocatable.Amount(name))
		for _, pool := range member.Pools {
			stated += float64(pool.Count) * float64(pool.Capacity.Amount(name))
		}
		if exported > 0 && math.Abs(stated/exported-1) > slack {
			c.warn(member.Cluster.Position, warn.NodesDifferFromExport, fmt.Sprintf(
				"the nodes stated for %s have %.0f%% of the %s in its export, and time zero is the exported state all the same; "+
					"to resize the cluster, use the step nodes", member.Cluster.Name, 100*stated/exported, name))
			return
		}
	}
}

func (c *compiler) statesNodes(cluster string) bool {
	return slices.ContainsFunc(c.root.Get("clusters").Items(), func(entry g.Value) bool {
		return (entry.Get("nodes").Present() || entry.Get("pools").Present()) && matches(entry.Get("name").Text(), cluster)
	})
}

// equalNodes spreads a cluster's total over its nodes. Rounding would lose whole devices such as GPUs,
// so the nodes that take one more of those form pools of their own.
func equalNodes(total api.Resources, count int) []api.NodePool {
	const fewPerNode = 100
	nodes := int64(count)
	isDevice := func(q api.Quantity) bool { return q.Value/nodes < fewPerNode }
	bounds := []int64{0, nodes}
	for _, q := range total.Extended {
		if isDevice(q) {
			bounds = append(bounds, max(0, q.Value%nodes))
		}
	}
	slices.Sort(bounds)
	bounds = slices.Compact(bounds)
	var pools []api.NodePool
	for i := len(bounds) - 1; i > 0; i-- {
		pool := api.NodePool{Name: defaultPoolName, Count: int(bounds[i] - bounds[i-1]), Capacity: api.Resources{
			MilliCPU: total.MilliCPU / nodes, Memory: total.Memory / nodes, Pods: total.Pods / nodes,
		}}
		if len(pools) > 0 {
			pool.Name = fmt.Sprintf("devices-%d", len(pools))
		}
		for _, q := range total.Extended {
			each := q.Value / nodes
			if isDevice(q) && bounds[i] <= q.Value%nodes {
				each++
			}
			pool.Capacity.Extended = append(pool.Capacity.Extended, api.Quantity{Name: q.Name, Value: each})
		}
		pools = append(pools, pool)
	}
	return pools
}

// start is the wall-clock time of time zero.
func (c *compiler) start(exported []*api.Cluster) time.Time {
	moments := []time.Time{{}}
	for _, cluster := range exported {
		moments = append(moments, cluster.Created)
		for _, taint := range cluster.Spec.Taints {
			moments = append(moments, taint.TimeAdded)
		}
	}
	for _, object := range c.world.Objects {
		moments = append(moments, object.Metadata().Created)
		if binding, ok := object.(*api.ResourceBinding); ok {
			moments = append(moments, binding.Status.LastScheduledTime, binding.Spec.RescheduleTriggeredAt)
			for _, task := range binding.Spec.EvictionTasks {
				moments = append(moments, task.CreationTimestamp)
			}
		}
	}
	newest := slices.MaxFunc(moments, time.Time.Compare)
	stated := c.root.Get("start")
	start, err := g.ParseTimestamp(stated.Text())
	switch {
	case err != nil && newest.IsZero():
		return defaultStart
	case err != nil:
		return newest.Add(time.Second).UTC()
	case start.Before(newest):
		c.refuse(stated, "the start is before the export's newest timestamp, "+newest.UTC().Format(time.RFC3339), "give a later time, or leave it out")
	}
	return start
}

// asExported orders objects so that no template is seen before the policy that claims it.
func asExported(objects []api.Object) []api.Object {
	rank := func(object api.Object) int {
		switch object.(type) {
		case *api.PropagationPolicy, *api.OverridePolicy, *api.ClusterTaintPolicy, *api.FederatedResourceQuota:
			return 0
		case *api.Template:
			return 1
		case *api.ResourceBinding:
			return 2
		}
		return 3
	}
	slices.SortStableFunc(objects, func(a, b api.Object) int { return cmp.Compare(rank(a), rank(b)) })
	return objects
}
