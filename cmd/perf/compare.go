package main

import (
	"errors"

	"github.com/spf13/cobra"

	"perf/reports"
)

func compareCommand() *cobra.Command {
	var report, json string
	command := &cobra.Command{
		Use:   "compare FILE FILE... [flags]",
		Short: "Run several implementations on the same cases, side by side",
		Example: `  perf compare divide.s mask.s --report
  perf compare win.c win.s -O 0,2
  perf compare graded/grades.json --pick best,median
  perf compare sort.asm --model pipeline,multicycle --input numbers.txt`,
		Args: needFiles,
	}
	flags := addSeriesFlags(command)
	addReportFlag(command, &report, "compare.report.html")
	command.Flags().StringVar(&json, "json", "", "write the comparison to this `FILE`")
	command.RunE = func(command *cobra.Command, files []string) error {
		report = reportPath(report, "compare", ".report.html")
		if err := refuseOverwriting(flags.inputs(files), report, json); err != nil {
			return err
		}
		series, err := flags.seriesOf(command.Context(), files)
		if err != nil {
			return err
		}
		if len(series) < 2 {
			return errors.New("there is nothing to compare it with: name another file, or several levels of -O or values of --model.\n" +
				"A setting that is given twice keeps its last value: to compare values, use --vary, as in " + varyExamples)
		}
		comparison, err := reports.Compare(series)
		if err != nil {
			return err
		}
		err = errors.Join(
			comparison.Summarize(terminalBeside(json, report)),
			write(json, comparison.WriteJSON),
			writeReport(report, comparison.Page))
		if err == nil && !comparison.AllCorrect() {
			return errProgramAtFault
		}
		return err
	}
	return command
}
