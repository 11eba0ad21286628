package load

import (
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/demand"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

func (c *compiler) loadStep(v g.Value) []describedAction {
	refs := c.pickWorkloads(v, workloadsWithPods)
	over := v.Get("over").DurationOr(0)
	var actions []describedAction
	add := func(metric string, amount g.Value) {
		if !amount.Present() {
			return
		}
		text := fmt.Sprintf("the %s load on %s is %s", metric, workloadWords(refs), amount.Text())
		if over > 0 {
			text = fmt.Sprintf("the %s load on %s goes to %s over %s", metric, workloadWords(refs), amount.Text(), g.FormatDuration(over))
		}
		point := api.LoadPoint{Offset: over, Value: amount.Thousandths(), Ramp: over > 0}
		actions = append(actions, describedAction{api.Load{Workloads: refs, Metric: metric, Points: []api.LoadPoint{point}}, text})
	}
	add("cpu", v.Get("cpu"))
	add("memory", v.Get("memory"))
	for metric, amount := range v.Get("metrics").Entries() {
		if known := c.names.metrics; !slices.Contains(known, metric) {
			c.warn(amount.Position(), warn.MetricUnused, fmt.Sprintf("no autoscaler reads the metric %q; %s", metric, source.Suggest(metric, known)))
		}
		add(metric, amount)
	}
	switch traced := v.Get("trace").Present(); {
	case traced && (len(actions) > 0 || over > 0):
		c.refuse(v, "the load has a trace and values of its own", "make a step of each")
	case traced:
		return c.tracedLoad(v, refs)
	case len(actions) == 0:
		c.refuse(v, "the load has no demand", "add cpu, memory, metrics or trace")
	case v.Get("interpolate").Present():
		c.refuse(v.Get("interpolate"), "interpolate belongs to a trace", "use over for a ramp")
	}
	return actions
}

func (c *compiler) readTrace(name g.Value, metrics []string) demand.Table {
	file, err := c.folder.read(c.ctx, c.folder.files.Resolve(c.folder.base, name.Text()))
	if err != nil {
		c.refuse(name, "the trace cannot be read: "+err.Error(), "")
		return demand.Table{}
	}
	c.files[file.Name] = file
	table, err := demand.Read(file, metrics)
	c.problems.Include(name.Position(), err)
	if table.ClockStart >= time.Hour {
		c.warn(name.Position(), warn.LoadStartsLate, fmt.Sprintf("h:mm:ss counts from the step, so this trace begins %s after it; "+
			"if these are times of day, add the dates", g.FormatDuration(table.ClockStart)))
	}
	return table
}

func (c *compiler) tracedLoad(v g.Value, refs []api.Ref) []describedAction {
	name := v.Get("trace")
	table := c.readTrace(name, c.names.metrics)
	for _, column := range table.Unread {
		c.warn(table.Header, warn.MetricUnused, fmt.Sprintf("the column %q is not read, since no autoscaler has such a metric; %s", column, source.Suggest(column, c.names.metrics)))
	}
	var actions []describedAction
	for _, column := range table.Columns {
		for i := 1; i < len(column.Points); i++ {
			column.Points[i].Ramp = v.Get("interpolate").Bool()
		}
		actions = append(actions, describedAction{
			api.Load{Workloads: refs, Metric: column.Metric, Points: column.Points},
			fmt.Sprintf("the %s load on %s follows %s", column.Metric, workloadWords(refs), name.Text()),
		})
	}
	return actions
}
