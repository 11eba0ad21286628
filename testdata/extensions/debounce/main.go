// Debounce writes the proposal bindingUpdateDebounce anew, and holds its series against those of the built-in one.
package main

import (
	"fmt"
	"log"
	"reflect"
	"time"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/scenarios"
)

func debounce(window time.Duration) extension.Extension {
	return extension.Extension{
		Name: "debounce=" + window.String(),
		DelayScheduling: func(w extension.Workload, trigger extension.Trigger) (time.Duration, string) {
			if trigger != extension.BindingUpdated || w.Namespace == "" {
				return 0, ""
			}
			return window, "further updates may follow"
		},
	}
}

func main() {
	const seeds = 200
	release := must(scenarios.Parse("debounce.yaml", must(scenarios.ExampleText("debounce"))))
	builtIn := must(release.Set("debounce", "2s"))
	ours := must(release.WithExtensions(debounce(2 * time.Second)))
	for _, other := range []struct {
		name     string
		scenario *scenarios.Scenario
	}{{"the built-in debounce", builtIn}, {"the release", release}} {
		same := 0
		for seed := range uint64(seeds) {
			if reflect.DeepEqual(series(ours, seed), series(other.scenario, seed)) {
				same++
			}
		}
		fmt.Printf("the same series as %s under %d of %d seeds\n", other.name, same, seeds)
	}
}

// series leaves out the events, which name the extension, and so the causes of the series too.
func series(scenario *scenarios.Scenario, seed uint64) trace.Trace {
	run := must(scenario.WithSeed(seed).WithEvents(false).Run()).Trace()
	return trace.Trace{Workloads: run.Workloads, Clusters: run.Clusters, Duration: run.Duration}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
