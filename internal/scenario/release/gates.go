package release

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// gate is a feature gate. All components share one list. It is modelled if api.Gates has a field of its name.
type gate struct {
	name string
	span
	// onFrom is the first minor release in which it is on by default; 0 for none.
	onFrom int
	// missing says what the model leaves out when the gate is on.
	missing string
	beta    bool
}

var gates = []gate{
	{name: "Failover", beta: true},
	{name: "GracefulEviction", beta: true, onFrom: 14},
	{name: "PropagateDeps", beta: true, onFrom: 14},
	{name: "PropagationPolicyPreemption"},
	{name: "StatefulFailoverInjection"},
	{name: "CustomizedClusterResourceModeling", beta: true, onFrom: 14},
	{name: "PriorityBasedScheduling", onFrom: 19},
	{name: "ControllerPriorityQueue", span: span{from: 15}, onFrom: 17},
	{name: "MultiplePodTemplatesScheduling", span: span{from: 15}},
	{name: "WorkloadAffinity", span: span{from: 17}},
	{name: "SchedulingOvercommitProtection", span: span{from: 18}},

	{name: "ResourceQuotaEstimate"},
	{name: "FederatedQuotaEnforcement"},
	{name: "MultiClusterService", missing: "a MultiClusterService does not propagate its Service"},

	{name: "ContextualLogging", span: span{from: 15}, beta: true, onFrom: 15},
	{name: "LoggingAlphaOptions", span: span{from: 15}},
	{name: "LoggingBetaOptions", span: span{from: 15}, beta: true, onFrom: 15},
}

// Kubernetes' two switches for every gate of a stage.
const (
	allAlpha = "AllAlpha"
	allBeta  = "AllBeta"
)

func (g *gate) modelled() bool { return fieldOf(&api.Gates{}, g.name).IsValid() }

func (g *gate) defaultIn(v version) bool { return g.in(v) && g.onFrom != 0 && v.minor >= g.onFrom }

// stageIn names the switch that covers the gate. An alpha gate became beta when it was first on by default.
func (g *gate) stageIn(v version) string {
	if g.beta || g.defaultIn(v) {
		return allBeta
	}
	return allAlpha
}

// GateNames lists the gates of all releases.
func GateNames() []string {
	names := []string{allAlpha, allBeta}
	for i := range gates {
		names = append(names, gates[i].name)
	}
	return names
}

// SetGate turns a gate on or off. AllAlpha and AllBeta overwrite single gates, so set them first.
func SetGate(k *api.Karmada, name string, on bool) ([]trace.Warning, error) {
	v, err := parseVersion(k.Version)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(GateNames(), name) {
		return nil, unknown("feature gate", name, GateNames())
	}
	var warnings []trace.Warning
	for i := range gates {
		g := &gates[i]
		switch {
		case g.name == name && !g.in(v):
			return nil, fmt.Errorf("%s has no feature gate %s: %s", k.Version, name, g.absence(v))
		case !g.in(v) || g.name != name && g.stageIn(v) != name:
		case g.modelled():
			fieldOf(&k.Gates, g.name).SetBool(on)
		case on && g.missing != "":
			warnings = append(warnings, warn.GateNotModelled.With(fmt.Sprintf(
				"feature gate %s is not modelled: %s; turn it off if you do not rely on it", g.name, g.missing)))
		}
	}
	return warnings, nil
}

// SetGates takes the value of the flag feature-gates, such as "Failover=true,PropagateDeps=false".
func SetGates(k *api.Karmada, list string) ([]trace.Warning, error) {
	var stages, singles []string
	for _, entry := range api.SplitList(list) {
		if strings.HasPrefix(entry, allAlpha) || strings.HasPrefix(entry, allBeta) {
			stages = append(stages, entry)
		} else {
			singles = append(singles, entry)
		}
	}
	var warnings []trace.Warning
	for _, entry := range append(stages, singles...) {
		name, value, _ := strings.Cut(entry, "=")
		name = strings.TrimSpace(name)
		on, err := strconv.ParseBool(strings.TrimSpace(value))
		if err != nil {
			return nil, fmt.Errorf("feature gate %q has no valid value; write %s=true or %s=false", entry, name, name)
		}
		more, err := SetGate(k, name, on)
		if err != nil {
			return nil, err
		}
		warnings = append(warnings, more...)
	}
	return warnings, nil
}
