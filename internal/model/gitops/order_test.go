package gitops

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/sim"
)

var groups = map[string]string{
	"Deployment": "apps", "DaemonSet": "apps", "Job": "batch", "Rollout": "argoproj.io", "WorkloadRebalancer": "apps.karmada.io",
	"FederatedHPA": "autoscaling.karmada.io", "PropagationPolicy": "policy.karmada.io", "OverridePolicy": "policy.karmada.io",
}

// objectsOf reads words such as Job/migrate or Job/migrate;hook=PreSync;sync-wave=1. All are in the namespace shop.
func objectsOf(text string) (objects []api.Object) {
	for _, word := range strings.Fields(text) {
		parts := strings.Split(word, ";")
		kind, name, _ := strings.Cut(parts[0], "/")
		m := &api.Meta{Ref: api.Ref{Kind: kind, Namespace: "shop", Name: name}, APIVersion: "v1", Annotations: map[string]string{}}
		if group, ok := groups[kind]; ok {
			m.APIVersion = group + "/v1"
		}
		for _, annotation := range parts[1:] {
			key, value, _ := strings.Cut(annotation, "=")
			if !strings.Contains(key, "/") {
				key = "argocd.argoproj.io/" + key
			}
			m.Annotations[key] = value
		}
		objects = append(objects, m)
	}
	return objects
}

func spelt(objects []api.Object) string {
	var names []string
	for _, o := range objects {
		names = append(names, o.Metadata().Kind+"/"+o.Metadata().Name)
	}
	return strings.Join(names, " ")
}

func TestArgoWaves(t *testing.T) {
	for name, c := range map[string]struct {
		objects, stale string
		want           []string
	}{
		"a listed kind precedes its policy": {
			"PropagationPolicy/a Deployment/z Service/z", "", []string{"Service/z Deployment/z PropagationPolicy/a"},
		},
		"names interleave the other kinds": {
			"Rollout/b Rollout/a PropagationPolicy/b-pp PropagationPolicy/a-pp", "",
			[]string{"Rollout/a PropagationPolicy/a-pp Rollout/b PropagationPolicy/b-pp"},
		},
		"waves outrank kinds": {
			"Deployment/a PropagationPolicy/a;sync-wave=-1 Service/a;helm.sh/hook-weight=3 Secret/a;sync-wave=soon", "",
			[]string{"PropagationPolicy/a", "Secret/a Deployment/a", "Service/a"},
		},
		"phases outrank waves": {
			"Job/test;hook=PostSync;sync-wave=-9 Deployment/a Job/both;helm.sh/hook=pre-install,pre-upgrade;sync-wave=9 Job/no;hook=Skip Job/undo;hook=SyncFail", "",
			[]string{"Job/both", "Deployment/a", "Job/test", "Job/undo"},
		},
		"a definition moves up to its first user": {
			"Namespace/shop;sync-wave=5 Rollout/a;sync-wave=1 CustomResourceDefinition/rollouts.argoproj.io;sync-wave=2 Secret/a", "",
			[]string{"Namespace/shop Secret/a", "CustomResourceDefinition/rollouts.argoproj.io Rollout/a"},
		},
		"a renamed policy goes before its successor comes": {
			"PropagationPolicy/new", "PropagationPolicy/old", []string{"prune PropagationPolicy/old; PropagationPolicy/new"},
		},
		"prunes go in reverse wave order": {
			"Secret/a", "Service/first Service/second;sync-wave=2", []string{"prune Service/second; Secret/a", "prune Service/first; "},
		},
		"an unknown hook of Argo CD's leaves Helm's to decide": {
			"Job/a;hook=PostDelete;helm.sh/hook=post-install Job/test;helm.sh/hook=test Secret/a;helm.sh/hook=crd-install", "",
			[]string{"Secret/a", "Job/a"},
		},
		"a prune can be put last, and no hook is pruned": {
			"Secret/a;sync-wave=4", "Service/last;sync-options=PruneLast=true Job/kept;hook=PreSync Job/skipped;hook=Skip",
			[]string{"Secret/a", "prune Service/last; "},
		},
	} {
		var got []string
		for _, w := range argoWaves(objectsOf(c.objects), objectsOf(c.stale), nil, sim.Seed(1)) {
			text := spelt(w.applies)
			if len(w.prunes) > 0 {
				text = fmt.Sprintf("prune %s; %s", spelt(w.prunes), text)
			}
			got = append(got, text)
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestArgoDrawsTheOrderOfEqualNames(t *testing.T) {
	first := map[string]int{}
	for seed := range uint64(400) {
		first[argoWaves(objectsOf("Rollout/web PropagationPolicy/web"), nil, nil, sim.Seed(seed))[0].applies[0].Metadata().Kind]++
	}
	assert.InDelta(t, 200, first["Rollout"], 40)
	assert.InDelta(t, 200, first["PropagationPolicy"], 40)
}

func TestFluxStages(t *testing.T) {
	stages := fluxStages(objectsOf(`ValidatingWebhookConfiguration/a PropagationPolicy/a OverridePolicy/a Job/a FederatedHPA/a Rollout/a
		WorkloadRebalancer/a DaemonSet/a Deployment/b Deployment/a DeviceClass/a StorageClass/a Namespace/a CustomResourceDefinition/a`))
	assert.Equal(t, "CustomResourceDefinition/a Namespace/a", spelt(stages[0]))
	assert.Equal(t, "StorageClass/a DeviceClass/a", spelt(stages[1]))
	assert.Equal(t, "Deployment/a Deployment/b DaemonSet/a WorkloadRebalancer/a Rollout/a FederatedHPA/a Job/a "+
		"OverridePolicy/a PropagationPolicy/a ValidatingWebhookConfiguration/a", spelt(stages[2]))
}

func TestHelmOrder(t *testing.T) {
	assert.Equal(t, "PriorityClass/a Namespace/a Deployment/z Deployment/a FederatedHPA/a PropagationPolicy/a Rollout/a",
		spelt(helmOrder(objectsOf("Rollout/a Deployment/z PropagationPolicy/a Namespace/a FederatedHPA/a Deployment/a PriorityClass/a"))))
}

func TestRunsOfAKind(t *testing.T) {
	var got []string
	for _, run := range runsOfAKind(objectsOf("Deployment/a Deployment/b Rollout/a PropagationPolicy/a Rollout/b")) {
		got = append(got, spelt(run))
	}
	assert.Equal(t, []string{"Deployment/a Deployment/b", "Rollout/a", "PropagationPolicy/a", "Rollout/b"}, got)
	assert.Empty(t, runsOfAKind(nil))
}
