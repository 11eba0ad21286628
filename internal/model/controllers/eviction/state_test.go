package eviction

import (
	"testing"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/stretchr/testify/assert"
)

func TestFieldName(t *testing.T) {
	for path, want := range map[string]string{
		"{.replicas}":           "replicas",
		"{ .replicas }":         "replicas",
		"{$.replicas}":          "replicas",
		".replicas":             "",
		"v{.replicas}":          "",
		"{.a}{.b}":              "",
		"{..replicas}":          "",
		"{.conditions[*].type}": "",
	} {
		name, plain := fieldName(path)
		if assert.Equal(t, want != "", plain, path) && plain {
			assert.Equal(t, want, name, path)
		}
	}
}

func TestReflectedStatusLeavesOutZeroes(t *testing.T) {
	type fields = map[string]int32
	noneReady := &object.ManifestStatus{Counters: object.Counters{Replicas: 2, Updated: 2}}
	for kind, want := range map[string]fields{
		"Deployment":  {"replicas": 2, "updatedReplicas": 2, "unavailableReplicas": 2},
		"StatefulSet": {"replicas": 2, "updatedReplicas": 2, "currentReplicas": 2, "availableReplicas": 0},
		"DaemonSet":   nil,
	} {
		got, modelled := reflectedStatus(&api.Template{Meta: api.Meta{APIVersion: "apps/v1", Ref: api.Ref{Kind: kind}}}, noneReady)
		assert.Equal(t, want, got, kind)
		assert.Equal(t, want != nil, modelled, kind)
	}
}
