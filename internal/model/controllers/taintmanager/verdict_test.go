package taintmanager

import (
	"testing"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/stretchr/testify/assert"
)

func TestNeedEviction(t *testing.T) {
	const second, now = time.Second, time.Hour
	type (
		taints      = []api.Taint
		tolerations = []api.Toleration
	)
	taint := func(key string, age time.Duration) api.Taint {
		return api.Taint{Key: key, Effect: api.NoExecute, TimeAdded: object.Wall(now - age)}
	}
	forEver := func(key string) api.Toleration { return api.Toleration{Key: key, Operator: "Exists"} }
	limited := func(key string, seconds int64) api.Toleration {
		return api.Toleration{Key: key, Operator: "Exists", TolerationSeconds: &seconds}
	}
	leaves := func(key string, left time.Duration) verdict { return verdict{tolerated: true, left: left, taint: key} }
	stays := func(key string) verdict { return verdict{never: true, tolerated: true, taint: key} }
	down, drain := taint("down", 10*second), taint("drain", 40*second)

	for name, c := range map[string]struct {
		taints      taints
		tolerations tolerations
		want        verdict
	}{
		"NoSchedule evicts nothing":               {taints{{Key: "down", Effect: api.NoSchedule}}, nil, stays("")},
		"no toleration":                           {taints{down}, nil, verdict{taint: "down"}},
		"one of two not tolerated":                {taints{down, drain}, tolerations{forEver("down")}, verdict{taint: "drain"}},
		"tolerated for ever":                      {taints{down}, tolerations{forEver("down")}, stays("down")},
		"time counts from the taint":              {taints{down}, tolerations{limited("down", 60)}, leaves("down", 50*second)},
		"time has run out":                        {taints{down}, tolerations{limited("down", 4)}, leaves("down", -6*second)},
		"negative seconds count as 0":             {taints{down}, tolerations{limited("down", -60)}, leaves("down", -10*second)},
		"the first toleration counts":             {taints{down}, tolerations{limited("down", 60), limited("down", 20)}, leaves("down", 50*second)},
		"the earliest of two ends":                {taints{down, drain}, tolerations{limited("down", 60), limited("drain", 60)}, leaves("drain", 20*second)},
		"an end beats for ever":                   {taints{down, drain}, tolerations{limited("down", 60), forEver("drain")}, leaves("down", 50*second)},
		"a wildcard counts from its oldest match": {taints{down, drain}, tolerations{forEver("drain"), limited("", 60)}, leaves("drain", 20*second)},
	} {
		assert.Equal(t, c.want, needEviction(c.taints, &api.Placement{ClusterTolerations: c.tolerations}, now), name)
	}
	assert.Equal(t, verdict{taint: "down"}, needEviction(taints{down}, nil, now), "never scheduled")
	assert.Positive(t, needEviction(taints{down}, &api.Placement{ClusterTolerations: tolerations{limited("down", 1<<62)}}, now).left,
		"seconds beyond the range of a duration")
}
