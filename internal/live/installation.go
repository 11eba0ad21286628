package live

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/scenario/starter"
)

// installation is the scenario's key karmada, and what it means.
type installation struct {
	node     *yaml.Node
	resolved api.Karmada
	guesses  []string
}

// readHost returns the Deployments beside Karmada's in the host cluster. First it refuses settings that name nothing.
func (f *Fleet) readHost(ctx context.Context) (deployments []*yaml.Node, err error) {
	if _, err := withSettings(source.Mapping(), f.options.Settings); err != nil || f.options.Host == nil {
		return nil, err
	}
	host, err := connect(f.options.Host)
	if err == nil {
		all := feed{server: host, kind: deploymentKind, namespace: f.options.HostNamespace, see: func(_ api.Ref, o *object) {
			if o != nil {
				deployments = append(deployments, source.FromJSON(o.json))
			}
		}}
		err = all.list(ctx)
	}
	const cure = "check --host-context and --host-namespace, or state the version, gates and flags with --set"
	if err != nil {
		return nil, fmt.Errorf("cannot read the host cluster's Deployments, as %s; %s", causeOf(err), cure)
	}
	if !starter.HoldsKarmada(deployments) {
		return nil, fmt.Errorf("the host cluster has no Deployment of Karmada's in %s; %s", f.options.HostNamespace, cure)
	}
	return deployments, nil
}

func withSettings(root *yaml.Node, settings []load.Setting) (*yaml.Node, error) {
	tree := grammar.NewTree("the snapshot", root, load.Shape)
	for _, setting := range settings {
		origin := api.Position{File: "--set " + setting.Path}
		path, err := grammar.SplitPath(load.FullPath(setting.Path))
		if err != nil || path[0] != "karmada" {
			return nil, fmt.Errorf("%s: a snapshot takes only paths under karmada; make other changes in its scenario.yaml", origin.File)
		}
		value, err := source.Parse(origin.File, []byte(setting.Value))
		if err != nil {
			return nil, err
		}
		if tree, err = tree.Set(path, value, origin); err != nil {
			return nil, fmt.Errorf("%s: %w", origin.File, err)
		}
	}
	return tree.Root().Node(), nil
}

// installationOf goes by the settings, then by the host cluster, and then by what the policies would be pointless without.
func (f *Fleet) installationOf(ctx context.Context, host []*yaml.Node) (in installation, err error) {
	stated, _ := withSettings(source.Mapping(), f.options.Settings) // readHost has tried it
	stated = source.Field(stated, "karmada")
	var policies []*yaml.Node
	for _, ref := range f.control.intents.refs() {
		if k := f.control.kindOf(ref); k.isKarmadas() && strings.HasSuffix(k.name, "Policy") {
			policies = append(policies, source.FromJSON(f.control.objects[ref].json))
		}
	}
	statesSwitches := source.Field(stated, "featureGates") != nil || source.Field(stated, "flags") != nil
	if statesSwitches {
		policies = nil
	}
	text, guesses := starter.Installation(host, source.Text(stated, "version"), policies)
	if host == nil && !statesSwitches {
		guesses = append(guesses, "gates and flags are otherwise the defaults; read them with --host-context, or state them with --set")
	}
	// The loader judges the settings, around a fleet of one.
	text = slices.Concat(text, []byte("clusters: [{name: any}]\n"))
	trial, err := load.Bytes(ctx, "the snapshot", text, f.options.Settings)
	if err != nil {
		return in, err
	}
	root, _ := source.Parse("", text) // it has just been loaded
	root, err = withSettings(root, f.options.Settings)
	return installation{source.Field(root, "karmada"), trial.World.Karmada, guesses}, err
}
