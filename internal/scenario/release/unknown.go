package release

import (
	"fmt"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// unknown is the error for a name that is not among the valid ones.
func unknown(what, name string, valid []string) error {
	return fmt.Errorf("unknown %s %s; %s", what, source.Quote(name), source.Suggest(name, valid))
}
