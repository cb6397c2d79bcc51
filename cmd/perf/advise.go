package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"perf/internal/core/machine"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/sys/terminal"
	"perf/internal/tool/advise"
	"perf/reports"
)

func adviseCommand() *cobra.Command {
	flags := newProgramFlags().withRunning()
	var improved, json, report string
	var trials uint16
	command := &cobra.Command{
		Use:   "advise FILE... [flags]",
		Short: "Try rewrites of the costliest lines of the first file, and show those that save cycles",
		Example: `  perf advise win.s
  perf advise win.s --write faster.s --report
  perf advise game.asm --input moves.txt --json advice.json`,
		Args: needFiles,
		RunE: func(command *cobra.Command, files []string) error {
			j, err := flags.jobFor(files)
			if err != nil {
				return err
			}
			report = reportPath(report, files[0], ".report.html")
			if err := refuseOverwriting(flags.inputs(files), improved, json, report); err != nil {
				return err
			}
			if trials == 0 {
				return errors.New("--trials must be at least 1")
			}
			input := sync.OnceValues(flags.readInput)
			options := advise.Options{Trials: int(trials), Keyboard: func() machine.Keyboard { return &replayed{read: input} }}
			if terminal.Is(os.Stderr) {
				options.Progress = func(tried, kept int) { fmt.Fprintf(os.Stderr, "\r%d tried, %d kept ", tried, kept) }
			}
			r, err := advise.Advise(command.Context(), j, run.Instruments{Detailed: report != ""}, options)
			if clearProgress(); err != nil {
				return err
			}
			if r.Replay = flags.replayCommand(files); r.Advice == nil {
				err := reports.Summary(terminalOf(os.Stderr), r)
				fmt.Fprintln(os.Stderr, "\nThere is no advice until the program runs correctly.")
				return errors.Join(err, errProgramAtFault)
			}
			if err := errors.Join(
				reports.Advice(terminalBeside(improved, json, report), r),
				write(json, func(w io.Writer) error { return result.WriteJSON(w, r.Advice) }),
				writeImproved(improved, files[0], r.Advice),
				writeReport(report, func(w io.Writer) error { return reports.Page(w, r) }),
			); err != nil {
				return err
			}
			return statusOf(r)
		},
	}
	command.Flags().AddFlagSet(flags.set)
	addReportFlag(command, &report, "win.report.html for win.s")
	command.Flags().StringVar(&improved, "write", "", "write the source with every rewrite made to this `FILE`")
	command.Flags().StringVar(&json, "json", "", "write the advice to this `FILE`")
	command.Flags().Uint16Var(&trials, "trials", advise.DefaultTrials, "try at most `N` rewrites")
	return command
}

// writeImproved keeps the original's line ends.
func writeImproved(path, original string, advice *result.Advice) error {
	if path == "" {
		return nil
	}
	if advice.Telling != result.DiscloseRewrites {
		return errors.New("--write: this lab does not give out rewrites")
	}
	was, err := os.ReadFile(original)
	if err != nil {
		return err
	}
	text := advice.Source
	if bytes.Contains(was, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
