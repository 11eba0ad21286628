package reports

import (
	"github.com/karmasim/karmasim/internal/report/checks"
	"github.com/karmasim/karmasim/model/trace"
)

// Agreement says how well the model matches a recording of a real Karmada.
type Agreement struct {
	// Subjects counts the recorded workloads and clusters. One is Reproduced if some one seed gives
	// all its series: each value that either side holds for 3 s, the other has within 4 s of then.
	Subjects   int `json:"subjects"`
	Reproduced int `json:"reproduced"`
	// Seeds counts the runs that were made: from 20 to 200.
	Seeds int `json:"seeds"`
	// Disagreements names each subject that was not reproduced, and each family of workloads
	// in which excess churn is more or less frequent than the seeds have it.
	Disagreements []string `json:"disagreements,omitempty"`
	// DowntimeErrors holds, for each family that was down, the seconds by which the seeds' median misses.
	DowntimeErrors []float64 `json:"downtimeErrors,omitempty"`
}

// Against compares a recording with the runs that play gives for seeds from 1 up.
func Against(recording *Result, play func(seed uint64) (*Result, error)) (Agreement, error) {
	found, err := checks.Against(recording.Trace(), func(seed uint64) (*trace.Trace, error) {
		result, err := play(seed)
		if err != nil {
			return nil, err
		}
		return result.Trace(), nil
	})
	return Agreement(found), err
}
