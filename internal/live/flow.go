package live

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

var (
	plainText = regexp.MustCompile(`^([A-Za-z][\w./-]*|(\d+(\.\d+)?(ms|[smh]|[KMGT]i))+)$`)
	yamlWord  = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

// flow writes a value as one line of YAML, which leaves room for a comment beside it.
func flow[T any](value T) string { return flowNode(source.FromJSON(encode([]T{value})).Content[0]) }

// flowNode takes a node that was read from JSON, and drops the quotes that YAML can do without.
func flowNode(node *yaml.Node) string {
	var parts []string
	switch {
	case node.Kind == yaml.MappingNode:
		for key, value := range source.Entries(node) {
			parts = append(parts, flowNode(key)+": "+flowNode(value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			parts = append(parts, flowNode(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case node.Style != yaml.DoubleQuotedStyle, plainText.MatchString(node.Value) && !yamlWord.MatchString(node.Value):
		return node.Value
	}
	// Go's escapes for what cannot be printed are YAML's too, which takes no such character as it is.
	return strconv.Quote(node.Value)
}

func clock(at time.Duration) string { return grammar.FormatDuration(at.Round(time.Millisecond)) }
