package load

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
)

const settable = `clusters: [{name: a, podStartup: 1s}, {name: edge, count: 2}]
manifests:
  - apps/
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: c}}
  - {count: 1, manifests: next-api.yaml}
timeline: [{at: 1s, apply: [next/]}, {disconnect: a}]
`

func TestSet(t *testing.T) {
	base := mustLoad(t, settable)
	startups := func(s *Scenario) any {
		return []time.Duration{s.World.Members[0].Timing.PodStartup.Max, s.World.Members[1].Timing.PodStartup.Max, s.World.Members[2].Timing.PodStartup.Max}
	}
	for _, c := range []struct {
		path, value string
		read        func(*Scenario) any
		want        any
	}{
		{"seed", "7", func(s *Scenario) any { return s.Seed }, uint64(7)},
		{"karmada.version", "v1.14.5", func(s *Scenario) any { return s.World.Karmada.Version }, "v1.14.5"},
		{"debounce", "2s", func(s *Scenario) any { return s.World.Karmada.Proposals.BindingUpdateDebounce }, 2 * time.Second},
		{"karmada.featureGates.Failover", "true", func(s *Scenario) any { return s.World.Karmada.Gates.Failover }, true},
		{"karmada.flags.cluster-failure-threshold", "1s", func(s *Scenario) any { return s.World.Karmada.Manager.FailureThreshold }, time.Second},
		{"karmada.flags.scheduler.kube-api-qps", "3", func(s *Scenario) any { return s.World.Karmada.Scheduler.KubeAPI.QPS }, 3.0},
		{"clusters.a.podStartup", "null", startups, []time.Duration{5e9, 5e9, 5e9}},
		{"clusters.a.timing.podStartup", "2s", startups, []time.Duration{2e9, 5e9, 5e9}},
		{"clusters.edge.podStartup", "2s", startups, []time.Duration{1e9, 2e9, 2e9}},
		{"clusters.edge-2.podStartup", "2s", startups, []time.Duration{1e9, 5e9, 2e9}},
		{"clusters.*.podStartup", "{min: 0, max: 3}", startups, []time.Duration{3e9, 3e9, 3e9}},
		{"clusters.0.nodes.count", "9", func(s *Scenario) any { return s.World.Members[0].Pools[0].Count }, 9},
		{"clusters.a.labels.example.com/tier", "x", func(s *Scenario) any { return s.World.Members[0].Cluster.Labels }, map[string]string{"example.com/tier": "x"}},
		{"timeline.0.apply.gap", "1s", func(s *Scenario) any { return s.World.Steps[0].Action.(api.Apply).Gap }, time.Second},
		{"timeline.1.disconnect.mode", "drop", func(s *Scenario) any { return s.World.Steps[1].Action }, api.Lose{Clusters: []string{"a"}, Outage: api.Dropping}},
		{"timeline", "[]", func(s *Scenario) any { return len(s.World.Steps) }, 0},
		{"manifests.1.metadata.name", "d", func(s *Scenario) any { return s.World.Objects[2].Metadata().Name }, "d"},
		{"manifests.2.count", "3", func(s *Scenario) any { return len(s.World.Objects) }, 9},
		{"manifests.Deployment/web.spec.replicas", "6", func(s *Scenario) any { return objectOf[*api.Template](t, s, "web").Replicas }, int32(6)},
		{
			"manifests.Deployment/api-*.spec.template.spec.containers.app.image", "x",
			func(s *Scenario) any { return objectOf[*api.Template](t, s, "api-1").Pod.Containers[0].Image }, "x",
		},
	} {
		before := c.read(base)
		require.NotEqual(t, c.want, before, c.path)
		sets := []Setting{{Path: c.path, Value: c.value}}
		changed, err := base.With(t.Context(), Variant{Settings: sets})
		require.NoError(t, err)
		assert.Equal(t, c.want, c.read(changed), c.path)
		assert.Equal(t, c.want, c.read(mustLoad(t, settable, sets...)), c.path)
		again, err := base.With(t.Context(), Variant{Settings: []Setting{{Path: "name", Value: "again"}}})
		require.NoError(t, err)
		assert.Equal(t, before, c.read(again), "%s changed the original", c.path)
	}
}

