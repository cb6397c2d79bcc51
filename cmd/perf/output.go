package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"perf/internal/source"
	"perf/internal/sys/safefile"
	"perf/internal/sys/terminal"
	"perf/reports"
)

// namedAfterSource is the value of a bare --report.
const namedAfterSource = "default"

func addReportFlag(command *cobra.Command, report *string, usual string) {
	command.Flags().StringVar(report, "report", "", "write a web page to this `FILE`, by default "+usual)
	command.Flags().Lookup("report").NoOptDefVal = namedAfterSource
}

func reportPath(flag, src, suffix string) string {
	if flag != namedAfterSource {
		return flag
	}
	name := filepath.Base(src)
	return strings.TrimSuffix(name, filepath.Ext(name)) + suffix
}

// write makes an output that the user may not have asked for. "-" is standard output.
func write(path string, fill func(io.Writer) error) error {
	switch path {
	case "":
		return nil
	case "-":
		return fill(os.Stdout)
	default:
		return safefile.Write(path, fill)
	}
}

func writeReport(path string, fill func(io.Writer) error) error {
	err := write(path, fill)
	if err == nil && path != "" {
		fmt.Fprintf(os.Stderr, "\nReport: %s\n", source.Printable(path))
	}
	return err
}

// refuseOverwriting keeps a slip such as "--json win.s" from costing a student their program.
func refuseOverwriting(inputs []string, outputs ...string) error {
	for _, output := range outputs {
		existing, err := os.Stat(output)
		if err != nil || !existing.Mode().IsRegular() {
			continue
		}
		for _, input := range inputs {
			if src, err := os.Stat(input); err == nil && os.SameFile(src, existing) {
				return fmt.Errorf("%s is an input, and an output would overwrite it", output)
			}
		}
	}
	return nil
}

func terminalOf(stream *os.File) reports.Terminal {
	return reports.Terminal{Writer: stream, Color: terminal.WantsColor(stream), Width: terminal.Width(stream)}
}

// terminalBeside is standard output, unless one of the outputs is.
func terminalBeside(outputs ...string) reports.Terminal {
	if slices.Contains(outputs, "-") {
		return terminalOf(os.Stderr)
	}
	return terminalOf(os.Stdout)
}
