// Package manifest turns Kubernetes and Karmada manifests into the model's objects, as a control
// plane of the chosen release would admit, default and interpret them.
package manifest

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// Reader reads manifests for one installation, and is its api.Editor and api.ScriptRunner. It is safe for concurrent use.
type Reader struct {
	karmada api.Karmada
	custom  map[api.API]*interpreter
	pods    []PodSettings
	// edits remembers the editResult of each editKey.
	edits sync.Map
	// novelties is the set of keys and values that Learn has seen.
	novelties sync.Map

	// statuses holds those that the scenario describes.
	statuses map[api.API]*yaml.Node
	// These remember what has been worked out for api.ScriptRunner.
	scripts, programs, answers, statusModels, reflections, interned sync.Map
	// endless is set once a script has been stopped while manifests were read.
	endless atomic.Pointer[api.ScriptError]
}

// remember works out each key's value once, however many runs ask at the same time.
func remember[K comparable, V any](known *sync.Map, key K, work func() V) V {
	once, ok := known.Load(key)
	if !ok {
		once, _ = known.LoadOrStore(key, sync.OnceValue(work))
	}
	return once.(func() V)()
}

// Options are what a scenario says about its manifests.
type Options struct {
	Kinds []CustomKind
	// Pods are applied in order, so a later entry wins.
	Pods []PodSettings
}

// PodSettings is what manifests cannot say about pods. Zero fields change nothing.
type PodSettings struct {
	Selects func(workload *api.Meta) bool
	// Image is a glob that limits the settings to pods with such an image; empty for all.
	Image      string
	Startup    *api.Distribution
	RunTime    time.Duration
	NeverReady bool
}

// Batch is the outcome of reading. An object with a problem is left out.
type Batch struct {
	Objects  []api.Object
	Warnings []trace.Warning
	Problems source.Problems

	MultiClusterServices []MultiClusterService
}

// NewReader makes a Reader for the installation as it is now.
func NewReader(karmada *api.Karmada, options Options) *Reader {
	r := &Reader{karmada: *karmada, pods: options.Pods, custom: map[api.API]*interpreter{}, statuses: map[api.API]*yaml.Node{}}
	for _, kind := range options.Kinds {
		r.statuses[kind.api()] = kind.Status
		// A status alone leaves the rest of a known kind as it is.
		if kind.Status == nil || !kind.saysNothingOfPods() || kindsByAPI[kind.api()].interpreter == nil {
			r.custom[kind.api()] = customInterpreter(kind)
		}
	}
	return r
}

// Node reads one object. It does not change the node.
func (r *Reader) Node(file string, node *yaml.Node) Batch { return collect(r.read(file, node)) }

// Read reads files on all cores. If it is cancelled, the batch lacks objects.
func (r *Reader) Read(ctx context.Context, files ...source.File) Batch {
	var outcomes [][]outcome
	for _, converted := range source.Convert(ctx, files, r.read) {
		outcomes = append(outcomes, []outcome{{problems: converted.Problems}}, converted.Values)
	}
	for _, file := range files {
		if file.IsEmpty() {
			const text = "the file holds no objects; check the command that wrote it, or remove it"
			outcomes = append(outcomes, []outcome{{notes: []note{{at: api.Position{File: file.Name}, code: warn.EmptyFile, text: text}}}})
		}
	}
	return collect(slices.Concat(outcomes...)...)
}

// outcome is what became of one object. The object is nil if it is refused or ignored.
type outcome struct {
	object   api.Object
	notes    []note
	problems source.Problems
	routing  *MultiClusterService
}

// note is a warning whose text does not depend on the object, so that a fleet's repeats can be counted.
type note struct {
	at      api.Position
	subject api.Ref
	code    warn.Code
	text    string
}

func collect(outcomes ...outcome) Batch {
	var batch Batch
	var notes []note
	for _, o := range outcomes {
		batch.Problems = append(batch.Problems, o.problems...)
		notes = append(notes, o.notes...)
		if o.routing != nil {
			batch.MultiClusterServices = append(batch.MultiClusterServices, *o.routing)
		}
		if o.object != nil {
			batch.Objects = append(batch.Objects, o.object)
		}
	}
	batch.Warnings = summarise(notes)
	return batch
}

func summarise(notes []note) []trace.Warning {
	var firsts []note
	repeats := map[string]int{}
	for _, n := range notes {
		repeats[n.text]++
		if repeats[n.text] == 1 {
			firsts = append(firsts, n)
		}
	}
	var warnings []trace.Warning
	for _, n := range firsts {
		place := n.at.String()
		if n.subject.Name != "" {
			place += ": " + n.subject.String()
		}
		if more := repeats[n.text] - 1; more > 0 {
			place += fmt.Sprintf(" (and %d more)", more)
		}
		warnings = append(warnings, n.code.With(place+": "+n.text))
	}
	return warnings
}
