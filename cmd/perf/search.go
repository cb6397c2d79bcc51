package main

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"perf/internal/result"
	"perf/internal/tool/search"
	"perf/reports"
)

func searchCommand() *cobra.Command {
	const mostEffort = 1e6
	flags := newProgramFlags().withRunning()
	var options search.Options
	var json string
	command := &cobra.Command{
		Use:   "search FILE... [flags]",
		Short: "Search a lab's valid inputs for a wrong answer, and for the most expensive one",
		Example: `  perf search win.s
  perf search win.s --lab quarto --seed 2 --effort 60 --json worst.json`,
		Args: needFiles,
		RunE: func(command *cobra.Command, files []string) error {
			j, err := flags.jobFor(files)
			if err != nil {
				return err
			}
			if err := refuseOverwriting(flags.inputs(files), json); err != nil {
				return err
			}
			if !(options.Effort > 0 && options.Effort <= mostEffort) {
				return errors.New("--effort must be more than 0, and at most 1000000")
			}
			options.Progress = progressBar()
			r, found, err := search.Run(command.Context(), j, options)
			if clearProgress(); err != nil {
				return err
			}
			if r.Replay = flags.replayCommand(files); found == nil {
				return errors.Join(reports.Summary(terminalOf(os.Stderr), r), errProgramAtFault)
			}
			err = errors.Join(reports.Search(terminalBeside(json), r, found), write(json, func(w io.Writer) error { return result.WriteJSON(w, found) }))
			if err == nil && found.FoundWrong() {
				return errProgramAtFault
			}
			return err
		},
	}
	flags.set.VisitAll(func(flag *pflag.Flag) {
		switch flag.Name {
		case "case", "call", "set", "input", "seed": // the search makes the cases
		default:
			command.Flags().AddFlag(flag)
		}
	})
	command.Flags().Uint64Var(&options.Seed, "seed", 1, "the `NUMBER` behind the search's choices")
	command.Flags().Float64Var(&options.Effort, "effort", search.DefaultEffort, "do this `AMOUNT` of work; each unit takes about a second")
	command.Flags().StringVar(&json, "json", "", "write what was found to this `FILE`")
	return command
}
