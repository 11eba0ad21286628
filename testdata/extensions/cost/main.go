// Cost makes the scheduler prefer cheap clusters, and shows what that costs a failover.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"os"
	"strconv"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

var cheapFirst = extension.Extension{
	Name: "cheap-first",
	Score: func(_ extension.Workload, c extension.Cluster) (int32, string) {
		cents, err := strconv.ParseUint(c.Labels["cents-per-cpu-hour"], 10, 16)
		if err != nil {
			return 0, "it has no price"
		}
		return max(extension.MaxScore-10*int32(cents), 0), fmt.Sprintf("%d cents an hour", cents)
	},
}

//go:embed scenario.yaml
var text []byte

func main() {
	scenario := must(scenarios.Parse("scenario.yaml", text))
	comparison := must(scenario.Compare(context.Background(), scenarios.CompareOptions{
		Variants: []scenarios.Variant{
			{Name: "release"},
			{Name: "cheap first", Extensions: []extension.Extension{cheapFirst}},
		},
	}))
	for _, variant := range comparison.Variants() {
		fmt.Printf("%s: down for %.0f s on average\n", variant.Name, variant.Figures["downtimeSeconds"].Mean)
	}

	explanation := must(must(scenario.WithExtensions(cheapFirst)).Explain("web", "end"))
	if err := explanation.Write(os.Stdout, reports.Table, reports.View{Width: 120}); err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
