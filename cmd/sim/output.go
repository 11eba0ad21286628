package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/karmasim/karmasim/reports"
)

// endings maps the end of a file's name to its format. The first that fits is taken.
var endings = []struct {
	ending string
	format reports.Format
}{
	{".perfetto.json", reports.Perfetto},
	{".json", reports.JSON},
	{".txt", reports.Table},
	{".csv", reports.CSV},
	{".md", reports.Markdown},
	{".markdown", reports.Markdown},
	{".svg", reports.SVG},
	{".xml", reports.JUnit},
	{".html", reports.HTML},
	{".htm", reports.HTML},
}

var errEmptyOut = errors.New("--out is empty; name a file, or leave it out for standard output")

// output is a command's -o and --out. Call check before the work, and write after it.
type output struct {
	cmd          *cobra.Command
	formats      []reports.Format
	format, path string
	view         reports.View
	sides        []*sideFile
}

// addOutput declares the flags for a kind of report, of which a nil pointer will do.
func addOutput(cmd *cobra.Command, kind reports.Report) *output {
	o := &output{cmd: cmd, formats: kind.Formats()}
	cmd.Flags().StringVarP(&o.format, "output", "o", "", fmt.Sprintf("`format` of the report: %s (default %s)", strings.Join(o.names(), ", "), o.formats[0]))
	cmd.Flags().StringVar(&o.path, "out", "", "write the report to a `file`, whose ending picks the format")
	complete(cmd, "output", cobra.FixedCompletions(o.names(), cobra.ShellCompDirectiveNoFileComp))
	return o
}

// addSelection declares the flags that narrow or widen the report of a run.
func (o *output) addSelection() {
	flags := o.cmd.Flags()
	addWorkloadFlags(o.cmd, &o.view.Workloads, &o.view.Selector)
	o.addGroupBy()
	flags.StringSliceVar(&o.view.Clusters, "cluster", nil, "show only these clusters and the workloads that used them: `names` or globs")
	flags.BoolVar(&o.view.Events, "events", false, "list every action of every controller")
	complete(o.cmd, "cluster", cobra.NoFileCompletions)
}

func addWorkloadFlags(cmd *cobra.Command, workloads *[]string, selector *string) {
	cmd.Flags().StringSliceVar(workloads, "workload", nil, "show only these workloads: `names` or globs")
	complete(cmd, "workload", cobra.NoFileCompletions)
	addSelector(cmd, selector)
}

func addSelector(cmd *cobra.Command, selector *string) {
	cmd.Flags().StringVarP(selector, "selector", "l", "", "show only the workloads with these `labels`, as for kubectl")
	complete(cmd, "selector", cobra.NoFileCompletions)
}

func (o *output) addGroupBy() {
	o.cmd.Flags().StringVar(&o.view.GroupBy, "group-by", "", "give the worst and the typical workload for each value of a `label`, or each namespace")
	complete(o.cmd, "group-by", cobra.FixedCompletions([]string{"namespace"}, cobra.ShellCompDirectiveNoFileComp))
}

// wantsEvents reports whether the run must record events even if it is a large one.
func (o *output) wantsEvents() bool {
	return o.view.Events || len(o.view.Workloads) > 0 || o.view.Selector != "" || slices.Contains([]reports.Format{reports.Perfetto, reports.HTML}, reports.Format(o.format))
}

func (o *output) names() []string {
	names := make([]string, len(o.formats))
	for i, format := range o.formats {
		names[i] = string(format)
	}
	return names
}

func (o *output) toFile() bool { return o.path != "" && o.path != "-" }

// check settles the format, and makes sure that --out and the side files can be written and are none of the inputs.
func (o *output) check(inputs ...string) error {
	faults := []error{o.checkReport(inputs)}
	for _, side := range o.sides {
		faults = append(faults, side.check(inputs))
	}
	return errors.Join(faults...)
}

func (o *output) checkReport(inputs []string) error {
	switch {
	case o.cmd.Flags().Changed("out") && o.path == "":
		return errEmptyOut
	case o.format == "" && o.toFile():
		if err := o.formatFromEnding(); err != nil {
			return err
		}
	case o.format == "":
		o.format = string(o.formats[0])
	case !slices.Contains(o.names(), o.format):
		hint := ""
		if strings.Contains(o.format, ".") {
			hint = ", or --out to name a file"
		}
		return fmt.Errorf("%s has no format %q; use %s%s", o.cmd.Name(), o.format, strings.Join(o.names(), ", "), hint)
	}
	if o.toFile() && holdsManifests(o.path) {
		return fmt.Errorf("cannot write %s: it is also an input, or looks like one; name another file", o.path)
	}
	if o.toFile() {
		return checkWritable(o.path, inputs...)
	}
	return nil
}

func (o *output) formatFromEnding() error {
	var known []string
	for _, e := range endings {
		if !slices.Contains(o.formats, e.format) {
			continue
		}
		if strings.HasSuffix(strings.ToLower(o.path), e.ending) {
			o.format = string(e.format)
			return nil
		}
		known = append(known, e.ending)
	}
	return fmt.Errorf("--out %s: its ending names no format of %s; end it in one of %s, or add -o", o.path, o.cmd.Name(), strings.Join(known, " "))
}

func (o *output) write(report reports.Report) error {
	view, format := o.view, reports.Format(o.format)
	if o.toFile() {
		return saveFile(o.path, func(out io.Writer) error { return report.Write(out, format, view) })
	}
	out := o.cmd.OutOrStdout()
	if format == reports.Table {
		view.Width, view.Color = screen(out)
	}
	return report.Write(out, format, view)
}

func asTerminal(out io.Writer) (*os.File, bool) {
	file, ok := out.(*os.File)
	return file, ok && term.IsTerminal(int(file.Fd()))
}

// screen measures a terminal. COLUMNS, if it is set, gives the width of a pipe too.
func screen(out io.Writer) (width int, color bool) {
	if file, ok := asTerminal(out); ok {
		width, _, _ = term.GetSize(int(file.Fd()))
		color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		width = columns
	}
	return width, color
}
