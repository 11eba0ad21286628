package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func newInitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [PATH...]",
		Short: "Write a first scenario around your manifests or an export",
		Long: `Write a commented scenario around files, folders or globs of manifests; - is standard input.
Its clusters are the exported Cluster objects, or else made up to suit the policies. Karmada's version, gates
and flags come from its own Deployments, if those are given. What had to be guessed is said on standard error.

In a repository it finds the kustomizations, charts, Argo CD Applications and Flux clusters of one environment.
A PATH may also be a source, written as in a scenario.

Printed, the scenario has absolute paths, so that it runs wherever it is saved. With --out they are relative to that
file, which is never replaced. Without a PATH it is the example failback.`,
		Example: `  sim init apps/ --out fleet.yaml
  sim init . --env staging --out staging.yaml
  kubectl get clusters,deploy,pp,cpp,op,cop,clustertaintpolicies,federatedresourcequotas,rb -A -o yaml > export/objects.yaml
  kubectl --context host -n karmada-system get deploy -o yaml > export/karmada.yaml
  sim init export/ --out production.yaml`,
		ValidArgsFunction: filesEnding("yaml", "yml", "json"),
	}
	path := cmd.Flags().String("out", "", "write the scenario to a new `file`")
	environment := cmd.Flags().String("env", "", "the `environment` to take from a repository that has several (default: production)")
	complete(cmd, "env", cobra.NoFileCompletions)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := checkNew(cmd, *path); err != nil {
			return err
		}
		text, guesses, err := scenarios.InitContext(cmd.Context(), args, scenarios.InitOptions{Out: *path, Environment: *environment})
		if err != nil {
			return err
		}
		for _, guess := range guesses {
			cmd.PrintErrln("guessed:", document.Printable(guess))
		}
		return printOrCreate(cmd, *path, text)
	}
	return cmd
}

// checkNew makes sure that --out, if it names a file, names one that can be created.
func checkNew(cmd *cobra.Command, path string) error {
	switch _, err := os.Lstat(path); {
	case path == "" && cmd.Flags().Changed("out"):
		return errEmptyOut
	case path == "" || path == "-":
		return nil
	case err == nil:
		return exists(path)
	}
	return checkWritable(path)
}

func exists(path string) error {
	return fmt.Errorf("%s exists, and is left as it is; name another file, or remove it first", path)
}

// printOrCreate writes a scenario to standard output, or to a file that does not exist yet.
func printOrCreate(cmd *cobra.Command, path string, text []byte) error {
	if err := checkNew(cmd, path); err != nil {
		return err
	}
	if path == "" || path == "-" {
		_, err := cmd.OutOrStdout().Write(text)
		return err
	}
	if err := createFile(path, text); err != nil {
		return err
	}
	cmd.PrintErrln(document.Printable("wrote " + path + "; next: " + reports.ShellWords("sim", "run", path)))
	return nil
}
