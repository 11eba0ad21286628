package study

import (
	"cmp"
	"math"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/spread"
)

// downtimes sums each workload's over the runs of a variant, in milliseconds so that the order of the runs is of no account.
type downtimes struct {
	// Workloads are those of the first seed.
	Workloads []spread.Member  `json:"workloads,omitempty"`
	Downtimes map[string]int64 `json:"downtimeMilliseconds,omitempty"`
}

func (d *downtimes) add(run *outcome.Run, first bool) {
	if first {
		d.Workloads = spread.Downtimes(run)
	}
	for i := range run.Workloads {
		if seconds := run.Figures.Workloads[i].DowntimeSeconds; seconds > 0 {
			d.count(run.Workloads[i].Name, int64(math.Round(1000*seconds)))
		}
	}
}

func (d *downtimes) count(workload string, milliseconds int64) {
	if d.Downtimes == nil {
		d.Downtimes = map[string]int64{}
	}
	d.Downtimes[workload] += milliseconds
}

func (d *downtimes) merge(other *downtimes) {
	d.Workloads = append(d.Workloads, other.Workloads...)
	for workload, milliseconds := range other.Downtimes {
		d.count(workload, milliseconds)
	}
}

// MeanDowntime is one workload's, over the runs of a variant.
type MeanDowntime struct {
	spread.Member
	DowntimeSeconds float64 `json:"downtimeSeconds"`
}

func (d *downtimes) means(runs int) (means []MeanDowntime) {
	for _, member := range d.Workloads {
		member.Seconds = float64(d.Downtimes[member.Workload]/int64(max(runs, 1))) / 1000
		means = append(means, MeanDowntime{member, member.Seconds})
	}
	return means
}

// GroupBy says how the workloads' mean downtime is shown.
func (s *ComparisonSummary) GroupBy(key string) error {
	var samples []spread.Sample
	var all []spread.Member
	for _, v := range s.Variants {
		sample := spread.Sample{Variant: v.Name}
		for _, mean := range v.Workloads {
			sample.Members = append(sample.Members, mean.Member)
		}
		samples, all = append(samples, sample), append(all, sample.Members...)
	}
	s.Spread = spread.Blocks("Mean downtime", key, samples...)
	return spread.Check(all, key)
}

// GroupBy adds each group's downtime and recovery, each workload's under its own worst loss.
func (m *Matrix) GroupBy(key string) error {
	if key == "" {
		return nil
	}
	m.Spread = append(m.worstOf("Worst downtime", key, func(i *Impact) *float64 { return i.DowntimeSeconds }),
		m.worstOf("Worst recovery", key, func(i *Impact) *float64 { return i.RecoverySeconds })...)
	return spread.Check(m.members(), key)
}

func (m *Matrix) members() []spread.Member {
	members := make([]spread.Member, len(m.Workloads))
	for i, w := range m.Workloads {
		members[i] = spread.Member{Workload: w.Workload, Name: w.Name, Labels: w.Labels}
	}
	return members
}

func (m *Matrix) worstOf(measure, key string, seconds func(*Impact) *float64) []document.Block {
	members, rows := m.members(), m.rows()
	for _, trial := range m.Losses {
		for i := range trial.Impacts {
			member := &members[rows[trial.Impacts[i].Workload]]
			member.Seconds = max(member.Seconds, *cmp.Or(seconds(&trial.Impacts[i]), new(math.Inf(1))))
		}
	}
	return spread.Blocks(measure, key, spread.Sample{Members: members})
}
