// Package starter writes a first scenario around a user's manifests.
package starter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/release"
	"github.com/karmasim/karmasim/internal/scenario/render"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// generator gathers what the scenario will say.
type generator struct {
	inputs       *inputs
	installation *installation
	objects      []api.Object
	// exported names the Cluster objects among the manifests. Without any, the fleet is made up.
	exported []string
	fleet    fleet
	guesses  []string
}

// Make returns a scenario that loads, and what it had to guess. Out is where it will be saved; empty if that is unknown.
func Make(ctx context.Context, paths []string, out, environment string) (text []byte, guesses []string, err error) {
	g := &generator{}
	if g.inputs, err = readInputs(ctx, paths, out, environment); err != nil {
		return nil, nil, err
	}
	g.guesses = g.inputs.choices
	g.installation = g.installationOf(g.inputs.components)
	if err := g.readObjects(ctx); err != nil {
		return nil, nil, err
	}
	g.dropUnselected()
	g.guessSwitches()
	for _, object := range g.objects {
		if cluster, ok := object.(*api.Cluster); ok {
			g.exported = append(g.exported, cluster.Name)
		}
	}
	if g.exported == nil {
		g.makeUpFleet()
	}
	g.guess("pods take 5s to get Ready; set timing.podStartup, or podStartup under workloads")
	text = g.write()
	if _, err := load.Bytes(ctx, cmp.Or(out, "the new scenario"), text, nil); err != nil {
		return nil, nil, err
	}
	return text, g.guesses, nil
}

func (g *generator) guess(text string) {
	if !slices.Contains(g.guesses, text) {
		g.guesses = append(g.guesses, text)
	}
}

// likelyVersions starts with the default, and goes on from the newest.
func likelyVersions() []string {
	versions := []string{release.Default}
	for _, line := range slices.Backward(release.Lines()) {
		if !line.Default {
			versions = append(versions, line.Name)
		}
	}
	return versions
}

func read(ctx context.Context, karmada api.Karmada, files []source.File, rendered []render.Object) manifest.Batch {
	karmada.Webhook.AllowNoExecuteTaintPolicy = true
	reader := manifest.NewReader(&karmada, manifest.Options{})
	batch := readWith(ctx, reader, files, rendered)
	// The pods of customized kinds need room too.
	if kinds := reader.InferKinds(nil, batch.Objects); kinds != nil {
		return readWith(ctx, manifest.NewReader(&karmada, manifest.Options{Kinds: kinds}), files, rendered)
	}
	return batch
}

func readWith(ctx context.Context, reader *manifest.Reader, files []source.File, rendered []render.Object) manifest.Batch {
	batch := reader.Read(ctx, files...)
	for _, object := range rendered {
		one := reader.Node(object.File, object.Node)
		batch.Objects = append(batch.Objects, one.Objects...)
		if len(one.Problems) > 0 {
			batch.Problems = append(batch.Problems, object.Blame(func(node *yaml.Node) source.Problems { return reader.Node(object.File, node).Problems })...)
		}
	}
	return batch
}

// readObjects settles the version too: if none is known, it is the default or else the newest that takes the manifests.
func (g *generator) readObjects(ctx context.Context) error {
	in := g.installation
	versions := []string{in.version}
	if in.version == "" {
		versions = likelyVersions()
	}
	var refusal error
	for _, version := range versions {
		batch := read(ctx, in.resolve(version), g.inputs.files, g.inputs.rendered)
		if err := batch.Problems.Err(); err != nil {
			refusal = cmp.Or(refusal, err)
			continue
		}
		g.objects = batch.Objects
		switch {
		case len(g.objects) == 0 && len(batch.Warnings) > 0:
			return errors.New("there is no object to write a scenario around: " + batch.Warnings[0].Message)
		case len(g.objects) == 0:
			return source.Problem{Cause: "there is no object to write a scenario around", Cure: "name the files with your workloads and policies"}
		case refusal != nil:
			g.guess(fmt.Sprintf("Karmada is %s, as %s refuses these manifests; set karmada.version", version, release.Default))
		case in.version == "":
			g.guess(fmt.Sprintf("Karmada is %s; set karmada.version", version))
		}
		in.version = version
		return nil
	}
	return refusal
}
