package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/internal/live"
	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

// capture holds the flags that snapshot and record share.
type capture struct {
	cmd      *cobra.Command
	folder   string
	servers  *live.Flags
	settings *scenarioFlags
	// shown is when progress was last printed. On a terminal, that line is still open.
	shown time.Time
	open  bool
}

func addCapture(cmd *cobra.Command) *capture {
	c := &capture{cmd: cmd, servers: live.AddFlags(cmd.Flags()), settings: &scenarioFlags{cmd: cmd}}
	cmd.Flags().StringVar(&c.folder, "out", "", "write into this new or empty `folder`")
	cmd.Flags().StringArrayVar(&c.settings.sets, "set", nil, "state Karmada's version, a gate or a flag: `PATH=VALUE`, with a path under karmada; may be repeated")
	complete(cmd, "out", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	complete(cmd, "set", completeSetting)
	return c
}

func (c *capture) path(name string) string { return filepath.Join(c.folder, filepath.FromSlash(name)) }

// checkFolder makes sure, before any work is done, that the folder can be filled and holds nothing of the user's.
func (c *capture) checkFolder() error {
	switch entries, err := os.ReadDir(c.folder); {
	case c.folder == "":
		return usageError(c.cmd, errors.New("--out is missing; name a new folder"))
	case len(entries) > 0:
		return fmt.Errorf("%s is not empty, and is left as it is; name a new folder", c.folder)
	case err == nil:
		return checkWritable(c.path("scenario.yaml"))
	case !errors.Is(err, fs.ErrNotExist):
		return cannotWrite(c.folder, err)
	}
	return checkWritable(filepath.Clean(c.folder))
}

func (c *capture) snapshot(ctx context.Context, toRecord bool) (*live.Fleet, error) {
	settings, err := c.settings.settings()
	if err := errors.Join(c.checkFolder(), err); err != nil {
		return nil, err
	}
	options, err := c.servers.Options()
	if err != nil {
		return nil, err
	}
	options.Settings, options.ToRecord, options.Progress = settings, toRecord, c.progress
	options.Warn = func(text string) { c.say("warning: " + text) }
	fleet, err := live.Snapshot(ctx, options)
	c.endProgress()
	if ctx.Err() != nil {
		return nil, errInterrupted
	}
	return fleet, err
}

// progress keeps one line up to date on a terminal, and elsewhere prints one now and then.
func (c *capture) progress(text string) {
	const inLogs = 10 * time.Second
	if _, c.open = asTerminal(c.cmd.ErrOrStderr()); c.open {
		c.cmd.PrintErr("\r\x1b[K" + document.Printable(text))
	} else if now := time.Now(); now.Sub(c.shown) >= inLogs { //nolint:forbidigo // a real server is read in real time
		c.shown = now
		c.say(text)
	}
}

func (c *capture) endProgress() {
	if c.open {
		c.cmd.PrintErr("\r\x1b[K")
	}
	c.open = false
}

func (c *capture) say(text string) {
	c.endProgress()
	c.cmd.PrintErrln(document.Printable(text))
}

// save writes the scenario last, and takes back what it has written if it cannot finish.
func (c *capture) save(ctx context.Context, fleet *live.Fleet, scenario live.Scenario) (err error) {
	files, err := fleet.Manifests(ctx)
	if ctx.Err() != nil {
		return errInterrupted
	} else if err != nil {
		return err
	}
	var made []string
	defer func() {
		for i := len(made) - 1; err != nil && i >= 0; i-- {
			_ = os.Remove(made[i])
		}
	}()
	for _, folder := range []string{c.folder, c.path("manifests")} {
		if err := os.Mkdir(folder, 0o777); err == nil {
			made = append(made, folder)
		} else if !errors.Is(err, fs.ErrExist) {
			return cannotWrite(folder, err)
		}
	}
	for _, file := range append(files, live.File{Path: "scenario.yaml", Content: scenario.Text}) {
		if err := createFile(c.path(file.Path), file.Content); err != nil {
			return err
		}
		made = append(made, c.path(file.Path))
	}
	return nil
}

// finish makes sure that the scenario loads, and names the next command.
func (c *capture) finish(path string, scenario live.Scenario, command string, flags ...string) error {
	for _, guess := range scenario.Guesses {
		c.say("guessed: " + guess)
	}
	if _, err := scenarios.LoadContext(c.cmd.Context(), nil, path); err != nil {
		return fmt.Errorf("all that was seen is in %s, but the scenario needs mending before it runs:\n%w", c.folder, err)
	}
	c.say("wrote " + c.folder + "; next: " + reports.ShellWords(append([]string{"sim", command, path}, flags...)...))
	return nil
}
