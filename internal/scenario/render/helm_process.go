package render

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/input"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const (
	helmPatience  = 2 * time.Minute
	maxHelmOutput = 64 << 20
)

// helmFailure is what Helm said when it failed.
type helmFailure string

func (f helmFailure) Error() string { return string(f) }

func inScratchFolder(work func(folder string) error) error {
	folder, err := os.MkdirTemp("", "karmasim-helm-")
	if err != nil {
		return source.Problem{Cause: "there is no temporary folder for Helm: " + err.Error(), Cure: "set TMPDIR to one"}
	}
	return errors.Join(work(folder), os.RemoveAll(folder))
}

// runHelm gives Helm no plug-in and no cluster. Only a pull sees the user's repositories and logins.
func runHelm(ctx context.Context, folder string, pulling bool, arguments []string) ([]byte, error) {
	program, err := exec.LookPath("helm")
	if err != nil {
		return nil, source.Problem{
			Cause: "a chart needs the program helm, which is not on the PATH",
			Cure:  "install Helm 3.16 or later, or name the output of `helm template` instead",
		}
	}
	limited, cancel := context.WithTimeout(ctx, helmPatience)
	defer cancel()
	command := exec.CommandContext(limited, program, arguments...)
	command.Dir = folder
	command.WaitDelay = time.Second
	command.Env = os.Environ()
	emptied := []string{"HELM_PLUGINS", "KUBECONFIG"}
	if !pulling {
		command.Env = slices.DeleteFunc(command.Env, func(variable string) bool { return strings.HasPrefix(variable, "HELM_") })
		emptied = append(emptied, "HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME")
	}
	for _, name := range emptied {
		command.Env = append(command.Env, name+"="+filepath.Join(folder, "no-"+name))
	}
	out, complaints := &boundedBuffer{stop: cancel}, &boundedBuffer{stop: cancel}
	command.Stdout = out
	command.Stderr = complaints
	switch err := command.Run(); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, helmFailure(fmt.Sprintf("it is past the limit of %v or %d MiB of output", helmPatience, maxHelmOutput>>20))
	case err != nil && complaints.data.Len() == 0:
		return nil, helmFailure(err.Error())
	case err != nil:
		return nil, helmFailure(input.Text(complaints.data.Bytes()))
	}
	return input.Text(out.data.Bytes()), nil
}

type boundedBuffer struct {
	data bytes.Buffer
	stop func()
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if b.data.Len() > maxHelmOutput {
		b.stop()
		return 0, bytes.ErrTooLarge
	}
	return b.data.Write(data)
}
