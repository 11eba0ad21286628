package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/karmasim/karmasim/internal/scenario/load"
	codes "github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/scenarios"
)

// scenarioFlags are the --set and --seed of every command that plays a scenario.
type scenarioFlags struct {
	cmd  *cobra.Command
	sets []string
	seed uint64
	// workloads and selector narrow a study.
	workloads []string
	selector  string
}

func addScenarioFlags(cmd *cobra.Command) *scenarioFlags {
	f := &scenarioFlags{cmd: cmd}
	cmd.Flags().StringArrayVar(&f.sets, "set", nil, "change a value of the scenario: `PATH=VALUE`, with the value in YAML; may be repeated")
	cmd.Flags().Func("seed", "draw latencies, poll phases and ties from seed `N` (default: the scenario's)", func(text string) (err error) {
		f.seed, err = parseSeed(text)
		return err
	})
	complete(cmd, "set", completeSetting)
	complete(cmd, "seed", cobra.NoFileCompletions)
	return f
}

// narrowed adds the flags that pick the workloads of a study.
func (f *scenarioFlags) narrowed() *scenarioFlags {
	addWorkloadFlags(f.cmd, &f.workloads, &f.selector)
	return f
}

func (f *scenarioFlags) settings() ([]scenarios.Setting, error) {
	return parseSettings("--set", f.sets)
}

func parseSettings(flag string, sets []string) ([]scenarios.Setting, error) {
	settings := make([]scenarios.Setting, len(sets))
	for i, set := range sets {
		path, value, found := strings.Cut(set, "=")
		if !found || path == "" {
			typed, _, _ := strings.Cut(set, ":") // what follows may be a secret
			return nil, fmt.Errorf("%s %s: write it as PATH=VALUE, such as karmada.version=v1.19", flag, typed)
		}
		settings[i] = scenarios.Setting{Path: path, Value: value}
	}
	return settings, nil
}

// runOn sets what the command does: it checks its outputs against its inputs, loads the scenario
// in its first argument with the flags applied, and then does the work.
func (f *scenarioFlags) runOn(check func(inputs ...string) error, work func(*scenarios.Scenario) error) {
	f.cmd.RunE = func(cmd *cobra.Command, args []string) error {
		settings, err := f.settings()
		if err := cmp.Or(check(args...), err); err != nil {
			return err
		}
		scenario, err := scenarios.LoadContext(cmd.Context(), nil, args[0], settings...)
		if err != nil {
			return err
		}
		// Only now is it known which files the scenario reads.
		if err := check(args...); err != nil {
			return err
		}
		if cmd.Flags().Changed("seed") {
			scenario = scenario.WithSeed(f.seed)
		}
		err = work(scenario.WithContext(cmd.Context()).Only(f.workloads, f.selector))
		if err != nil && !errors.Is(err, errBroken) {
			// No report has told of an empty file, which may be why a name matches nothing.
			warn(cmd, slices.DeleteFunc(scenario.Warnings(), func(w trace.Warning) bool { return w.Code != codes.EmptyFile.String() }))
		}
		return err
	}
}

// completeSetting completes PATH=VALUE one key at a time, by the shape of a scenario.
func completeSetting(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var words []string
	directive := cobra.ShellCompDirectiveNoFileComp
	path, _, hasValue := strings.Cut(typed, "=")
	keys := strings.Split(path, ".")
	switch {
	case path == "karmada.version" && hasValue:
		words, _ = completeVersion(cmd, args, typed)
	case hasValue:
		words = load.Shape.WordsAt(keys)
	default:
		directive |= cobra.ShellCompDirectiveNoSpace
		words = load.Shape.KeysAfter(keys[:len(keys)-1])
		if len(keys) == 1 {
			words = append(words, "debounce=")
		}
	}
	// A comma parts the values of --vary.
	separators := "."
	if hasValue {
		separators = "=,"
	}
	stem := typed[:strings.LastIndexAny(typed, separators)+1]
	var offers []cobra.Completion
	for _, word := range words {
		if strings.HasPrefix(stem+word, typed) {
			offers = append(offers, stem+word)
		}
	}
	return offers, directive
}
