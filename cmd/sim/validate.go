package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func newValidateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate PATH...",
		Short: "Refuse what Karmada would, and warn of traps",
		Long: `Check scenarios and manifests in files, folders or globs, without a run; - is standard input.
Manifests that no scenario among them names are judged together, by the default Karmada unless --karmada
or --set says otherwise. The exit status is 2 if anything is refused. Warnings leave it at 0.

In a repository it renders kustomizations and charts, follows Argo CD and Flux, passes over what is no manifest,
and judges each environment by itself. A PATH may also be a source, written as in a scenario.`,
		Example: `  sim validate fleet.yaml
  sim validate .
  sim validate '{helm: charts/shop, values: [prod.yaml]}'
  helm template shop | sim validate - --karmada v1.16
  sim validate apps/ --set karmada.flags.allow-no-execute-taint-policy=true --silence no-policy`,
		Args:              someFiles("file or folder"),
		ValidArgsFunction: filesEnding("yaml", "yml", "json"),
	}
	var options scenarios.ValidateOptions
	changes := &scenarioFlags{cmd: cmd}
	cmd.Flags().StringArrayVar(&changes.sets, "set", nil, "change a value, as in a scenario: `PATH=VALUE`, with the value in YAML; may be repeated")
	version := cmd.Flags().String("karmada", "", "`version` of Karmada, such as v1.19; short for --set karmada.version=VERSION")
	cmd.Flags().StringSliceVar(&options.Silence, "silence", nil, "leave out the warnings with these `codes`")
	complete(cmd, "set", completeSetting)
	complete(cmd, "karmada", completeVersion)
	complete(cmd, "silence", cobra.NoFileCompletions)
	out := addOutput(cmd, (*reports.Validation)(nil))
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if *version != "" {
			changes.sets = append(changes.sets, "karmada.version="+*version)
		}
		options.Settings, err = changes.settings()
		if err := cmp.Or(err, out.check(args...)); err != nil {
			return err
		}
		validation := scenarios.ValidateContext(cmd.Context(), args, options)
		for _, note := range validation.Notes {
			cmd.PrintErrln("note:", document.Printable(note))
		}
		warn(cmd, validation.Warnings)
		return cmp.Or(validation.Err(), out.write(validation))
	}
	return cmd
}
