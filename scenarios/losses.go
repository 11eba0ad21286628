package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/scenario/expect"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/scenario/trap"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// mostPairs is reached at 448 clusters.
const mostPairs = 100_000

// drillPlan is the losses of a drill, and the objectives that are judged under them.
type drillPlan struct {
	// picks says which workloads are reported on.
	picks      func(workload string) bool
	losses     []study.Loss
	objectives []plannedObjective
	// skipped has a warning for each objective that names none of the losses.
	skipped []trace.Warning
}

type plannedObjective struct {
	*outcome.Objective
	// losses are indexes of the plan's, and about of the workloads at time zero.
	losses, about []int
}

// planDrill lists the losses that the options ask for and those that the objectives name. If the options name
// some, only those are played. With neither they are each cluster, zone and region.
func (s *Scenario) planDrill(options DrillOptions) (*drillPlan, error) {
	asked, err := options.picks(len(s.objectives) > 0)
	if err != nil {
		return nil, err
	}
	plan := &drillPlan{}
	members, workloads := s.loaded.World.Members, workloadsOf(s.loaded.World)
	if plan.losses, err = listLosses(members, asked, len(options.Lose) > 0); err != nil {
		return nil, err
	}
	if plan.picks, err = s.only.Test(workloads); err != nil {
		return nil, err
	}
	chosen, fleet := slices.Clone(plan.losses), outcome.Unplayed(workloads)
	for i := range s.objectives {
		planned := plannedObjective{Objective: &s.objectives[i]}
		about, err := fleet.Subjects(planned.Objective)
		if err != nil {
			return nil, err
		}
		planned.about = about
		if !slices.ContainsFunc(about, func(w int) bool { return !workloads[w].Plain && plan.picks(workloads[w].Name) }) {
			plan.skipped = append(plan.skipped, warn.ObjectiveNotJudged.With(fmt.Sprintf(
				"%s: the objective %s is about none of the workloads asked for, so it is not judged", planned.Place, planned.Name)))
			continue
		}
		losses, err := listLosses(members, options.overrule(planned.Losses), true)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", planned.Place, err)
		}
		for _, loss := range losses {
			if len(options.Lose) == 0 || slices.ContainsFunc(chosen, func(other study.Loss) bool { return sameClusters(loss, other) }) {
				planned.losses = append(planned.losses, plan.indexOf(loss))
			}
		}
		if len(planned.losses) > 0 {
			plan.objectives = append(plan.objectives, planned)
		} else {
			plan.skipped = append(plan.skipped, warn.ObjectiveNotJudged.With(fmt.Sprintf(
				"%s: the objective %s names none of the losses under --lose, so it is not judged", planned.Place, planned.Name)))
		}
	}
	if len(plan.losses) == 0 && len(plan.skipped) > 0 {
		return nil, errors.New("no objective is about the workloads asked for; name the losses to play with --lose")
	}
	return plan, nil
}

// stakes lists the areas that the objectives lose for good. A workload can sit out any other loss where it is.
func (p *drillPlan) stakes(workloads []trace.Workload) (stakes []trap.Stake) {
	for _, objective := range p.objectives {
		var names []string
		for _, w := range objective.about {
			if !workloads[w].Plain {
				names = append(names, workloads[w].Name)
			}
		}
		for _, i := range objective.losses {
			if loss := &p.losses[i]; !loss.Disconnected && loss.ForSeconds == 0 {
				stakes = append(stakes, trap.Stake{Objective: objective.Name, Loss: loss.Name, Clusters: loss.Clusters, Workloads: names})
			}
		}
	}
	return stakes
}

func sameClusters(a, b study.Loss) bool { return slices.Equal(a.Clusters, b.Clusters) }

func (p *drillPlan) indexOf(loss study.Loss) int {
	i := slices.IndexFunc(p.losses, func(other study.Loss) bool { return study.Heading(loss) == study.Heading(other) })
	if i < 0 {
		i, p.losses = len(p.losses), append(p.losses, loss)
	}
	return i
}

// picks gives the losses that the options themselves ask for.
func (o *DrillOptions) picks(hasObjectives bool) (picks []outcome.LossPick, err error) {
	outage := outcome.Outage{Disconnected: o.Disconnect, For: o.For}
	if outage.Drop, err = expect.ParseMode(cmp.Or(o.Mode, "refuse")); err != nil {
		return nil, fmt.Errorf("--mode: %w", err)
	}
	texts := slices.Clone(o.Lose)
	if len(texts) == 0 && (!hasObjectives || o.Disconnect || o.Pairs || o.For > 0) {
		texts = []string{"cluster", "zone", "region"}
	}
	if o.Pairs {
		texts = append(texts, "pair")
	}
	for _, text := range texts {
		pick, err := expect.ParseLoss(text, outage)
		if err != nil {
			return nil, fmt.Errorf("--lose: %w", err)
		}
		picks = append(picks, pick)
	}
	return picks, nil
}

