package checks

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/series"
)

const (
	mostDrawn, mostLanes = 8, 8
	// BandSeeds is how many runs a band spans.
	BandSeeds = sampleSeeds
)

// Drawing sets the recorded series of the most telling subjects over the range of the simulated ones.
type Drawing struct {
	Duration time.Duration `json:"duration"`
	Panels   []Panel       `json:"panels"`
	// Others counts the subjects that are not drawn.
	Others int `json:"others"`
}

// Panel is one workload or cluster.
type Panel struct {
	Subject    string `json:"subject"`
	Reproduced bool   `json:"reproduced"`
	Bands      []Band `json:"bands"`
}

// Band is one series, or one cluster's entry in it. Each curve is 0 until its first point.
type Band struct {
	Series   string          `json:"series"`
	Cluster  string          `json:"cluster,omitempty"`
	Recorded curve           `json:"recorded"`
	Low      curve           `json:"low"`
	High     curve           `json:"high"`
	Unseen   []series.Period `json:"unseen"`
}

// envelope is the lowest and the highest value that the runs so far have had at each moment.
type envelope struct {
	runs      int
	low, high map[lane]curve
}

func (e *envelope) add(run map[lane]curve) {
	if e.runs++; e.runs == 1 {
		e.low, e.high = run, maps.Clone(run)
		return
	}
	for _, l := range lanesIn(e.high, run) {
		var low, high curve
		for _, at := range series.Moments(e.low[l], e.high[l], run[l]) {
			value := series.ValueAt(run[l], at)
			low = extended(low, at, min(value, series.ValueAt(e.low[l], at)))
			high = extended(high, at, max(value, series.ValueAt(e.high[l], at)))
		}
		e.low[l], e.high[l] = low, high
	}
}

func moves(c curve) bool { return len(c) > 0 && c[len(c)-1].At > 0 }

// draw puts first the subjects that were not reproduced, and then those to which most happened.
func (e evidence) draw(searches []search) *Drawing {
	type candidate struct {
		*search
		curves  map[lane]curve
		changes int
	}
	candidates := make([]candidate, len(searches))
	for i := range searches {
		c := candidate{search: &searches[i], curves: e.curves(e.Trace, searches[i].subject, searches[i].index)}
		for _, one := range c.curves {
			if moves(one) {
				c.changes += len(one)
			}
		}
		candidates[i] = c
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(series.OneIf(a.reproduced), series.OneIf(b.reproduced)), b.changes-a.changes)
	})
	d := &Drawing{Duration: e.Duration, Others: len(candidates)}
	for i, c := range candidates[:min(len(candidates), mostDrawn)] {
		if i == 0 || !c.reproduced || c.changes > 0 {
			d.Panels = append(d.Panels, e.panel(c.search, c.curves))
			d.Others--
		}
	}
	return d
}

// panel has the series that is nearest to what users feel, and the one in which the model first disagrees.
func (e evidence) panel(s *search, recorded map[lane]curve) Panel {
	p := Panel{Subject: s.subject.name, Reproduced: s.reproduced}
	lanes := lanesIn(recorded, s.envelope.high)
	shown := slices.Clone(outcome.ClusterSeries)
	for _, name := range []string{"serving", "deployed", "scheduled", "replicas"} {
		if slices.ContainsFunc(lanes, func(l lane) bool { return l.series == name }) {
			shown = append(shown, name)
			break
		}
	}
	if !s.reproduced && s.furthest != nil {
		shown = append(shown, s.furthest.series)
	}
	lanes = slices.DeleteFunc(lanes, func(l lane) bool { return !slices.Contains(shown, l.series) })
	if len(lanes) > mostLanes {
		lanes = slices.DeleteFunc(lanes, func(l lane) bool { return !moves(recorded[l]) && !moves(s.envelope.high[l]) })
	}
	for _, l := range lanes[:min(len(lanes), mostLanes)] {
		p.Bands = append(p.Bands, Band{l.series, l.cluster, recorded[l], s.envelope.low[l], s.envelope.high[l], e.unseen(p.Subject, l.series, l.cluster)})
	}
	return p
}
