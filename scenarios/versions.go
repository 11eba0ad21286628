package scenarios

import (
	"github.com/karmasim/karmasim/internal/scenario/release"
	"github.com/karmasim/karmasim/reports"
)

// Versions lists the releases of Karmada that are modelled.
func Versions() *reports.Versions { return &reports.Versions{Releases: release.Lines()} }

// CompareVersions lists the behaviours, feature gates and flags that differ between two releases.
func CompareVersions(from, to string) (*reports.Versions, error) {
	differences, err := release.Differences(from, to)
	if err != nil {
		return nil, err
	}
	return &reports.Versions{From: from, To: to, Differences: differences}, nil
}
