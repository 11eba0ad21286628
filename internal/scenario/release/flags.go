package release

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// component is a set of Karmada's processes.
type component uint8

const (
	manager component = 1 << iota
	scheduler
	webhook
	agent
	descheduler
	everyone = manager | scheduler | webhook | agent | descheduler
)

var components = []struct {
	bit  component
	name string
}{{manager, "controller-manager"}, {scheduler, "scheduler"}, {webhook, "webhook"}, {agent, "agent"}, {descheduler, "descheduler"}}

func (c component) names() []string {
	var names []string
	for _, each := range components {
		if c&each.bit != 0 {
			names = append(names, each.name)
		}
	}
	return names
}

// Components lists the processes that take flags.
func Components() []string { return everyone.names() }

// effect is what a flag does to a run.
type effect uint8

const (
	modelled effect = iota
	harmless
	obsolete
	notModelled
)

// flag is a command-line flag of some components. A name has one entry for each thing that it can mean.
type flag struct {
	name string
	of   component
	span
	// standard is the real default; it is not kept for harmless flags.
	standard string
	effect   effect
	// set is nil if any text will do.
	set setter
	// note says why it is obsolete, or what the model does instead.
	note string
}

const gatesFlag = "feature-gates"

var flags = slices.Concat(modelledFlags, warnedFlags, harmlessFlags, []flag{{name: gatesFlag, of: everyone &^ descheduler, effect: harmless}})

// FlagNames lists, in order, the flags that the component has in any release. An empty component is all of them.
func FlagNames(component string) []string {
	of, _ := parseComponent(component)
	var names []string
	for i := range flags {
		if flags[i].of&of != 0 {
			names = append(names, flags[i].name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func parseComponent(name string) (component, error) {
	if name == "" {
		return everyone, nil
	}
	for _, c := range components {
		if c.name == strings.TrimPrefix(name, "karmada-") {
			return c.bit, nil
		}
	}
	return 0, unknown("component", name, Components())
}

// Canonical is a flag's name as Karmada reads it.
func Canonical(name string) string { return strings.ReplaceAll(strings.TrimLeft(name, "-"), "_", "-") }

// SetFlag sets a flag of one component or, if that is empty, of every component that has it.
// The value is spelled as on the real command line, so a list has commas.
func SetFlag(k *api.Karmada, component, name, value string) ([]trace.Warning, error) {
	name = Canonical(name)
	to, err := parseComponent(component)
	if err != nil {
		return nil, err
	}
	found, err := findFlags(k.Version, component, to, name)
	if err != nil {
		return nil, err
	}
	if name == gatesFlag {
		return SetGates(k, value)
	}
	for _, f := range found {
		for _, c := range components {
			if f.set == nil || f.of&to&c.bit == 0 {
				continue
			}
			if err := f.set(k, c.bit, value); err != nil {
				return nil, fmt.Errorf("flag %s cannot be %q: %w", name, value, err)
			}
		}
	}
	var warnings []trace.Warning
	for _, f := range found {
		switch {
		case f.effect == obsolete && len(found) == 1:
			warnings = append(warnings, warn.FlagObsolete.With(fmt.Sprintf(
				"flag %s of %s has no effect: %s; remove it", name, strings.Join((f.of&to).names(), " and "), f.note)))
		case f.effect == notModelled && !f.isStandard(value):
			warnings = append(warnings, warn.FlagNotModelled.With(fmt.Sprintf(
				"flag %s of %s is not modelled: %s", name, strings.Join((f.of&to).names(), " and "), f.note)))
		}
	}
	return warnings, nil
}

func (f *flag) isSwitch() bool { return f.standard == "true" || f.standard == "false" }

// IsSwitch reports whether a flag is true when it stands alone, and so never takes the next argument for its value.
func IsSwitch(name string) bool {
	return slices.ContainsFunc(flags, func(f flag) bool { return f.name == Canonical(name) && f.isSwitch() })
}

func (f *flag) isStandard(value string) bool {
	given, badGiven := time.ParseDuration(value)
	standard, badStandard := time.ParseDuration(f.standard)
	return value == f.standard || badGiven == nil && badStandard == nil && given == standard
}

// findFlags returns the entries that a name stands for, at least one.
func findFlags(release, componentName string, to component, name string) ([]*flag, error) {
	v, err := parseVersion(release)
	if err != nil {
		return nil, err
	}
	var found []*flag
	var inOtherRelease *flag
	var owners component
	for i := range flags {
		switch f := &flags[i]; {
		case f.name != name:
		case f.of&to == 0:
			owners |= f.of
		case !f.in(v):
			inOtherRelease = f
		default:
			found = append(found, f)
		}
	}
	switch {
	case len(found) > 0:
		return found, nil
	case inOtherRelease != nil:
		return nil, fmt.Errorf("%s has no flag %s: %s", strings.TrimSpace(componentName+" "+release), name, inOtherRelease.absence(v))
	case owners != 0:
		return nil, fmt.Errorf("%s has no flag %s; give it to %s", componentName, name, strings.Join(owners.names(), " or "))
	}
	return nil, unknown("flag", name, FlagNames(componentName))
}

// ParseArgs sets a component's flags from its real command line, which may start with the program's path.
func ParseArgs(k *api.Karmada, component string, args []string) ([]trace.Warning, error) {
	to, err := parseComponent(component)
	if err != nil {
		return nil, err
	}
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") && strings.Contains(args[0], "karmada-") {
		args = args[1:]
	}
	var warnings []trace.Warning
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			return nil, fmt.Errorf("%q is not a flag; write --name=value", args[i])
		}
		name, value, valued := strings.Cut(args[i], "=")
		found, err := findFlags(k.Version, component, to, Canonical(name))
		switch {
		case err != nil:
			return nil, err
		case valued:
		case found[0].isSwitch():
			value = "true"
		case i+1 == len(args):
			return nil, fmt.Errorf("flag %s has no value; write %s=VALUE", Canonical(name), name)
		default:
			i++
			value = args[i]
		}
		more, err := SetFlag(k, component, name, value)
		if err != nil {
			return nil, err
		}
		warnings = append(warnings, more...)
	}
	return warnings, nil
}

// Standard returns the default of a modelled flag, if the release has it.
func Standard(release, name string) (string, bool) {
	found, err := findFlags(release, "", everyone, name)
	if err != nil || found[0].effect != modelled {
		return "", false
	}
	return found[0].standard, true
}
