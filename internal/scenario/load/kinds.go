package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

var classes = map[string]api.Class{
	"Deployment": api.Deployment, "ReplicaSet": api.ReplicaSet, "StatefulSet": api.StatefulSet, "DaemonSet": api.DaemonSet, "Job": api.Job,
}

func (c *compiler) customKinds() []manifest.CustomKind {
	var kinds []manifest.CustomKind
	seen := map[[2]string]bool{}
	for _, v := range c.root.Get("kinds").Items() {
		kind := manifest.CustomKind{
			APIVersion: v.Get("apiVersion").Text(), Kind: v.Get("kind").Text(), Class: classes[v.Get("like").Text()],
			ReplicasPath:    strings.TrimPrefix(v.Get("replicas").Text(), "."),
			PodTemplatePath: strings.TrimPrefix(v.Get("podTemplate").Text(), "."),
		}
		if status := v.Get("status"); status.Present() {
			kind.Status = status.Node()
			c.checkStatus(status.Position().File, kind.Status)
		}
		if seen[[2]string{kind.APIVersion, kind.Kind}] {
			c.refuse(v, fmt.Sprintf("the kind %s is described twice", kind.Kind), "remove one")
		}
		seen[[2]string{kind.APIVersion, kind.Kind}] = true
		kinds = append(kinds, kind)
	}
	return kinds
}

func (c *compiler) checkStatus(file string, node *yaml.Node) {
	if name := strings.TrimSuffix(node.Value, "?"); strings.HasPrefix(name, "$") && !slices.Contains(manifest.StatusVariables, name) {
		c.problems.Add(api.Position{File: file, Line: node.Line}, "a status has no variable "+source.Quote(name), source.Suggest(name, manifest.StatusVariables))
	}
	for _, part := range node.Content {
		c.checkStatus(file, part)
	}
}

// cacheWithInferredKinds returns an empty cache if the scripts show that some objects must be read differently, and otherwise nil.
func (c *compiler) cacheWithInferredKinds() *objectCache {
	kinds := c.cache.reader.InferKinds(c.customKinds(), slices.Concat(c.names.objects, c.names.recustomized))
	if slices.Equal(kinds, c.cache.kinds) {
		return nil
	}
	return &objectCache{reader: c.newReader(kinds), kinds: kinds, inputs: c.cache.inputs, gates: c.cache.gates, webhook: c.cache.webhook, unedited: &sync.Map{}}
}

// customizationsFirst has the scripts in place before any object is read by them, as they long are in a running fleet.
func customizationsFirst(objects []api.Object) []api.Object {
	var customizations, others []api.Object
	for _, object := range objects {
		if _, ok := object.(*api.ResourceInterpreterCustomization); ok {
			customizations = append(customizations, object)
		} else {
			others = append(others, object)
		}
	}
	return append(customizations, others...)
}

func (c *compiler) checkCustomizations() {
	initial := map[api.API][]*api.ResourceInterpreterCustomization{}
	for _, object := range c.world.Objects {
		if later, ok := object.(*api.ResourceInterpreterCustomization); ok {
			for _, earlier := range initial[later.Target] {
				if err := later.ConflictWith(earlier); err != nil {
					c.problems.Add(later.Position, later.String()+": "+err.Error(), "Karmada's webhook refuses a second; remove one")
					break
				}
			}
			initial[later.Target] = append(initial[later.Target], later)
		}
	}
	c.warnOfCustomizations()
}

// warnOfCustomizations finds those that miss their kind by its spelling or version, and those that leave a workload uncounted.
func (c *compiler) warnOfCustomizations() {
	samples, versions, counted := map[api.API]*api.Template{}, map[string]string{}, map[api.API]bool{}
	var customizations []*api.ResourceInterpreterCustomization
	for _, object := range slices.Concat(c.names.objects, c.names.recustomized) {
		switch object := object.(type) {
		case *api.Template:
			samples[object.API()], versions[object.Kind] = object, object.APIVersion
		case *api.ResourceInterpreterCustomization:
			customizations = append(customizations, object)
			counted[object.Target] = counted[object.Target] || object.Scripts[api.InterpretReplica] != nil || object.Scripts[api.InterpretComponent] != nil
		}
	}
	kinds := slices.Collect(maps.Keys(versions))
	for _, customization := range customizations {
		switch target, sample := customization.Target, samples[customization.Target]; {
		case sample == nil && source.SlipFor(target.Kind, kinds) != "":
			c.warn(customization.Position, warn.MatchesNothing, fmt.Sprintf(
				"%s is for the kind %s, which no object has; did you mean %q?", customization.Ref, source.Quote(target.Kind), source.SlipFor(target.Kind, kinds)))
		case sample == nil && versions[target.Kind] != "":
			c.warn(customization.Position, warn.MatchesNothing, fmt.Sprintf(
				"%s is for %s of %s, and the manifests have only that of %s; correct its target", customization.Ref, target.Kind, target.APIVersion, versions[target.Kind]))
		case sample != nil && sample.Described && sample.Counted && !counted[target]:
			counted[target] = true
			c.warn(customization.Position, warn.UninterpretedKind, fmt.Sprintf(
				"no script gives the replicas of a %s, so Karmada copies it whole and reckons with no pods; add a replicaResource", target.Kind))
		}
	}
}
