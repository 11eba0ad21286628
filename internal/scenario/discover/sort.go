package discover

import (
	"path/filepath"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Inputs are files by what they hold, each once and in the order given.
type Inputs struct{ Scenarios, Manifests []string }

// Sort lists the files that paths stand for. It passes over the saved results in a folder or glob.
// With an error it still returns the files that it found.
func Sort(paths []string) (Inputs, error) {
	var inputs Inputs
	var problems source.Problems
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := source.Expand("", path)
		problems.Include(api.Position{}, err)
		for _, name := range found {
			absolute, _ := filepath.Abs(name)
			switch {
			case seen[absolute] || len(found) > 1 && IsResult(name):
			case IsScenario(name):
				inputs.Scenarios = append(inputs.Scenarios, name)
			default:
				inputs.Manifests = append(inputs.Manifests, name)
			}
			seen[absolute] = true
		}
	}
	return inputs, problems.Err()
}