// overrule gives an objective's losses the options' mode, if they have one.
func (o *DrillOptions) overrule(picks []outcome.LossPick) []outcome.LossPick {
	picks = slices.Clone(picks)
	for i := 0; o.Mode != "" && i < len(picks); i++ {
		picks[i].Drop = o.Mode == "drop"
	}
	return picks
}

// workloadsOf lists the templates of time zero as a trace would, without their series.
func workloadsOf(world *api.World) (workloads []trace.Workload) {
	for _, object := range world.Objects {
		if template, ok := object.(*api.Template); ok {
			workloads = append(workloads, trace.Workload{Name: template.String(), Labels: template.Labels, Plain: template.Class == api.Plain})
		}
	}
	return workloads
}

// listLosses leaves out a loss of the very clusters of an earlier one. If the picks are named, each must find something.
func listLosses(members []api.Member, picks []outcome.LossPick, named bool) (losses []study.Loss, err error) {
	clusters, seen := joined(members), map[string]bool{}
	for _, pick := range picks {
		if count := len(clusters) * (len(clusters) - 1) / 2; pick.Kind == "pair" && count > mostPairs {
			return nil, fmt.Errorf("%d clusters make %d pairs, past the limit of %d; leave out --pairs", len(clusters), count, mostPairs)
		}
		areas, found := areasOf(clusters, pick.Kind), false
		for _, area := range areas {
			if matches, _ := path.Match(pick.Name, area.name); !matches && pick.Name != "" {
				continue
			}
			found = true
			if key := fmt.Sprint(area.clusters, pick.Outage); !seen[key] {
				seen[key] = true
				losses = append(losses, area.lost(pick))
			}
		}
		if !found && named {
			return nil, nothingToLose(pick, areas)
		}
	}
	return slices.Clip(losses), nil
}

func joined(members []api.Member) (clusters []*api.Cluster) {
	for _, member := range members {
		if !member.Unjoined {
			clusters = append(clusters, member.Cluster)
		}
	}
	return clusters
}

// area is some clusters that can be lost together.
type area struct {
	name     string
	clusters []string
}

func (a area) lost(pick outcome.LossPick) study.Loss {
	loss := study.Loss{Kind: pick.Kind, Name: a.name, Clusters: a.clusters, Disconnected: pick.Disconnected, ForSeconds: pick.For.Seconds()}
	if pick.Kind != "cluster" && pick.Kind != "pair" {
		loss.Name = pick.Kind + " " + a.name
	}
	if pick.Drop {
		loss.Mode = "drop"
	}
	return loss
}

func areasOf(clusters []*api.Cluster, kind string) (areas []area) {
	places := map[string]int{}
	for i, cluster := range clusters {
		for j := i + 1; kind == "pair" && j < len(clusters); j++ {
			areas = append(areas, area{cluster.Name + " + " + clusters[j].Name, []string{cluster.Name, clusters[j].Name}})
		}
		name := areaOf(cluster, kind)
		if name == "" {
			continue
		}
		if _, known := places[name]; !known {
			places[name] = len(areas)
			areas = append(areas, area{name: name})
		}
		areas[places[name]].clusters = append(areas[places[name]].clusters, cluster.Name)
	}
	return areas
}

// areaOf gives a cluster a zone only if it has no other, as it would outlive the loss of one.
func areaOf(cluster *api.Cluster, kind string) string {
	switch spec := &cluster.Spec; {
	case kind == "cluster":
		return cluster.Name
	case kind == "region":
		return spec.Region
	case kind == "provider":
		return spec.Provider
	case kind == "zone" && len(spec.Zones) == 1:
		return spec.Zones[0]
	}
	return ""
}

func nothingToLose(pick outcome.LossPick, areas []area) error {
	if len(areas) == 0 {
		return fmt.Errorf("the fleet has no %s to lose; give the clusters theirs, or name another loss", pick.Kind)
	}
	names := make([]string, len(areas))
	for i, area := range areas {
		names[i] = area.name
	}
	return fmt.Errorf("there is no %s %s; %s", pick.Kind, source.Quote(pick.Name), source.Suggest(pick.Name, names))
}
