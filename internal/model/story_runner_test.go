package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAStoryThatIsWrongFails(t *testing.T) {
	const opening = `Its purpose.
-- scenario.yaml --
clusters: [{name: a}, {name: b}]
manifests: [web-x2.yaml, web-to-a.yaml]
timeline: [{at: 10s, scale: {workload: web, replicas: 3}}, {at: 20s, scale: {workload: web, replicas: 5}}]
-- story --
`
	for lines, failure := range map[string]string{
		"":                                                        "asserts nothing",
		"case one\nduration > 0\ncase two":                        `"two": it asserts nothing`,
		"play it again":                                           "no line of a story",
		"duration > 0 0":                                          "is no value",
		"case one\nduration > 0\ncase one":                        "has this name",
		"let duration = 1\nduration > 0":                          "name is taken",
		"let one = 1\none > 0":                                    "reads nothing",
		"duration == duration":                                    "sides are the same",
		"times(Evicted) == times(CopyDeleted)":                    "both sides are empty",
		"serving(web) != {z: 1}":                                  "no cluster",
		"outages(faild in a) == 0":                                "has the state",
		`copies(web) lacks "z"`:                                   "lacks takes",
		"set duratoin=1m\nduration > 0":                           "duration",
		"expect {workload: wbe, minServing: 1}":                   "no workload matches",
		"expect {workload: web,\n  minServing: 4}":                "expected web: minServing == 4",
		"let spare = 1\nduration > 0":                             "nothing uses it",
		"duration > 0\n-- spare.yaml --":                          "nothing uses the file",
		"height > 0":                                              "no measure",
		"count(Evictd) == 0":                                      "no event has the reason",
		"count(Evicted wbe) == 0":                                 "no workload",
		"count(Evicted web in z) == 0":                            "no cluster",
		"count(Evicted web a) == 0":                               "left over",
		`warnings lacks "step-faild"`:                             "a known code",
		"times(Evicted) < 1":                                      "no number to test",
		"first(Evicted) < 1":                                      "never happens",
		"only(Scheduled web) > 0":                                 "not just once",
		"replicas(web)[3] == 5":                                   "has no item",
		"replicas(web) == [2, 3]":                                 "seed 1 gives",
		"replicas(web) != [2, 3, 5]":                              "seed 1 gives",
		"replicas(web) has 4":                                     "seed 1 gives",
		"step {at: 1s, fail: a}\nwarnings lacks \"failover-off\"": "seed 1 gives",
		"replicas(web).gaps == [1, 3] ± 0.9":                      "seed 1 gives",
		"replicas(web).max - 1 + 2 < 6":                           "seed 1 gives",
		"times(Scheduled web) in 10..11":                          "seed 1 gives",
		"times(Scheduled web) in 11..21":                          "seed 1 gives",
		"duration > 0 and duration < 0":                           "seed 1 gives",
		`details(ObjectApplied) mentions "db"`:                    "seed 1 gives",
		"deployed(web at 15) == {a: 5}":                           "seed 1 gives",
		"if duration > 0 then duration < 0":                       "seed 1 gives",
		"if duration < 0 then duration < 0":                       "premise never holds",
		"set seeds=3\nin 0..2 seeds: duration > 0":                "in 3 of 3",
		"set seeds=3\nin 1..3 seeds: duration < 0":                "in 0 of 3",
		"in 0..1 seeds: duration > 0":                             "any outcome",
		"set seeds=2\ndiffers by seed: copies(web)":               "two seeds give",
		"each duration=1m | 2m\nduration == 60":                   "duration=2m",
		"expect {workload: web, minServing: 3}":                   "expected web: minServing == 3",
		"outcome == other:outcome":                                "no earlier case",
		"slow nobody 1s\nduration > 0":                            "makes no request",
	} {
		assert.ErrorContains(t, playStory([]byte(opening+lines)), failure, lines)
	}
}
