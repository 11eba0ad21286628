package starter

import (
	"fmt"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/release"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func componentsOf(deployments []*yaml.Node) (components []component) {
	for _, deployment := range deployments {
		c, ok := componentOf("Deployment/"+source.Text(deployment, "metadata", "name"), deployment)
		if ok && source.Text(deployment, "spec", "replicas") != "0" {
			components = append(components, c)
		}
	}
	return components
}

// HoldsKarmada reports whether any of some Deployments runs a component of Karmada.
func HoldsKarmada(deployments []*yaml.Node) bool { return len(componentsOf(deployments)) > 0 }

// Installation writes the key karmada for one that is running, from its own Deployments and the policies that it holds.
// Either may be missing, as may the version. It lists what it had to guess.
func Installation(deployments []*yaml.Node, version string, policies []*yaml.Node) (text []byte, guesses []string) {
	g := &generator{}
	in := g.installationOf(componentsOf(deployments))
	g.installation = in
	if _, err := release.Resolve(version); version != "" && err == nil {
		in.version = version
	} else if in.version == "" {
		in.version = release.Default
		g.guess(fmt.Sprintf("Karmada is %s; read it with --host-context, or --set karmada.version", in.version))
	}
	karmada := in.resolve(in.version)
	reader := manifest.NewReader(&karmada, manifest.Options{})
	for _, policy := range policies {
		g.objects = append(g.objects, reader.Node("", policy).Objects...)
	}
	g.guessNeededSwitches()
	p := &page{}
	in.write(p)
	return []byte(p.String()), g.guesses
}
