package load

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
)

// checkNodes bounds the nodes of the whole fleet, with each pool at the largest size that it is ever given.
func (c *compiler) checkNodes() {
	total, largest := 0, map[[2]string]int{}
	add := func(at api.Position, cluster, pool string, count int) {
		key := [2]string{cluster, pool}
		more := max(0, count-largest[key])
		if total <= maxFleetNodes && total+more > maxFleetNodes {
			c.problems.Add(at, fmt.Sprintf("this takes the fleet past the limit of %d nodes", maxFleetNodes), "use fewer and larger nodes")
		}
		total, largest[key] = total+more, largest[key]+more
	}
	for _, member := range c.world.Members {
		for _, pool := range member.Pools {
			add(member.Cluster.Position, member.Cluster.Name, pool.Name, max(pool.Count, pool.MaxCount))
		}
	}
	for _, step := range c.world.Steps {
		if resize, ok := step.Action.(api.Resize); ok {
			for _, cluster := range resize.Clusters {
				add(step.Position, cluster, resize.Pool, resize.Count)
			}
		}
	}
}

// checkFirings bounds the firings of all cron schedules, each counted from time zero.
func (c *compiler) checkFirings(plan []plannedStep, written []api.Object) {
	var lastStep time.Duration
	for _, planned := range plan {
		step := &c.world.Steps[planned.step]
		lastStep = max(lastStep, planned.earliest+step.Every*time.Duration(max(0, step.Times-1)))
	}
	end := c.world.Start.Add(cmp.Or(c.world.Duration, lastStep))
	// Only one version of an object is live at a time.
	total, most := 0, map[api.Ref]int{}
	for _, object := range slices.Concat(c.world.Objects, written) {
		meta, firings := object.Metadata(), 0
		for _, schedule := range schedulesOf(object) {
			for at := schedule.Next(c.world.Start); !at.IsZero() && !at.After(end) && firings <= maxPlays; at = schedule.Next(at) {
				firings++
			}
		}
		if firings > most[meta.Ref] {
			total, most[meta.Ref] = total+firings-most[meta.Ref], firings
		}
		if total > maxPlays {
			c.problems.Add(meta.Position, fmt.Sprintf("with %s the cron schedules fire more than the limit of %d times", meta.Ref, maxPlays), "shorten the run, or fire less often")
			return
		}
	}
}

func schedulesOf(object api.Object) (schedules []api.CronSchedule) {
	if template, ok := object.(*api.Template); ok && template.Cron != nil && !template.Cron.Suspended {
		return []api.CronSchedule{template.Cron.Schedule}
	}
	if scaler, ok := object.(*api.CronFederatedHPA); ok {
		for _, rule := range scaler.Rules {
			if !rule.Suspended {
				schedules = append(schedules, rule.Schedule)
			}
		}
	}
	return schedules
}
