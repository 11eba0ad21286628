package scenarios_test

import (
	"fmt"
	"log"

	"github.com/karmasim/karmasim/scenarios"
)

const shortOutage = `
duration: 2m
clusters: [{name: member1}]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: app, image: "web:1"}]}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: web}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
      placement: {clusterAffinity: {clusterNames: [member1]}}
timeline:
  - {at: 20s, fail: member1}
  - {at: 60s, recover: member1}
`

func ExampleScenario_Run() {
	scenario, err := scenarios.Parse("outage.yaml", []byte(shortOutage))
	if err != nil {
		log.Fatal(err)
	}
	result, err := scenario.WithSeed(7).Run()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: down for %.0f s\n", scenario.Name(), result.Totals().DowntimeSeconds)
	// Output: outage: down for 45 s
}

func ExampleScenario_Set() {
	scenario, err := scenarios.Parse("outage.yaml", []byte(shortOutage))
	if err != nil {
		log.Fatal(err)
	}
	for _, startup := range []string{"1s", "30s"} {
		varied, err := scenario.Set("clusters.member1.podStartup", startup)
		if err != nil {
			log.Fatal(err)
		}
		result, err := varied.Run()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("start-up %s: down for %.0f s\n", startup, result.Totals().DowntimeSeconds)
	}
	// Output:
	// start-up 1s: down for 41 s
	// start-up 30s: down for 70 s
}

func ExampleParse_faults() {
	_, err := scenarios.Parse("typos.yaml", []byte(`clusters: [{name: member1}]
timeline:
  - {at: 20s, fial: member1}
  - {at: 60s, recover: membr1}`))
	fmt.Println(err)
	// Output:
	// typos.yaml:3: unknown key "fial" in timeline; did you mean "fail"?
	// typos.yaml:4: no cluster is named "membr1"; did you mean "member1"?
}
