package svg

import (
	"fmt"
	"io"
	"time"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/summary"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	mostLanes = 6
	// Time runs between these, with names to the left and legends to the right.
	timeLeft, timeRight = 132, 800
)

type runPicture struct {
	*picture
	run *outcome.Run
	// colours gives a cluster one colour in every panel, for as long as the palette lasts.
	colours map[int32]int
}

// WriteRun draws the steps, lanes for each troubled cluster, and a panel for each workload that the terminal's report has.
func WriteRun(out io.Writer, run *outcome.Run) error {
	names := run.ShortNames()
	p := runPicture{newPicture(summary.Verdict(run, names).String(), summary.Title(run)), run, map[int32]int{}}
	p.steps()
	p.lanes()
	for _, workload := range run.Featured() {
		p.panel(workload, names[workload])
	}
	return p.write(out)
}

func (p runPicture) xOf(at time.Duration) float64 {
	return timeLeft + (timeRight-timeLeft)*float64(min(at, p.run.Duration))/float64(max(p.run.Duration, 1))
}

// steps names each step for which there is room before the next. Those that would overlap share a mark.
func (p runPicture) steps() {
	y := p.row(rowHeight)
	for steps := p.run.Steps; len(steps) > 0; {
		x, label := p.xOf(steps[0].At), steps[0].Text
		together := 1
		for together < len(steps) && p.xOf(steps[together].At) < x+8 {
			together++
		}
		if together > 1 {
			label += fmt.Sprintf(" +%d", together-1)
		}
		steps = steps[together:]
		room := pictureWidth - margin - x
		if len(steps) > 0 {
			room = p.xOf(steps[0].At) - x - 16
		}
		p.text("", x, y, "▼")
		if room > 32 {
			p.text("start", x+8, y, fit(label, room))
		}
	}
}

// lanes sets the real state of each cluster that had trouble above what Karmada believed.
func (p runPicture) lanes() {
	troubled, others := p.run.Troubled(mostLanes)
	for _, cluster := range troubled {
		label := cluster.Name
		if len(cluster.State) > 0 {
			y := p.lane(label)
			periods(p, y, cluster.State, trace.Failed, "trouble", "failed")
			periods(p, y, cluster.State, trace.Disconnected, "cut-off", "cut off")
			label = "to Karmada"
		}
		periods(p, p.lane(label), cluster.Ready, false, "wash", "not Ready")
	}
	if others > 0 {
		p.note("and " + words.Count(others, "more cluster"))
	}
}

func (p runPicture) lane(label string) (y float64) {
	y = p.row(rowHeight)
	p.text("end", timeLeft-8, y, fit(label, timeLeft-margin-8))
	p.line("grid", timeLeft, y, timeRight, y)
	return y
}

func periods[V bool | string](p runPicture, y float64, points []trace.Point[V], value V, class, caption string) {
	for period := range series.Periods(points, value, p.run.Duration) {
		x := p.xOf(period.From)
		p.box(class, x, y, max(p.xOf(period.To)-x, 1), rowHeight-4, caption+" "+words.Duration(period.To-period.From), caption)
	}
}
