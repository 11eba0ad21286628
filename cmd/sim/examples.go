package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func newExamplesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "examples [NAME]",
		Short: "List the scenarios that come with sim, or print one",
		Long: `List the library of scenarios, or print one. Each runs as it is, from any folder.
With a NAME, --out writes the scenario, and never replaces a file.`,
		Example: `  sim examples
  sim examples failback > failback.yaml
  sim examples failback | sim run -`,
		Args:              takes("one name or none", 0, 1),
		ValidArgsFunction: completeExample,
	}
	out := addOutput(cmd, reports.Examples(nil))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			if err := out.check(); err != nil {
				return err
			}
			return out.write(scenarios.Examples())
		}
		if out.format != "" {
			return usageError(cmd, errors.New("an example is printed as YAML, and -o is only for the list"))
		}
		text, err := scenarios.ExampleText(args[0])
		if err != nil {
			return err
		}
		return printOrCreate(cmd, out.path, text)
	}
	return cmd
}

func completeExample(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, example := range scenarios.Examples() {
			names = append(names, cobra.CompletionWithDesc(example.Name, example.Description))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
