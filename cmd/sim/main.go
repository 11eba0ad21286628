// Sim plays scenarios on a model of Karmada and reports what happens.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

const (
	exitFine     = 0
	exitBroken   = 1
	exitBadInput = 2
	// exitInterrupted is what a shell reports for a process that SIGINT ended.
	exitInterrupted = 130
)

// errBroken, returned by a command whose report says what is broken, gives exit status 1.
// Wrapped, its message is printed too. Every other error gives status 2.
var errBroken = errors.New("broken")

func main() {
	paceCollector()
	os.Exit(execute(newRoot(), os.Stderr))
}

func execute(root *cobra.Command, stderr io.Writer) (status int) {
	defer func() {
		if fault := recover(); fault != nil {
			complain(stderr, fmt.Sprintf("internal error: %v\nThis is a bug in sim. Please report it with the command and its files.", fault))
			if os.Getenv("SIM_DEBUG") != "" {
				_, _ = stderr.Write(debug.Stack())
			}
			status = exitBadInput
		}
	}()
	switch err := root.Execute(); {
	case err == nil, errors.Is(err, syscall.EPIPE):
		return exitFine
	case errors.Is(err, errInterrupted):
		return exitInterrupted
	case errors.Is(err, errBroken):
		if err.Error() != errBroken.Error() {
			complain(stderr, err.Error())
		}
		return exitBroken
	default:
		complain(stderr, err.Error())
		return exitBadInput
	}
}

func complain(stderr io.Writer, message string) {
	// A message has a line for each fault, so a line break that was typed into the name of a file must not start one.
	for _, name := range strings.FieldsFunc(strings.Join(os.Args[1:], "/"), func(r rune) bool { return r == '/' || r == '=' }) {
		if strings.Contains(name, "\n") {
			message = strings.ReplaceAll(message, name, strings.ReplaceAll(name, "\n", `\n`))
		}
	}
	_, _ = fmt.Fprintln(stderr, "sim:", reports.Printable(strings.TrimSpace(message)))
}

// warn prints warnings on standard error.
func warn(cmd *cobra.Command, warnings []trace.Warning) {
	for _, warning := range warnings {
		cmd.PrintErrln(document.Printable(fmt.Sprintf("warning: %s [%s]", warning.Message, warning.Code)))
	}
}
