package load

import (
	"fmt"
	"math"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/expect"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/series"
)

// stateShape has a key for each series that can be tested.
var stateShape = func() *g.Shape {
	test := g.Choice("a test", g.Text(), g.Dictionary(g.Integer(0, maxReplicas)), g.List(g.Text())).Defined("test")
	byForm := map[series.Form]g.Field{
		series.Number:      {Shape: g.Text(), Doc: `A number or a comparison such as ">= 2".`},
		series.ByCluster:   {Shape: test, Doc: "A total, a comparison, or counts by cluster."},
		series.ClusterList: {Shape: test, Doc: "A list of clusters, or a comparison of its length."},
		series.TaintList:   {Shape: test, Doc: "A list of key:effect, or a comparison of its length."},
		series.Truth:       {Shape: g.Switch(), Doc: "Whether the cluster is Ready."},
		series.StateName:   {Shape: g.Enum(expect.States...), Doc: "The cluster's real state."},
	}
	fields := []g.Field{g.Optional("workload", namesShape, "The workloads, all of which must pass."), selectorField, clusterField}
	for _, kind := range series.Kinds {
		fields = append(fields, g.Optional(kind.Name, byForm[kind.Form].Shape, byForm[kind.Form].Doc))
	}
	return g.Object(fields...)
}()

func (c *compiler) stateTests(when g.Value) []api.StateTest {
	var tests []api.StateTest
	for _, state := range when.Items() {
		subjects, clusters := []api.Ref{{}}, []string{""}
		if namesWorkloads(state) {
			subjects = c.pickWorkloads(state, workloads)
		}
		if v := state.Get("cluster"); v.Present() {
			clusters = c.pickClusters(v).names
		}
		if len(tests)+len(subjects)*len(clusters) > maxTests {
			c.refuse(state, fmt.Sprintf("the step waits for more than the limit of %d pairs of workload and cluster", maxTests), "narrow a glob")
			continue
		}
		tested := false
		for name, v := range state.Entries() {
			kind, isSeries := series.Named(name)
			if !isSeries {
				continue
			}
			tested = true
			c.named += len(subjects) * len(clusters)
			test := c.stateTest(state, kind, v)
			for _, test.Workload = range subjects {
				for _, test.Cluster = range clusters {
					tests = append(tests, test)
				}
			}
		}
		if !tested {
			c.refuse(state, "when tests nothing", `add a series, such as serving: ">= 1" or ready: false`)
		}
	}
	return tests
}

func (c *compiler) stateTest(state g.Value, kind series.Kind, v g.Value) api.StateTest {
	hasWorkload, hasCluster := namesWorkloads(state), state.Get("cluster").Present()
	test, _ := expect.ParseTest(kind, v, hasWorkload, hasCluster, c.refuse)
	switch {
	case kind.OfCluster() && !hasWorkload && !hasCluster:
		c.refuse(v, kind.Name+" is a series of a cluster", "add cluster")
	case !kind.OfCluster() && !hasWorkload:
		c.refuse(v, kind.Name+" is a series of a workload", "add workload")
	case test.Number != math.Trunc(test.Number) || test.Number > math.MaxInt32:
		c.refuse(v, source.Quote(v.Text())+" is no count", "compare with a whole number of up to nine digits")
	}
	for _, name := range series.ClustersIn(&test) {
		if _, known := c.members[name]; !known {
			c.refuse(v, "no cluster is named "+source.Quote(name), source.Suggest(name, c.memberNames()))
		}
	}
	return api.StateTest{Series: test.Name, Operator: test.Operator, Number: int32(test.Number), Counts: test.Counts, Names: test.Names}
}
