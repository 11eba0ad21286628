package scenarios

import (
	"embed"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/reports"
)

//go:embed examples/*.yaml
var library embed.FS

// Examples lists the scenarios that come with the program, by name.
func Examples() reports.Examples {
	var examples reports.Examples
	entries, _ := library.ReadDir("examples") // embedded, so it is there
	for _, entry := range entries {
		example := reports.Example{Name: strings.TrimSuffix(entry.Name(), ".yaml")}
		var head struct{ Description string }
		if text, err := library.ReadFile("examples/" + entry.Name()); err == nil && yaml.Unmarshal(text, &head) == nil {
			example.Description = strings.Join(strings.Fields(head.Description), " ")
		}
		examples = append(examples, example)
	}
	return examples
}

// ExampleText returns one of the Examples. It names no file, so it runs from any folder.
func ExampleText(name string) ([]byte, error) {
	text, err := library.ReadFile("examples/" + strings.TrimSuffix(name, ".yaml") + ".yaml")
	if err == nil {
		return text, nil
	}
	var names []string
	for _, example := range Examples() {
		names = append(names, example.Name)
	}
	return nil, fmt.Errorf("there is no example %s; %s", source.Quote(name), source.Suggest(name, names))
}
