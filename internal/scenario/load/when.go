package load

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func (c *compiler) stateTests(when g.Value) []api.StateTest {
	var tests []api.StateTest
	for _, state := range when.Items() {
		subjects, clusters := []api.Ref{{}}, []string{""}
		if v := state.Get("workload"); v.Present() {
			subjects = c.pickObjects(v, workloads)
		}
		if v := state.Get("cluster"); v.Present() {
			clusters = c.pickClusters(v).names
		}
		if len(tests)+len(subjects)*len(clusters) > maxTests {
			c.refuse(state, fmt.Sprintf("the step waits for more than the limit of %d pairs of workload and cluster", maxTests), "narrow a glob")
			continue
		}
		tested := false
		for series, v := range state.Entries() {
			if series == "workload" || series == "cluster" || strings.HasPrefix(series, "x-") {
				continue
			}
			tested = true
			c.named += len(subjects) * len(clusters)
			test := c.stateTest(state, series, v)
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

var comparison = regexp.MustCompile(`^\s*(==|!=|<=|>=|<|>|=)?\s*([0-9]{1,9})\s*$`)

func (c *compiler) stateTest(state g.Value, series string, v g.Value) api.StateTest {
	test := api.StateTest{Series: series}
	hasWorkload, hasCluster := state.Get("workload").Present(), state.Get("cluster").Present()
	ofCluster, isNames := series == "ready" || series == "taints", series == "evicting" || series == "taints"
	switch {
	case ofCluster && (hasWorkload || !hasCluster):
		c.refuse(v, series+" is a series of a cluster", "test it in an entry that has a cluster and no workload")
	case !ofCluster && !hasWorkload:
		c.refuse(v, series+" is a series of a workload", "add workload")
	case !ofCluster && hasCluster && (series == "replicas" || v.IsMapping() || v.IsList()):
		c.refuse(v, "this test of "+series+" is not about one cluster", "remove cluster")
	case series == "ready":
		if test.Operator = "=="; v.Bool() {
			test.Number = 1
		}
	case v.IsMapping() && !isNames:
		test.Counts = map[string]int32{}
		for cluster, count := range v.Entries() {
			c.mustBeMember(count, cluster)
			test.Counts[cluster] = int32(count.IntOr(0))
		}
	case v.IsList() && isNames:
		test.Names = c.stateNames(series, v)
	default:
		parts := comparison.FindStringSubmatch(v.Text())
		if parts == nil {
			whole := map[bool]string{true: "a list", false: "counts by cluster"}[isNames]
			c.refuse(v, "this is no test of "+series, `write a number, a comparison in quotes such as ">= 2", or `+whole)
			break
		}
		number, _ := strconv.Atoi(parts[2])
		if test.Operator, test.Number = parts[1], int32(number); test.Operator == "" || test.Operator == "=" {
			test.Operator = "=="
		}
	}
	return test
}

func (c *compiler) stateNames(series string, list g.Value) []string {
	names := []string{}
	for _, item := range list.Items() {
		name := item.Text()
		if series == "evicting" {
			c.mustBeMember(item, name)
		} else if !strings.HasSuffix(name, ":"+api.NoSchedule) && !strings.HasSuffix(name, ":"+api.NoExecute) {
			c.refuse(item, source.Quote(name)+" is no taint", "write key:NoSchedule or key:NoExecute")
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

func (c *compiler) mustBeMember(at g.Value, name string) {
	if _, known := c.members[name]; !known {
		c.refuse(at, "no cluster is named "+source.Quote(name), source.Suggest(name, c.memberNames()))
	}
}
