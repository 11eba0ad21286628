package load

import (
	"fmt"
	"strings"

	"github.com/karmasim/karmasim/model/api"
	"github.com/karmasim/karmasim/scenarios/internal/manifest"
)

var classes = map[string]api.Class{
	"Deployment": api.Deployment, "ReplicaSet": api.ReplicaSet, "StatefulSet": api.StatefulSet, "DaemonSet": api.DaemonSet, "Job": api.Job,
}

func (c *compiler) customKinds() []manifest.CustomKind {
	var kinds []manifest.CustomKind
	seen := map[[2]string]bool{}
	for _, v := range c.root.Get("kinds").Items() {
		kind := manifest.CustomKind{
			APIVersion: v.Get("apiVersion").Text(), Kind: v.Get("kind").Text(), Class: classes[v.Get("like").TextOr("Deployment")],
			ReplicasPath:    strings.TrimPrefix(v.Get("replicas").Text(), "."),
			PodTemplatePath: strings.TrimPrefix(v.Get("podTemplate").Text(), "."),
		}
		if seen[[2]string{kind.APIVersion, kind.Kind}] {
			c.refuse(v, fmt.Sprintf("the kind %s is described twice", kind.Kind), "remove one")
		}
		seen[[2]string{kind.APIVersion, kind.Kind}] = true
		kinds = append(kinds, kind)
	}
	return kinds
}

func (c *compiler) podSettings() []manifest.PodSettings {
	var all []manifest.PodSettings
	for _, v := range c.root.Get("workloads").Items() {
		settings := manifest.PodSettings{
			Workload: v.Get("workload").Text(), Image: v.Get("image").Text(),
			NeverReady: v.Get("neverReady").Bool(), RunTime: v.Get("runTime").DurationOr(0),
		}
		if startup := v.Get("podStartup"); startup.Present() {
			settings.Startup = new(c.distribution(startup))
		}
		if runTime := v.Get("runTime"); runTime.DurationOr(1) == 0 {
			c.refuse(runTime, "the run time is 0", "give a longer one, or leave it out for pods that never end")
		}
		all = append(all, settings)
	}
	return all
}

// checkPodSettings finds the entries of workloads and kinds that apply to nothing.
func (c *compiler) checkPodSettings() {
	for _, v := range c.root.Get("workloads").Items() {
		if v.Valid() {
			c.pickObjects(v.Get("workload"), workloadsWithPods)
		}
	}
	for _, v := range c.root.Get("kinds").Items() {
		used := false
		for _, object := range c.names.objects {
			meta := object.Metadata()
			used = used || meta.Kind == v.Get("kind").Text() && meta.APIVersion == v.Get("apiVersion").Text()
		}
		if !used {
			c.warn(v.Position(), "kind-unused", fmt.Sprintf("no object is a %s of %s; check the spelling and the version",
				v.Get("kind").Text(), v.Get("apiVersion").Text()))
		}
	}
}
