// Package starter writes a first scenario around a user's manifests.
package starter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/release"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// draft is the scenario in the making.
type draft struct {
	inputs       *inputs
	installation *installation
	objects      []api.Object
	// exported names the Cluster objects among the manifests. Without any, the fleet is made up.
	exported []string
	fleet    fleet
	guesses  []string
}

// Make returns a scenario that loads, and what it had to guess. Out is where it will be saved; empty if that is unknown.
func Make(ctx context.Context, paths []string, out string) (text []byte, guesses []string, err error) {
	d := &draft{}
	if d.inputs, err = readInputs(ctx, paths, out); err != nil {
		return nil, nil, err
	}
	d.installation = d.installationOf(d.inputs.components)
	if err := d.readObjects(ctx); err != nil {
		return nil, nil, err
	}
	d.guessSwitches()
	for _, object := range d.objects {
		if cluster, ok := object.(*api.Cluster); ok {
			d.exported = append(d.exported, cluster.Name)
		}
	}
	if d.exported == nil {
		d.makeUpFleet()
	}
	d.guess("pods take 5s to get Ready; set timing.podStartup, or podStartup under workloads")
	text = d.write()
	if _, err := load.Bytes(cmp.Or(out, "the new scenario"), text, nil); err != nil {
		return nil, nil, err
	}
	return text, d.guesses, nil
}

func (d *draft) guess(text string) {
	if !slices.Contains(d.guesses, text) {
		d.guesses = append(d.guesses, text)
	}
}

// readObjects settles the version too: if none is known, it is the default or else the newest that takes the manifests.
func (d *draft) readObjects(ctx context.Context) error {
	in := d.installation
	versions := []string{in.version}
	if in.version == "" {
		versions[0] = release.Default
		for _, line := range slices.Backward(release.Lines()) {
			if !line.Default {
				versions = append(versions, line.Name)
			}
		}
	}
	var refusal error
	for _, version := range versions {
		karmada := in.resolve(version)
		karmada.Webhook.AllowNoExecuteTaintPolicy = true
		batch := manifest.NewReader(&karmada, manifest.Options{}).Read(ctx, d.inputs.files...)
		if err := batch.Problems.Err(); err != nil {
			refusal = cmp.Or(refusal, err)
			continue
		}
		switch d.objects = batch.Objects; {
		case len(d.objects) == 0 && len(batch.Warnings) > 0:
			return errors.New("there is no object to write a scenario around: " + batch.Warnings[0].Message)
		case len(d.objects) == 0:
			return source.Problem{Cause: "there is no object to write a scenario around", Cure: "name the files with your workloads and policies"}
		case refusal != nil:
			d.guess(fmt.Sprintf("Karmada is %s, as %s refuses these manifests; set karmada.version", version, release.Default))
		case in.version == "":
			d.guess(fmt.Sprintf("Karmada is %s; set karmada.version", version))
		}
		in.version = version
		return nil
	}
	return refusal
}
