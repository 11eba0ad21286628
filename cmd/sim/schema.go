package main

import (
	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/scenarios"
)

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of scenario files, for an editor",
		Long: `Print the JSON Schema of scenario files. With it, an editor completes keys and marks mistakes.
For editors that use the YAML language server, save it and start a scenario with this line:

  # yaml-language-server: $schema=scenario.schema.json`,
		Example: "  sim schema > scenario.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := cmd.OutOrStdout().Write(scenarios.Schema())
			return err
		},
	}
}
