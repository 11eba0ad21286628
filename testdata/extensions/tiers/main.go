// Tiers evicts tier 1 first, and shows how often that keeps its downtime within the scenario's expectation.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"os"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

var tierOneFirst = extension.Extension{
	Name: "tier-1-first",
	RankEviction: func(w extension.Workload, _ extension.Cluster) (int32, string) {
		if w.Labels["tier"] == "1" {
			return 1, "it is in tier 1"
		}
		return 0, "tier 1 goes first"
	},
}

//go:embed scenario.yaml
var text []byte

func main() {
	scenario := must(scenarios.Parse("scenario.yaml", text))
	comparison := must(scenario.Compare(context.Background(), scenarios.CompareOptions{
		Variants: []scenarios.Variant{
			{Name: "release"},
			{Name: "tier 1 first", Extensions: []extension.Extension{tierOneFirst}},
		},
	}))
	for _, variant := range comparison.Variants() {
		inTime := variant.Expectations[0]
		fmt.Printf("%s: tier 1 is back within 10 s in %d of %d runs; all together are down for %.0f s\n",
			variant.Name, inTime.Held, inTime.Runs, variant.Figures["downtimeSeconds"].Mean)
	}

	explanation := must(must(scenario.WithExtensions(tierOneFirst)).Explain("report-1", "11s"))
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
