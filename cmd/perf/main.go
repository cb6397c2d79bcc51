// Command perf runs students' assembly programs, and shows where their cycles go.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"perf/internal/asm"
	"perf/internal/engine"
	"perf/internal/terminal"
	"perf/reports"
)

// errProgramAtFault ends a command that has already said what is wrong with the user's program.
var errProgramAtFault = errors.New("the program is at fault")

func main() { os.Exit(execute()) }

func execute() (status int) {
	defer func() {
		if failure := recover(); failure != nil {
			fmt.Fprintf(os.Stderr, "%s: this is a bug in perf, not in your program; please report it: %v\n", ownName(), failure)
			status = 2
		}
	}()
	defer terminal.EnableEscapes(os.Stdout)()
	defer terminal.EnableEscapes(os.Stderr)()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	switch err := rootCommand().ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errProgramAtFault):
		return 1
	default:
		fmt.Fprintf(os.Stderr, "%s: %s\n", ownName(), asm.Printable(err.Error()))
		return 2
	}
}

// ownName is what the user calls us, which need not be perf: Linux has another.
func ownName() string { return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:              ownName(),
		Short:            "Run 68000, LC-3, MIPS and x86 coursework, and see where every cycle goes",
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: mentionFallback,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, command.CommandPath())
	})
	root.AddCommand(runCommand(), compareCommand(), plotCommand(), gradeCommand(), adviseCommand(), searchCommand(), asmCommand(), pprofCommand(), labCommand())
	return root
}

// mentionFallback comes before the command, which may make thousands of machines.
func mentionFallback(command *cobra.Command, _ []string) {
	if name, err := command.Flags().GetString("engine"); err == nil && engine.Fallback(name) != "" {
		fmt.Fprintf(os.Stderr, "%s: %s\n", ownName(), engine.Fallback(name))
	}
}

func needFiles(command *cobra.Command, files []string) error {
	if len(files) == 0 {
		return fmt.Errorf("a file is missing: %s", command.UseLine())
	}
	return nil
}

func terminalOf(stream *os.File) reports.Terminal {
	return reports.Terminal{Writer: stream, Color: terminal.WantsColor(stream), Width: terminal.Width(stream)}
}
