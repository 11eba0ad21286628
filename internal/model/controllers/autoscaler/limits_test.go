package autoscaler

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/api"
)

func rules(windowSeconds int32, selection string, policies ...api.ScalingPolicy) api.ScalingRules {
	return api.ScalingRules{StabilizationWindowSeconds: &windowSeconds, SelectPolicy: selection, Policies: policies}
}

func TestWindowsAndLimits(t *testing.T) {
	pods, percent := api.ScalingPolicy{Type: "Pods", Value: 4, PeriodSeconds: 60}, api.ScalingPolicy{Type: "Percent", Value: 25, PeriodSeconds: 60}
	both := func(r api.ScalingRules) *api.ScalingBehavior { return &api.ScalingBehavior{ScaleUp: r, ScaleDown: r} }
	ago := func(seconds time.Duration, count int32) []dated { return []dated{{-seconds * time.Second, count}} }
	for name, c := range map[string]struct {
		behavior          *api.ScalingBehavior
		past              history
		current, proposed int32
		want              verdict
	}{
		"a proposal is followed":              {nil, history{}, 10, 7, verdict{7, unrestrained}},
		"the count at most doubles":           {nil, history{}, 10, 30, verdict{20, byDoubling}},
		"one replica may become four":         {nil, history{proposals: ago(15, 9)}, 1, 9, verdict{4, byDoubling}},
		"an old proposal holds the count":     {nil, history{proposals: ago(300, 10)}, 10, 3, verdict{10, byDownWindow}},
		"until it leaves the window":          {nil, history{proposals: ago(301, 10)}, 10, 3, verdict{3, unrestrained}},
		"an old proposal keeps pushing up":    {nil, history{proposals: ago(30, 12)}, 8, 2, verdict{12, byDownWindow}},
		"as far as the maximum":               {nil, history{proposals: ago(30, 99)}, 40, 45, verdict{50, byDownWindow}},
		"but not with a behavior":             {both(rules(60, "Max", pods)), history{proposals: ago(30, 12)}, 8, 2, verdict{8, byDownWindow}},
		"the minimum":                         {nil, history{}, 10, 0, verdict{2, byMinimum}},
		"the maximum":                         {nil, history{}, 30, 99, verdict{50, byMaximum}},
		"the scale-up window takes the least": {both(rules(60, "Max", pods)), history{proposals: ago(59, 11)}, 10, 13, verdict{11, byUpWindow}},
		"and leaves out its very edge":        {both(rules(60, "Max", pods)), history{proposals: ago(60, 11)}, 10, 13, verdict{13, unrestrained}},
		"Max allows the most on the way up":   {both(rules(0, "Max", pods, percent)), history{}, 10, 40, verdict{14, byUpPolicy}},
		"Min the least, rounded up":           {both(rules(0, "Min", pods, percent)), history{}, 10, 40, verdict{13, byUpPolicy}},
		"Max allows the most on the way down": {both(rules(0, "Max", pods, percent)), history{}, 10, 2, verdict{6, byDownPolicy}},
		"Min the least, truncated":            {both(rules(0, "Min", pods, percent)), history{}, 10, 2, verdict{7, byDownPolicy}},
		"Disabled allows nothing":             {both(rules(0, "Disabled", pods)), history{}, 10, 2, verdict{10, byDownPolicy}},
		"moves in the period are used up":     {both(rules(0, "Max", pods)), history{moves: ago(30, 3)}, 10, 40, verdict{11, byUpPolicy}},
		"moves the other way are given back":  {both(rules(0, "Max", pods)), history{moves: ago(30, -3)}, 10, 40, verdict{17, byUpPolicy}},
		"a bound never forces a move back":    {both(rules(0, "Max", pods)), history{moves: ago(30, 8)}, 10, 40, verdict{10, byUpPolicy}},
	} {
		spec := api.AutoscalerSpec{MinReplicas: 2, MaxReplicas: 50, Behavior: c.behavior}
		assert.Equal(t, c.want, c.past.restrain(&spec, c.proposed, c.current, 0, 5*time.Minute), name)
	}
}
