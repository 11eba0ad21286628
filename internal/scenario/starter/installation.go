package starter

import (
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/release"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const (
	estimator   = "scheduler-estimator"
	descheduler = "descheduler"
	manager     = "controller-manager"
	webhook     = "webhook"
)

// component is one of Karmada's own Deployments.
type component struct {
	name, tag string
	args      []string
	at        api.Position
}

func componentOf(file string, object *yaml.Node) (component, bool) {
	if source.Text(object, "kind") != "Deployment" {
		return component{}, false
	}
	for _, container := range source.Items(object, "spec", "template", "spec", "containers") {
		reference, _, _ := strings.Cut(path.Base(source.Text(container, "image")), "@")
		image, tag, _ := strings.Cut(reference, ":")
		programs := []string{image}
		var args []string
		// A command may be a whole line for a shell.
		for _, word := range slices.Concat(source.Items(container, "command"), source.Items(container, "args")) {
			for field := range strings.FieldsSeq(word.Value) {
				field = strings.Trim(field, `"'\`)
				if strings.HasPrefix(field, "--") || args != nil {
					args = append(args, field)
				} else {
					programs = append(programs, path.Base(field))
				}
			}
		}
		for _, name := range append(release.Components(), estimator) {
			if slices.Contains(programs, "karmada-"+name) {
				return component{name, tag, args, api.Position{File: file, Line: object.Line}}, true
			}
		}
	}
	return component{}, false
}

// installation is the scenario's key karmada.
type installation struct {
	version string
	gates   map[string]bool
	// flags is by component and then by name.
	flags     map[string]map[string]string
	installed []string
	// known holds the components whose Deployments were given.
	known map[string]bool
}

func (g *generator) installationOf(components []component) *installation {
	in := &installation{gates: map[string]bool{}, flags: map[string]map[string]string{}, known: map[string]bool{}}
	// The model has one version and one set of gates. Where the components differ, the controller manager's win.
	slices.SortStableFunc(components, func(a, b component) int { return rank(a.name) - rank(b.name) })
	for _, c := range components {
		if in.version == "" {
			in.version = g.versionOf(&c)
		}
	}
	for _, c := range components {
		if !in.known[c.name] && c.name != estimator {
			g.readArgs(in, &c)
		}
		in.known[c.name] = true
	}
	if in.known[descheduler] {
		in.installed = append(in.installed, descheduler)
	}
	if asks := in.resolve(in.version).Scheduler.Estimator; asks || in.known[estimator] {
		in.installed = append(in.installed, estimator)
		if !asks && in.known["scheduler"] {
			in.setFlag("scheduler", "enable-scheduler-estimator", "false")
		}
	}
	return in
}

func rank(component string) int {
	return slices.Index(append(release.Components(), estimator), component)
}

// versionOf is empty for a tag that names no release, such as latest.
func (g *generator) versionOf(c *component) string {
	var minor, patch int
	if read, _ := fmt.Sscanf(strings.TrimPrefix(c.tag, "v"), "1.%d.%d", &minor, &patch); read == 0 {
		return ""
	}
	exact := fmt.Sprintf("v1.%d.%d", minor, patch)
	if slices.Contains(release.Versions(), exact) {
		return exact
	}
	lines := release.Lines()
	nearest := lines[0].Name
	for _, line := range lines {
		if own, _ := strconv.Atoi(strings.TrimPrefix(line.Name, "v1.")); own <= minor {
			nearest = line.Name
		}
	}
	g.guess(fmt.Sprintf("Karmada is %s, the nearest that is modelled to %s at %s", nearest, source.Quote(c.tag), c.at))
	return nearest
}

// readArgs keeps the flags that bear on a run. The others may hold paths and addresses, which are nobody's business.
func (g *generator) readArgs(in *installation, c *component) {
	for i, arg := range c.args {
		name, value, valued := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch {
		case !strings.HasPrefix(arg, "--"):
			continue
		case valued:
		case i+1 < len(c.args) && !release.IsSwitch(name) && !strings.HasPrefix(c.args[i+1], "--"):
			value = c.args[i+1]
		default:
			value = "true"
		}
		value = strings.Trim(value, `"'`)
		if name == "feature-gates" {
			g.readGates(in, c, value)
			continue
		}
		before, after := defaultsOf(in.version), defaultsOf(in.version)
		warnings, err := release.SetFlag(&after, c.name, name, value)
		before.Manager.Skips, after.Manager.Skips, before.Agent.Skips, after.Agent.Skips = nil, nil, nil, nil
		if err != nil {
			g.guess(fmt.Sprintf("the flag %s at %s does not matter, and is left out: %s", name, c.at, causeOf(err)))
		} else if len(warnings) > 0 || !reflect.DeepEqual(before, after) {
			in.setFlag(c.name, name, value)
		}
	}
}

func (g *generator) readGates(in *installation, c *component, list string) {
	for pair := range strings.SplitSeq(list, ",") {
		name, value, _ := strings.Cut(pair, "=")
		trial := defaultsOf(in.version)
		on, _ := strconv.ParseBool(value)
		earlier, stated := in.gates[name]
		switch _, err := release.SetGates(&trial, pair); {
		case pair == "":
		case err != nil:
			g.guess(fmt.Sprintf("the gate %s at %s does not matter, and is left out: %s", name, c.at, causeOf(err)))
		case !stated:
			in.gates[name] = on
		case earlier != on:
			g.guess(fmt.Sprintf("the gate %s is %t for all components, though it is %t at %s", name, earlier, on, c.at))
		}
	}
}

// causeOf drops an error's cure, which is for someone who writes a scenario.
func causeOf(err error) string {
	cause, _, _ := strings.Cut(err.Error(), "; ")
	return cause
}

func (in *installation) setFlag(component, name, value string) {
	if in.flags[component] == nil {
		in.flags[component] = map[string]string{}
	}
	in.flags[component][name] = value
}

func defaultsOf(version string) api.Karmada {
	karmada, _ := release.Resolve(version) // the version is one of the release's own names
	return karmada
}

// resolve overlooks errors, which loading the finished scenario reports.
func (in *installation) resolve(version string) api.Karmada {
	karmada := defaultsOf(version)
	for component, flags := range in.flags {
		for name, value := range flags {
			_, _ = release.SetFlag(&karmada, component, name, value)
		}
	}
	// AllAlpha and AllBeta sort before the gates that overrule them.
	for _, name := range slices.Sorted(maps.Keys(in.gates)) {
		_, _ = release.SetGate(&karmada, name, in.gates[name])
	}
	return karmada
}

// guessNeededSwitches turns on what the manifests would be pointless without, unless the component's Deployment says how it is.
func (g *generator) guessNeededSwitches() {
	in := g.installation
	gate := func(name string, by *api.Meta) {
		trial := defaultsOf(in.version)
		if _, err := release.SetGate(&trial, name, true); err == nil && !in.known[manager] && !in.gates[name] {
			in.gates[name] = true
			g.guess(fmt.Sprintf("the gate %s is on, as %s needs it", name, by.Ref))
		}
	}
	flag := func(component, name string, by *api.Meta) {
		if !in.known[component] && in.flags[component][name] == "" {
			in.setFlag(component, name, "true")
			g.guess(fmt.Sprintf("the flag %s is on, as %s needs it", name, by.Ref))
		}
	}
	for _, object := range g.objects {
		switch object := object.(type) {
		case *api.ClusterTaintPolicy:
			gate("Failover", &object.Meta)
			if slices.ContainsFunc(object.Spec.Taints, func(taint api.Taint) bool { return taint.Effect == api.NoExecute }) {
				flag(manager, "enable-no-execute-taint-eviction", &object.Meta)
				flag(webhook, "allow-no-execute-taint-policy", &object.Meta)
			}
		case *api.PropagationPolicy:
			if object.Spec.Preemption == "Always" {
				gate("PropagationPolicyPreemption", &object.Meta)
			}
			if object.Spec.Placement.WorkloadAffinity != nil {
				gate("WorkloadAffinity", &object.Meta)
			}
		}
	}
}

func (g *generator) guessSwitches() {
	g.guessNeededSwitches()
	in := g.installation
	missing := slices.DeleteFunc([]string{manager, "scheduler", webhook}, func(name string) bool { return in.known[name] })
	if len(missing) > 0 {
		g.guess("gates and flags are otherwise the defaults for " + strings.Join(missing, ", ") + "; add the output of " +
			"`kubectl -n karmada-system get deploy -o yaml` from the host cluster to have them read")
	}
}
