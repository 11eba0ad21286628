package manifest

import (
	"math"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

const rollingUpdate = "RollingUpdate"

type portion api.Portion

func (p *portion) UnmarshalNode(d *source.Decoder, node *yaml.Node) {
	digits, percent := strings.CutSuffix(node.Value, "%")
	value, err := strconv.ParseInt(digits, 10, 32)
	if err != nil || value < 0 || !percent && !source.IsNumber(node) {
		d.Fail(node, "expected a number of pods or a percentage, found "+source.Describe(node), "write it like 1 or 25%")
	}
	*p = portion{Value: int32(value), Percent: percent}
}

type rollingLimits struct {
	MaxSurge       portion `json:"maxSurge"`
	MaxUnavailable portion `json:"maxUnavailable"`
	Partition      int32   `json:"partition"`
}

type strategy struct {
	Type    string        `json:"type"`
	Rolling rollingLimits `json:"rollingUpdate"`
}

// rollout reads the fields that Kubernetes' kind of that class has. Other kinds that share them are read the same way.
func (r *objectReader) rollout(in *interpreter) api.Rollout {
	var spec struct {
		MinReadySeconds int32  `json:"minReadySeconds"`
		Paused          bool   `json:"paused"`
		PodManagement   string `json:"podManagementPolicy"`
	}
	r.decodePart("spec", source.Field(r.root, "spec"), &spec)
	r.within("spec.minReadySeconds", spec.MinReadySeconds, 0, math.MaxInt32)
	result := api.Rollout{MinReady: time.Duration(spec.MinReadySeconds) * time.Second, Paused: spec.Paused}

	key, other := "updateStrategy", "OnDelete"
	given := strategy{Type: rollingUpdate, Rolling: rollingLimits{MaxUnavailable: portion{Value: 1}}}
	switch in.class {
	case api.Deployment:
		key, other = "strategy", "Recreate"
		given.Rolling = rollingLimits{MaxSurge: portion{25, true}, MaxUnavailable: portion{25, true}}
	case api.StatefulSet:
		result.Parallel = spec.PodManagement == "Parallel"
	case api.DaemonSet:
	default:
		result.Strategy = "OnDelete"
		return result
	}
	node, path := source.Field(r.root, "spec", key), "spec."+key
	if in.class == api.StatefulSet && r.meta.APIVersion == "apps/v1" {
		node = r.withoutMaxUnavailable(node)
	}
	if r.schema.BuiltIn() {
		r.decodePart(path, node, &given)
		r.checkStrategy(path, &given)
	} else if foreign := given; new(source.Decoder{Lenient: true}).Decode(node, &foreign) {
		// A kind of someone else's may mean anything by these names, so a misfit is no fault.
		given = foreign
	}
	result.Strategy = rollingUpdate
	if given.Type == other {
		result.Strategy = other
	}
	result.Partition = max(given.Rolling.Partition, 0)
	result.MaxSurge, result.MaxUnavailable = api.Portion(given.Rolling.MaxSurge), api.Portion(given.Rolling.MaxUnavailable)
	return result
}

// withoutMaxUnavailable drops a field of a StatefulSet's strategy, as an API server with its default gates does.
func (r *objectReader) withoutMaxUnavailable(strategy *yaml.Node) *yaml.Node {
	given := source.Field(strategy, "rollingUpdate", "maxUnavailable")
	if source.IsNull(given) {
		return strategy
	}
	if given.Value != "1" {
		r.warn(warn.IgnoredField, "spec.updateStrategy.rollingUpdate.maxUnavailable",
			"Kubernetes drops this field unless its gate MaxUnavailableStatefulSet is on, so pods are replaced one by one; remove it")
	}
	return source.With(strategy, nil, "rollingUpdate", "maxUnavailable")
}

func (r *objectReader) checkStrategy(path string, s *strategy) {
	r.within(path+".rollingUpdate.partition", s.Rolling.Partition, 0, math.MaxInt32)
	switch unavailable := s.Rolling.MaxUnavailable; {
	case s.Type != rollingUpdate:
	case unavailable.Value == 0 && s.Rolling.MaxSurge.Value == 0:
		r.refuse(path+".rollingUpdate", "maxSurge and maxUnavailable are both 0", "raise one of them")
	case unavailable.Percent && unavailable.Value > 100:
		r.refuse(path+".rollingUpdate.maxUnavailable", "is above 100%", "lower it")
	}
}

// overlayLimits takes the limits of a rolling update from where a kind of someone else's keeps them.
func overlayLimits(node *yaml.Node, rollout *api.Rollout) {
	limits := rollingLimits{MaxSurge: portion(rollout.MaxSurge), MaxUnavailable: portion(rollout.MaxUnavailable)}
	quiet := source.Decoder{Lenient: true}
	if quiet.Decode(source.With(node, nil, "partition"), &limits) {
		rollout.MaxSurge, rollout.MaxUnavailable = api.Portion(limits.MaxSurge), api.Portion(limits.MaxUnavailable)
	}
}

// customRollout knows the two strategies of an Argo Rollout, the commonest custom workload.
func (r *objectReader) customRollout(t *api.Template) {
	canary, blueGreen := source.Field(r.root, "spec", "strategy", "canary"), source.Field(r.root, "spec", "strategy", "blueGreen")
	overlayLimits(canary, &t.Rollout)
	if blueGreen != nil {
		t.Rollout.MaxSurge, t.Rollout.MaxUnavailable = api.Portion{Value: 100, Percent: true}, api.Portion{}
	}
	if blueGreen != nil || source.Items(canary, "steps") != nil {
		r.warn(warn.ApproximatedKind, "spec.strategy", "canary steps, pauses and promotion are not modelled, so a new pod template rolls out without waiting; scaling is not affected")
	}
}
