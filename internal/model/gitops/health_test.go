package gitops

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

func TestBindingHealth(t *testing.T) {
	type items = []object.AggregatedStatusItem
	applied := func(health object.Health) object.AggregatedStatusItem {
		return object.AggregatedStatusItem{Applied: true, ManifestStatus: &object.ManifestStatus{Health: health}}
	}
	for name, c := range map[string]struct {
		reports items
		want    health
	}{
		"a cluster has no Work yet":       {items{applied(object.Healthy)}, progressing},
		"applied is enough":               {items{applied(object.Healthy), applied(object.Unknown)}, healthy},
		"pods that are still starting":    {items{applied(object.Healthy), applied(object.Unhealthy)}, degraded},
		"a Work that is not applied, yet": {items{applied(object.Healthy), {ManifestStatus: new(object.ManifestStatus)}}, degraded},
	} {
		b := &object.Binding{}
		b.Clusters, b.AggregatedStatus = make([]object.TargetCluster, 2), c.reports
		assert.Equal(t, c.want, bindingHealth(b), name)
	}
}

func TestWhichCustomKindsHaveAScript(t *testing.T) {
	for kind, want := range map[api.API]bool{
		{APIVersion: "keda.sh/v1alpha1", Kind: "ScaledObject"}:                   true,
		{APIVersion: "keda.sh/v1alpha1", Kind: "TriggerAuthentication"}:          false,
		{APIVersion: "sql.cnrm.cloud.google.com/v1beta1", Kind: "SQLInstance"}:   true,
		{APIVersion: "policy.karmada.io/v1alpha1", Kind: "PropagationPolicy"}:    false,
		{APIVersion: "operator.victoriametrics.com/v1beta1", Kind: "VMAnything"}: true,
	} {
		assert.Equal(t, want, hasScript(&api.Meta{Ref: api.Ref{Kind: kind.Kind}, APIVersion: kind.APIVersion}), kind)
	}
}
