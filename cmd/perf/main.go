// Command perf runs students' assembly programs, and shows where their cycles go.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"

	"github.com/spf13/cobra"

	"perf/internal/run/engine"
	"perf/internal/source"
	"perf/internal/sys/terminal"
	"perf/internal/tool/release"
)

// errProgramAtFault ends a command that has already said what is wrong with the user's program.
var errProgramAtFault = errors.New("the program is at fault")

func main() { os.Exit(execute()) }

// ballast is never touched, so it takes no memory, but the collector counts it. With our small heap,
// that would otherwise run every few milliseconds, for a fifth of a class's time.
var ballast = make([]byte, 32<<20)

func execute() (status int) {
	defer func() {
		if failure := recover(); failure != nil {
			fmt.Fprintf(os.Stderr, "%s: this is a bug in perf %s, not in your program; please report it: %v\n", ownName(), release.Version(), failure)
			status = 2
		}
	}()
	defer runtime.KeepAlive(ballast)
	defer terminal.EnableEscapes(os.Stdout)()
	defer terminal.EnableEscapes(os.Stderr)()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	defer leaveSoonAfter(ctx)()
	command, err := rootCommand().ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errProgramAtFault):
		return 1
	case !command.HasParent():
		err = explainStranger(err, os.Args[1:])
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", ownName(), source.Printable(underOwnName(err.Error())))
	return 2
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   ownName(),
		Short: "Run 68000, LC-3, MIPS, RISC-V and x86 coursework, and see where every cycle goes",
		Example: `  perf run win.s --report
  perf compare divide.s mask.s
  perf grade quarto download.zip --out graded`,
		Version:          fmt.Sprintf("%s %s/%s", release.Version(), runtime.GOOS, runtime.GOARCH),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: mentionFallback,
	}
	root.SetFlagErrorFunc(explainFlag)
	addGroup(root, "For a program:", runCommand(), debugCommand(), adviseCommand(), searchCommand(), compareCommand(), asmCommand(), pprofCommand())
	addGroup(root, "For a course:", labCommand(), gradeCommand(), plotCommand())
	addCompletionCommand(root)
	arrangeHelp(root)
	for _, command := range withDescendants(root) {
		command.Long, command.Example = underOwnName(command.Long), underOwnName(command.Example)
		addCompletions(command)
		addWildcards(command)
	}
	return root
}

// mentionFallback comes before the command, which may make thousands of machines.
func mentionFallback(command *cobra.Command, _ []string) {
	name, _ := command.Flags().GetString("engine") // a command without the flag runs nothing
	if notice := engine.Fallback(name); notice != "" {
		fmt.Fprintf(os.Stderr, "%s: %s\n", ownName(), notice)
	}
}

func withDescendants(command *cobra.Command) []*cobra.Command {
	family := []*cobra.Command{command}
	for _, child := range command.Commands() {
		family = append(family, withDescendants(child)...)
	}
	return family
}
