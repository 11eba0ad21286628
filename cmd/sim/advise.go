package main

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func newAdviseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "advise FILE",
		Short: "Find the least change that meets the objectives, and prove it",
		Long: `Search flags, tolerations, placements and nodes for the least change with which the drill of the scenario's objectives passes.
Each change is needed and no larger than needed, and is shown with what it gains and costs. The answer is confirmed under
seeds that the search never saw. If nothing meets the objectives, the report has the nearest answer and the reason, and
the exit status is 1.`,
		Example: `  sim advise fleet.yaml
  sim advise fleet.yaml --only nodes
  sim advise fleet.yaml --save advised.yaml --patch advice.patch`,
		Args:              takes("one scenario", 1),
		ValidArgsFunction: filesEnding("yaml", "yml", "json"),
	}
	var options scenarios.AdviseOptions
	play, work := addScenarioFlags(cmd), addUnshardedStudy(cmd, (*reports.Advice)(nil))
	cmd.Flags().StringSliceVar(&options.Only, "only", nil, "use only these `levers`: flags, tolerations, placement, nodes (default: all)")
	complete(cmd, "only", cobra.FixedCompletions([]string{"flags", "tolerations", "placement", "nodes"}, cobra.ShellCompDirectiveNoFileComp))
	addCount(cmd, &options.Budget, "budget", "try at most `N` sets of changes (default 1000, or 5000 for up to 60 objects)")
	addCount(cmd, &options.Seeds, "seeds", "the drill that has to pass plays `N` seeds (default: the scenario's, or 10)")
	saved := addSideFile(work.output, "save", "write a scenario with the changes to this `file`")
	patched := addSideFile(work.output, "patch", "write the changes to this `file`, as a diff of your own files for git apply")
	play.runOn(work.check, func(scenario *scenarios.Scenario) error {
		options.Batch = work.batch()
		advice, err := scenario.Advise(cmd.Context(), options)
		if err != nil {
			return work.show(nil, err)
		}
		verdict := work.show(advice, nil)
		if !advice.OK() && saved.path+patched.path != "" {
			cmd.PrintErrln("nothing is saved, as no change meets the objectives; -o json has the nearest")
			return verdict
		}
		return cmp.Or(saveAdvice(cmd, scenario, advice, saved.path), savePatch(cmd, scenario, advice, patched.path), verdict)
	})
	return cmd
}

func saveAdvice(cmd *cobra.Command, scenario *scenarios.Scenario, advice *reports.Advice, path string) error {
	if path == "" {
		return nil
	}
	text, err := scenario.SaveAdvice(cmd.Context(), advice, path)
	if err != nil {
		return err
	}
	if err := saveBytes(path, text); err != nil {
		return err
	}
	cmd.PrintErrln("saved; to drill it: " + reports.ShellWords("sim", "drill", path))
	return nil
}

func savePatch(cmd *cobra.Command, scenario *scenarios.Scenario, advice *reports.Advice, path string) error {
	if path == "" {
		return nil
	}
	patch, err := scenario.PatchAdvice(cmd.Context(), advice)
	if err != nil {
		return err
	}
	// Git passes over what comes before the first file.
	preface := ""
	for _, change := range patch.ByHand {
		preface += "# By hand: " + strings.ReplaceAll(reports.Printable(change), "\n", " ") + "\n"
	}
	if err := saveBytes(path, append([]byte(preface), patch.Diff...)); err != nil {
		return err
	}
	cmd.PrintErr(preface)
	command := []string{"git", "apply", path}
	if patch.Root != "." {
		absolute, _ := filepath.Abs(path) // the file has just been written
		command = []string{"git", "-C", patch.Root, "apply", absolute}
	}
	if len(patch.Diff) > 0 {
		cmd.PrintErrln("saved; to make the changes: " + reports.ShellWords(command...))
	} else {
		cmd.PrintErrln("the patch changes no file, so there is nothing for git apply")
	}
	return nil
}
