package needschromium

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

// tenVariants each save some churn for a little downtime. The last also breaks an expectation, and has one run that is far off.
func tenVariants() *reports.Comparison {
	var variants []reports.Variant
	for i := range 10 {
		variants = append(variants, reports.Variant{Name: fmt.Sprintf("karmada.flags.controller-manager.a-very-long-flag=%d", i)})
	}
	comparison := study.NewComparison("ten", 1, variants)
	for seed := range 30 {
		var baseline *figure.Set
		for i := range variants {
			run := &outcome.Run{Trace: &trace.Trace{Seed: uint64(1 + seed)}, Expectations: []outcome.Expectation{{Expect: "it holds", OK: i < 9}}}
			totals := &run.Figures.Totals
			totals.DowntimeSeconds, totals.Churn.Excess = 5.1+float64(seed*(1+i)%31)/1000+float64(i)/50, 20-i*i/5
			if i == 0 {
				baseline = totals
			} else if i == 9 && seed == 7 {
				totals.DowntimeSeconds = 600
			}
			comparison.Add(i, run, baseline)
		}
	}
	return sealed.New[reports.Comparison](comparison)
}

func TestComparisonOfTen(t *testing.T) {
	tab := open(t, tenVariants())
	assert.Contains(t, tab.text("h1 + p .bad"), "minServing is 0")
	assert.NotRegexp(t, `Zero in every run[^|]*minServing`, tab.text(".note"))
	assert.Contains(t, tab.texts("#trade .bad"), "breaks 1 expectation")
	assert.Regexp(t, `down \+\d+ms \(\d+ms to \d+ms\)`, tab.text("#trade .bad"), "a difference has its interval")

	const down = ".figure:nth-of-type(2) "
	assert.Contains(t, tab.text(down+".meaning"), "no serving pod")
	intervals := tab.texts(down + "td:nth-child(4)")
	assert.Regexp(t, `^5\.1\d+s to 5\.1\d+s$`, intervals[0])
	for _, interval := range intervals {
		from, to, _ := strings.Cut(interval, " to ")
		assert.NotEqual(t, from, to)
	}
	assert.Equal(t, "off the axis: 1 run at 10m", tab.text(down+".distribution .caution"))
	assert.Equal(t, "1 run: 10m", tab.text(down+"g:has(.off-axis)"))
	bars := evaluate[[]float64](tab, `[...document.querySelectorAll("`+down+`svg[role]")].map(strip => strip.querySelectorAll(".runs").length)`)
	assert.GreaterOrEqual(t, slices.Min(bars), 4.0, "the one run flattens no variant, not even its own")

	assert.Empty(t, evaluate[[]string](tab, `{
		const plot = document.querySelector(".trade-off"), boxOf = (e) => e.getBBox();
		const labels = [...plot.querySelectorAll(".name")], dots = [...plot.querySelectorAll("circle")];
		const leaders = [...plot.querySelectorAll(".leader")], at = (e, name) => Number(e.getAttribute(name));
		const faults = [], named = new Set();
		labels.forEach((label, i) => {
			for (const number of label.textContent.split(", ")) {
				const dot = dots[number - 1];
				named.add(number);
				if (Math.hypot(at(dot, "cx") - at(leaders[i], "x1"), at(dot, "cy") - at(leaders[i], "y1")) > 8) faults.push(number + " leads elsewhere");
				if (Math.abs(at(dot, "cy") - at(label, "y")) > 45) faults.push(number + " drifts");
			}
			const a = boxOf(label);
			for (const b of labels.slice(0, i).map(boxOf)) {
				if (Math.min(a.x + a.width - b.x, b.x + b.width - a.x, a.y + a.height - b.y, b.y + b.height - a.y) > 4) faults.push(label.textContent + " overlaps");
			}
		});
		named.size === 10 ? faults : ["not all are named"];
	}`))

	tab.resizeNow(390, 720)
	assert.True(t, tab.uncovered("#trade tbody td:nth-child(3)"), "the price is beside the gain on a phone")
	tab.assertFitsPhoneAndGoesDark()
}
