package release

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// unknown is the error for a name that is not among the valid ones.
func unknown(what, name string, valid []string) error {
	best, least := "", 0
	for _, candidate := range valid {
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); best == "" || d < least {
			best, least = candidate, d
		}
	}
	return fmt.Errorf("unknown %s %q; did you mean %q?", what, name, best)
}
