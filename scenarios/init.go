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
	return InitContext(context.Background(), paths, InitOptions{Out: out})
}

// InitOptions say where a new scenario goes, and what it takes.
type InitOptions struct {
	// Out is as for Init.
	Out string
	// Environment picks one of a repository's. Empty stands for production, or else the largest.
	Environment string
}

// InitContext is Init with options. When the context ends it stops, with the context's error.
func InitContext(ctx context.Context, paths []string, options InitOptions) (text []byte, guesses []string, err error) {
	if len(paths) == 0 {
		text, err = ExampleText("failback")
		return text, nil, err
	}
	if options.Out == source.Stdin {
		options.Out = ""
	}
	return starter.Make(ctx, paths, options.Out, options.Environment)
}
