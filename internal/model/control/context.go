// Package control is all that a controller of Karmada's gets to see.
//
// Its Start is handed the Process that it runs in, and takes from that the caches and clients that it
// uses. Afterwards it keeps those and the Context, which holds no object.
package control

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
)

// Context is the clock, the names and the settings of a run.
type Context struct {
	*machinery.Env
	*object.Directory
	Karmada *api.Karmada
	Release *api.Behaviours
	Editor  api.Editor
	// APIServer is nil in a world whose objects have no documents.
	APIServer api.APIServer
	Scripts   api.ScriptRunner
	Latency   Latencies
	Hooks     Hooks
	// Customized holds the kinds that some customization targets, at whatever time.
	Customized map[api.API]bool

	start    time.Time
	recorder *recorder.Recorder
	// bugs holds the words for each fault of the release that has struck.
	bugs map[string]string
	// remarks holds what was last said of a workload, so that a later pass does not repeat it.
	remarks map[remark]string
}

// Controller is the state of a running controller: a pointer to a struct that embeds the Context.
// All that it remembers must be reachable from there, since a fork of the world copies nothing else.
type Controller interface{ context() *Context }

func (c *Context) context() *Context { return c }

// NewContext makes the context of a run.
func NewContext(env *machinery.Env, names *object.Directory, world *api.World, warnings *recorder.Recorder) *Context {
	customized := map[api.API]bool{}
	EachObject(world, func(o api.Object) {
		if customization, ok := o.(*api.ResourceInterpreterCustomization); ok {
			customized[customization.Target] = true
		}
	})
	return &Context{
		Scripts: world.Scripts, APIServer: world.APIServer, Customized: customized,
		Env: env, Directory: names, Karmada: &world.Karmada, Release: &world.Karmada.Behaviours, Editor: world.Editor,
		Latency: newLatencies(&world.Timing), start: world.Start, recorder: warnings, bugs: map[string]string{}, remarks: map[remark]string{},
	}
}

// Warn adds a warning to the run.
func (c *Context) Warn(code warn.Code, message string) { c.recorder.Warn(code, message) }

// Calendar turns a reading of the clock into a date, time zero being the world's Start.
func (c *Context) Calendar(t sim.Time) time.Time {
	if t == object.Unset {
		return time.Time{}
	}
	return c.start.Add(t - c.Origin.Truncate(time.Second))
}

// TimeOf undoes Calendar.
func (c *Context) TimeOf(t time.Time) sim.Time {
	if t.IsZero() {
		return object.Unset
	}
	return c.Origin.Truncate(time.Second) + t.Sub(c.start)
}

// IsWorkload reports whether Karmada treats the binding as one with replicas.
func (c *Context) IsWorkload(b *object.Binding) bool {
	return b.Replicas > 0 || c.Release.ZeroReplicasIsWorkload && (b.Requirements != nil || len(b.Components) > 0)
}