func TestBadSets(t *testing.T) {
	base := mustLoad(t, settable)
	for _, c := range [][3]string{
		{"karmada.verison", "v1.19", `karmada has no key "verison"; did you mean "version"?`}, //nolint:misspell // the slip is the input
		{"debouce", "1s", `did you mean "debounce"?`},
		{"debounce", "soon", `"soon" is not a duration`},
		{"debounce", "[1", `is not valid YAML`},
		{"karmada..version", "1", `a path is a few keys joined by dots`},
		{"karmada.version.major", "1", `version is a single value`},
		{"karmada.flags.kube-api-qqs", "1", `kube-api-qps`},
		{"karmada.featureGates.Failovr", "true", `Failover`},
		{"clusters.edge-3.podStartup", "1s", `no cluster is named "edge-3"; did you mean`},
		{"timeline.2.at", "1s", `timeline has no item 2; it has 2`},
		{"timeline.first.at", "1s", `must be an index`},
		{"manifests.Deployment/wbe.spec.replicas", "1", `the manifests have no Deployment/wbe; did you mean "Deployment/web"?`},
		{"manifests.Deployment/web.spec.replicaz", "1", `replicas`},
		{"manifests.Deployment/web.spec.replicas", "-1", `replicas`},
		{"manifests.1.metadata.nmae", "x", `name`},
		{"manifests.0.spec.replicas", "1", `manifests.Deployment/web.spec.replicas`},
		{"manifests.web.spec.replicas", "1", `manifests.Deployment/web.spec.replicas`},
	} {
		_, err := base.With(t.Context(), Variant{Settings: []Setting{{Path: c[0], Value: c[1]}}})
		if assert.ErrorContains(t, err, c[2], c[0]) {
			assert.ErrorContains(t, err, "--set "+c[0]+": ")
		}
	}
}

func TestTheLastSetWins(t *testing.T) {
	s := mustLoad(t, settable, Setting{Path: "clusters.*.podStartup", Value: "2s"}, Setting{Path: "clusters.a.podStartup", Value: "3s"})
	assert.Equal(t, api.Constant(3*time.Second), s.World.Members[0].Timing.PodStartup)
	assert.Equal(t, api.Constant(2*time.Second), s.World.Members[1].Timing.PodStartup)
}

func TestOnlyNewFaultsAreLaidOnASet(t *testing.T) {
	_, err := fromFS(filesWith("seed: x\ntimeline: [{fail: member1}]"+fleet), "s.yaml", []Setting{{Path: "clusters.0.name", Value: "first"}})
	assert.Regexp(t, `^s.yaml:1: seed: .*\n--set clusters.0.name: s.yaml:2: no cluster is named "member1"`, err)
}

func TestASetCanMendAFile(t *testing.T) {
	s := mustLoad(t, "karmada: {version: v9}"+fleet, Setting{Path: "karmada.version", Value: "v1.17"})
	assert.Equal(t, "v1.17", s.World.Karmada.Version)
}

func TestWithReadsNothingTwice(t *testing.T) {
	files := filesWith(settable)
	base, err := fromFS(files, "s.yaml", nil)
	require.NoError(t, err)
	clear(files)
	debounced, err := base.With(t.Context(), Variant{Settings: []Setting{{Path: "debounce", Value: "2s"}, {Path: "timeline.0.apply.gap", Value: "0"}}})
	require.NoError(t, err)
	assert.Same(t, base.World.Objects[0], debounced.World.Objects[0])
	require.Len(t, debounced.Files(), 3)
	assert.Equal(t, "apps/web.yaml", debounced.Files()[0].Name)
	older, err := base.With(t.Context(), Variant{Settings: []Setting{{Path: "karmada.version", Value: "v1.14"}}})
	require.NoError(t, err)
	assert.NotSame(t, base.World.Objects[1], older.World.Objects[1], "another release admits it afresh")
}

func TestVariants(t *testing.T) {
	s := mustLoad(t, `variants:
  - {name: today}
  - {name: other, set: {debounce: 2s, name: "null", clusters.a.podStartup: {min: 1s, max: 2s}}}
`+settable)
	require.Len(t, s.Variants, 2)
	assert.Empty(t, s.Variants[0].Settings)
	other, err := s.With(t.Context(), s.Variants[1])
	require.NoError(t, err)
	assert.Equal(t, "null", other.World.Name)
	assert.Equal(t, 2*time.Second, other.World.Karmada.Proposals.BindingUpdateDebounce)
	assert.Equal(t, api.Distribution{Min: 1e9, Max: 2e9}, other.World.Members[0].Timing.PodStartup)
}

