package scenarios

import (
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/model/extend"
	"github.com/karmasim/karmasim/reports"
)

// WithExtensions returns the scenario with some extensions after any that it has. They act in all its runs and studies.
func (s *Scenario) WithExtensions(extensions ...extension.Extension) (*Scenario, error) {
	changed := *s
	changed.extensions = slices.Concat(s.extensions, extensions)
	if err := extend.Check(changed.extensions); err != nil {
		return nil, err
	}
	return &changed, nil
}

// extended adds the extensions to a digest of the scenario's text. Their names are all that can be known of them.
func (s *Scenario) extended(digest string) string {
	if len(s.extensions) == 0 {
		return digest
	}
	return fmt.Sprintf("%s with %q", digest, extend.Names(s.extensions))
}

// commandPrefix turns a command into a comment if sim alone, which has no extensions, would play something else.
func (s *Scenario) commandPrefix() string {
	if len(s.extensions) == 0 {
		return ""
	}
	return "# in your program, with " + reports.ShellWords(extend.Names(s.extensions)...) + " on: "
}
