package load

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/gitops"
	"github.com/karmasim/karmasim/internal/report/words"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

const (
	kubectl = "kubectl"
	argoCD  = "argocd"
	flux    = "flux"
	helm    = "helm"

	defaultGap         = 10 * time.Millisecond
	defaultWaveDelay   = 2 * time.Second
	defaultHelmTimeout = 5 * time.Minute
)

// toolsWithOption lists the options that not every tool has.
var toolsWithOption = map[string][]string{
	"ignoreReplicas": {argoCD, flux}, "interval": {flux},
	"selfHeal": {argoCD}, "serverSide": {argoCD}, "waveDelay": {argoCD}, "respectIgnoreDifferences": {argoCD},
	"syncOptions": {argoCD}, "confirmAfter": {argoCD}, "assumeHealthy": {argoCD},
	"timeout": {helm}, "test": {helm}, "pruneAllowlist": {kubectl},
}

func hasOption(tool, key string) bool {
	return toolsWithOption[key] == nil || slices.Contains(toolsWithOption[key], tool)
}

// apply sends some objects with the options of a step.
func (c *compiler) apply(v g.Value, objects []api.Object) describedAction {
	tool := v.Get("tool").TextOr(kubectl)
	// An option of another tool is no error, so that a comparison can vary the tool alone.
	for key, value := range v.Entries() {
		if !hasOption(tool, key) && value.BoolOr(true) {
			c.warn(value.Position(), warn.OptionIgnored, fmt.Sprintf("%s does nothing with the tool %s; use %s", key, tool, words.Either(toolsWithOption[key], namesSpelledOut)))
		}
	}
	option := func(key string) g.Value {
		if !hasOption(tool, key) {
			return g.Value{}
		}
		return v.Get(key)
	}
	apply := api.Apply{
		Objects: objects, Tool: tool, Gap: option("gap").DurationOr(defaultGap),
		App: option("app").Text(), Prune: option("prune").BoolOr(tool == helm),
		SelfHeal: option("selfHeal").Bool(), ServerSide: option("serverSide").Bool(), WaveDelay: option("waveDelay").DurationOr(defaultWaveDelay),
		IgnoreReplicas: option("ignoreReplicas").Bool(), RespectIgnored: option("respectIgnoreDifferences").Bool(),
		Interval: option("interval").DurationOr(0), Force: option("force").Bool(),
		SyncOptions: option("syncOptions").Texts(), AssumeHealthy: option("assumeHealthy").Texts(),
		Test: option("test").Bool(), PruneAllowlist: option("pruneAllowlist").Texts(),
	}
	switch tool {
	case argoCD:
		c.argoOptions(&apply, v)
	case helm:
		apply.Timeout = v.Get("timeout").DurationOr(defaultHelmTimeout)
	}
	if apply.Interval > 0 && apply.Interval < time.Second {
		c.refuse(option("interval"), "the interval is under the limit of 1s", "give a longer one")
	}
	for _, object := range apply.Objects {
		if cluster, ok := object.(*api.Cluster); ok {
			if _, known := c.members[cluster.Name]; !known {
				c.problems.Add(cluster.Position, "a step cannot apply the new cluster "+cluster.Name, "list it under clusters with joined: false, and use the step join")
			}
		}
	}
	text := objectWords(refsOf(apply.Objects)...)
	if len(apply.Objects) == 0 || len(apply.Objects) > namesSpelledOut {
		text = words.Count(len(apply.Objects), "object")
	}
	return describedAction{apply, gitops.Names[tool] + " applies " + text}
}

// ownership gives each app, at its first apply, what it holds at time zero. The plan is in order of time.
func (c *compiler) ownership(plan []plannedStep, initial map[api.Ref]api.Object) {
	applied := map[[2]string]bool{}
	tracked := sync.OnceValue(func() map[[2]string][]api.Ref { return trackedByApp(c.world.Objects) })
	var last *yaml.Node
	for _, planned := range plan {
		step := &c.world.Steps[planned.step]
		apply, ok := step.Action.(api.Apply)
		if !ok {
			continue
		}
		owns, app := planned.entry.Get("apply").Get("owns"), [2]string{apply.Tool, apply.App}
		// Of the applies of one step, the first stands for all.
		if planned.entry.Node() == last {
			owns = g.Value{}
		}
		last = planned.entry.Node()
		if apply.App != "" && applied[app] {
			if owns.Present() {
				c.refuse(owns, "only the first apply of the app "+apply.App+" can say what it owns", "move owns there")
			}
			continue
		}
		applied[app] = true
		held := slices.Concat(refsOf(apply.Objects), refsOf(apply.Owns), c.notApplied(planned.entry, c.owned(owns)))
		if apply.App != "" {
			held = append(held, tracked()[app]...)
		}
		apply.Owns = nil
		for _, ref := range source.Distinct(held) {
			if object := initial[ref]; object != nil {
				apply.Owns = append(apply.Owns, object)
			}
		}
		step.Action = apply
	}
}

// trackedByApp lists, by tool and app, the objects that carry that app's own mark, as those of an export do.
func trackedByApp(objects []api.Object) map[[2]string][]api.Ref {
	tracked := map[[2]string][]api.Ref{}
	for _, object := range objects {
		m := object.Metadata()
		apps := map[string]string{flux: m.Labels["kustomize.toolkit.fluxcd.io/name"], helm: m.Annotations[gitops.HelmReleaseAnnotation]}
		// An ID that names another object was copied by some controller.
		if id := m.Annotations["argocd.argoproj.io/tracking-id"]; strings.Contains(id, "/"+m.Kind+":") && strings.HasSuffix(id, "/"+m.Name) {
			apps[argoCD], _, _ = strings.Cut(id, ":")
		}
		for tool, app := range apps {
			if app != "" {
				tracked[[2]string{tool, app}] = append(tracked[[2]string{tool, app}], m.Ref)
			}
		}
	}
	return tracked
}

// owned resolves names and globs of objects, and paths of the files that hold them.
func (c *compiler) owned(owns g.Value) []api.Ref {
	deployable := category{noun: "object or manifest file", accepts: func(object api.Object) bool {
		_, isCluster := object.(*api.Cluster)
		_, isBinding := object.(*api.ResourceBinding)
		return !isCluster && !isBinding
	}}
	var refs []api.Ref
	for _, item := range owns.Items() {
		p, err := parsePattern(item.Text())
		if err == nil && len(c.names.find(p, deployable)) > 0 {
			refs = append(refs, c.pickObjects(item, deployable)...)
		} else if _, _, missing := c.folder.list(c.ctx, item.Text()); missing == nil || err != nil {
			refs = append(refs, refsOf(c.objectsOf(item))...)
		} else {
			c.pickObjects(item, deployable) // for its message
		}
	}
	return refs
}
