package load

import (
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/warn"
)

func (c *compiler) podSettings() []manifest.PodSettings {
	var all []manifest.PodSettings
	for _, v := range c.root.Get("workloads").Items() {
		// checkPodSettings reports the error.
		workload, _ := parsePattern(v.Get("workload").TextOr("*"))
		selector, _ := c.selector(v.Get("selector"))
		anyName := isGlob(workload.name)
		settings := manifest.PodSettings{
			Selects: func(meta *api.Meta) bool {
				return (anyName || meta.Name == workload.name) && workload.matches(meta.Ref) && selector.Matches(labels.Set(meta.Labels))
			},
			Image:      v.Get("image").Text(),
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
			c.pickWorkloads(v, workloadsThatStart)
		}
		if image := v.Get("image"); image.Present() && len(c.problems) == 0 && !c.mayHaveImage(image.Text()) {
			c.warn(image.Position(), warn.ImageUnused, fmt.Sprintf("no pod has an image that matches %q, so this entry does nothing; check the glob", image.Text()))
		}
	}
	for _, v := range c.root.Get("kinds").Items() {
		kind, apiVersion := v.Get("kind").Text(), v.Get("apiVersion").Text()
		isOne := func(o api.Object) bool { return o.Metadata().Kind == kind && o.Metadata().APIVersion == apiVersion }
		if !slices.ContainsFunc(c.names.objects, isOne) {
			c.warn(v.Position(), warn.KindUnused, fmt.Sprintf("no object is a %s of %s; check the spelling and the version", kind, apiVersion))
		}
	}
}

var imageInJSON = regexp.MustCompile(`"image":"([^"]*)"`)

// mayHaveImage is true with any override, whose images are known only in a run.
func (c *compiler) mayHaveImage(glob string) bool {
	objects := slices.Clone(c.names.objects)
	for _, step := range c.world.Steps {
		brought := footprintOf(step.Action)
		objects = append(objects, brought.objects...)
		for _, found := range imageInJSON.FindAllSubmatch(brought.merge, -1) {
			if manifest.MatchesImage(glob, string(found[1])) {
				return true
			}
		}
	}
	return slices.ContainsFunc(objects, func(object api.Object) bool {
		template, ok := object.(*api.Template)
		if !ok || template.Pod == nil {
			_, overrides := object.(*api.OverridePolicy)
			return overrides || ok && len(template.Components) > 0
		}
		return slices.ContainsFunc(template.Pod.Containers, func(c api.Container) bool { return manifest.MatchesImage(glob, c.Image) })
	})
}
