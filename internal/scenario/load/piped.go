package load

import (
	"regexp"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

// mostPiped keeps a command short enough to copy.
const mostPiped = 4096

// perhapsSecret errs on the safe side, since commands go into reports that are sent around.
var perhapsSecret = regexp.MustCompile(`(?i)secret|passw|token|credential|helm|chart|://|"(data|stringData|binaryData|env|args|command|annotations|plaintext|set)":`)

// Piped gives a scenario that came on standard input as one line, without its settings, for a command to feed it in again.
// It is empty if the scenario is a file, is long, or may hold a secret.
func (s *Scenario) Piped() string { return s.edited.piped }

func piped(file string, root *yaml.Node) string {
	if file != source.StdinName {
		return ""
	}
	if text := source.JSON(root); len(text) <= mostPiped && !perhapsSecret.Match(text) {
		return string(text)
	}
	return ""
}
