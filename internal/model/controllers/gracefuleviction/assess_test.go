package gracefuleviction

import (
	"testing"
	"time"

	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/stretchr/testify/assert"
)

func TestAssessSingleTask(t *testing.T) {
	const created, timeout = time.Hour, 10 * time.Minute
	for name, c := range map[string]struct {
		suppressed *bool
		age        time.Duration
		replaced   bool
		want       trace.Fact
	}{
		"young and not replaced":       {nil, time.Minute, false, trace.NoFact},
		"replaced":                     {nil, time.Minute, true, trace.TaskReplaced},
		"exactly at the timeout":       {nil, timeout, false, trace.NoFact},
		"just past it":                 {nil, timeout + 1, false, trace.TaskTimedOut},
		"past it and replaced":         {nil, timeout + 1, true, trace.TaskTimedOut},
		"suppressed, whatever happens": {new(true), 2 * timeout, true, trace.NoFact},
		"released by a user":           {new(false), 0, false, trace.TaskReleased},
	} {
		task := &object.GracefulEvictionTask{Created: created, SuppressDeletion: c.suppressed}
		assert.Equal(t, c.want, assessSingleTask(task, timeout, created+c.age, c.replaced), name)
	}
}

func TestAwaited(t *testing.T) {
	const scheduler, health = "the scheduler to find a place", "every target to report Healthy"
	type (
		targets = []object.TargetCluster
		items   = []object.AggregatedStatusItem
	)
	item := func(cluster object.ID, health object.Health) object.AggregatedStatusItem {
		status := &object.ManifestStatus{Health: health, Counters: object.Counters{Available: 1}}
		return object.AggregatedStatusItem{Cluster: cluster, Applied: true, ManifestStatus: status}
	}
	one, two := targets{{Cluster: 1, Replicas: 1}}, targets{{Cluster: 1, Replicas: 1}, {Cluster: 2, Replicas: 1}}
	for name, c := range map[string]struct {
		scheduled bool
		targets   targets
		items     items
		want      string
	}{
		"not scheduled since the eviction": {false, one, items{item(1, object.Healthy)}, scheduler},
		"all Healthy":                      {true, two, items{item(1, object.Healthy), item(2, object.Healthy)}, ""},
		"one Unhealthy":                    {true, two, items{item(1, object.Healthy), item(2, object.Unhealthy)}, health},
		"one Unknown":                      {true, two, items{item(1, object.Unknown), item(2, object.Healthy)}, health},
		"one without a status":             {true, two, items{item(1, object.Healthy)}, health},
		"the old cluster does not count":   {true, one, items{item(0, object.Unhealthy), item(1, object.Healthy)}, ""},
		"a status from before a scale-up":  {true, targets{{Cluster: 1, Replicas: 9}}, items{item(1, object.Healthy)}, ""},
		"no targets at all":                {true, nil, nil, ""},
	} {
		b := &object.Binding{Clusters: c.targets, AggregatedStatus: c.items}
		if !c.scheduled {
			b.Generation++
		}
		assert.Equal(t, c.want, Awaited(b, &control.Hooks{}), name)
	}
}