func TestCompletingAPath(t *testing.T) {
	for path, keys := range map[string][]string{
		"karmada":                 {"version=", "flags.", "components="},
		"karmada.featureGates":    {"Failover="},
		"clusters.a":              {"nodes.", "pools.", "podStartup=", "taints="},
		"timeline.0.when":         {"ready=", "serving="},
		"timeline.0.fail.cluster": {"labels.", "zone="},
	} {
		assert.Subset(t, Shape.KeysAfter(strings.Split(path, ".")), keys, path)
	}
	assert.NotContains(t, Shape.KeysAfter(nil), "$schema=")
	assert.Empty(t, Shape.KeysAfter([]string{"nowhere"}))
	assert.Equal(t, []string{"Push", "Pull"}, Shape.WordsAt([]string{"clusters", "a", "syncMode"}))
	assert.Equal(t, []string{"true", "false", "asSubmitted"}, Shape.WordsAt([]string{"karmada", "proposals", "relatedApplications"}))
}

func TestNullTakesAValueFromEveryClusterThatItNames(t *testing.T) {
	const scenario = "clusters: [{name: a, podStartup: 1m}, {name: b, count: 2, podStartup: 1m, nodes: {count: 7, cpu: 1}}]"
	slow := func(sets ...Setting) (names []string) {
		for _, member := range mustLoad(t, scenario, sets...).World.Members {
			if member.Timing.PodStartup != api.MeasuredMemberTiming().PodStartup {
				names = append(names, member.Cluster.Name)
			}
		}
		return names
	}
	assert.Empty(t, slow(Setting{"clusters.*.podStartup", "null"}))
	assert.Equal(t, []string{"a", "b-1"}, slow(Setting{"clusters.b-2.podStartup", "null"}))
	assert.Equal(t, []string{"a"}, slow(Setting{"clusters.*.podStartup", "null"}, Setting{"clusters.a.podStartup", "2m"}))

	pool := mustLoad(t, scenario, Setting{"clusters.*.nodes.count", "null"}).World.Members[1].Pools[0]
	assert.Equal(t, 3, pool.Count)
	_, err := fromFS(filesWith(scenario), "s.yaml", []Setting{{"clusters.*", "null"}})
	assert.ErrorContains(t, err, `clusters has no item named "*" to take away`)
}

func TestAVariantDoesNotReadTheOthers(t *testing.T) {
	allocations := func(variants int) float64 {
		text := "variants:\n"
		for i := range variants {
			text += fmt.Sprintf("- {name: v%d, set: {debounce: %dms}}\n", i, i)
		}
		s := mustLoad(t, text+fleet)
		return testing.AllocsPerRun(1, func() {
			varied, err := s.With(t.Context(), s.Variants[1])
			require.NoError(t, err)
			require.Len(t, varied.Variants, variants)
		})
	}
	assert.Less(t, allocations(500), 1.5*allocations(2))
}

func TestVariantsShareTheObjectsThatTheyDoNotEdit(t *testing.T) {
	s := loadBeside(t, "manifests: m.yaml", settingsMap+"---\n"+strings.Replace(settingsMap, "name: c", "name: d", 1))
	with := func(settings ...Setting) []api.Object {
		varied, err := s.With(t.Context(), Variant{Settings: settings})
		require.NoError(t, err)
		return varied.World.Objects
	}
	fast, idle := with(Setting{"manifests.ConfigMap/c.data.mode", "fast"}), with(Setting{"manifests.ConfigMap/c.data.mode", "idle"})
	assert.Same(t, fast[1], idle[1])
	assert.Contains(t, string(fast[0].Metadata().Document.JSON()), "fast")
	assert.Contains(t, string(idle[0].Metadata().Document.JSON()), "idle")

	// The later edit wins, be it by name or by a glob, and what was remembered of an object does not hide it.
	both := with(Setting{"manifests.ConfigMap/d.data.mode", "idle"}, Setting{"manifests.ConfigMap/*.data.mode", "fast"})
	assert.Contains(t, string(both[1].Metadata().Document.JSON()), "fast")
	assert.Contains(t, string(with(Setting{"manifests.ConfigMap/d.data.mode", "idle"})[0].Metadata().Document.JSON()), "slow")
}
