package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/scenarios"
)

// version is set by the linker in a release build.
var version string

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print this program's version and the Karmada releases that it models",
		Example:           "  sim version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var releases []string
			for _, release := range scenarios.Versions().Releases {
				releases = append(releases, release.Newest)
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "karmasim %s (%s, %s/%s)\nModels Karmada %s, and their earlier patch releases.\n",
				ownVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH, strings.Join(releases, ", "))
			return err
		},
	}
}

func ownVersion() string {
	var module string
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		module = info.Main.Version
	}
	return cmp.Or(version, module, "development build")
}
