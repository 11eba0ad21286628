package scenarios

import (
	"context"

	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/scenario/starter"
)

// Init makes a commented scenario around the manifests in files, folders or globs, and lists what it had to guess.
// The scenario's paths are relative to the file out, which Init does not write, or absolute if that is empty or "-".
// Without paths it is the example failback.
func Init(paths []string, out string) (text []byte, guesses []string, err error) {
	if len(paths) == 0 {
		text, err = ExampleText("failback")
		return text, nil, err
	}
	if out == source.Stdin {
		out = ""
	}
	return starter.Make(context.Background(), paths, out)
}
