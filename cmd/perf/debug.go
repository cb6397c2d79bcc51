package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	runtimedebug "runtime/debug"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"perf/internal/result"
	"perf/internal/source"
	"perf/internal/sys/terminal"
	"perf/internal/tool/debug"
	"perf/internal/tool/debug/player"
	"perf/internal/tool/debug/web"
	"perf/internal/tool/job"
)

func debugCommand() *cobra.Command {
	flags := newProgramFlags().withRunning().withFolder()
	flags.set.Lookup("input").Usage = "the `FILE` that the program reads before what you type; - for standard input"
	flags.set.Lookup("max-cycles").Usage = "pause after `N` cycles (default: never, or at the lab's limit)"
	var check, noBrowser bool
	var port uint16
	command := &cobra.Command{
		Use:   "debug FILE... [flags]",
		Short: "Play a program, step through it and run it backwards, in your browser",
		Long: `Play a program, step through it and run it backwards, in your browser.

The page follows your files: save one, and it is assembled again. Ctrl-C here ends the debugger.`,
		Example: `  perf debug tic.asm block.asm
  perf debug win.s --case four_corners
  perf debug square.s --call square --set d0=100 --check`,
		Args: needFiles,
		RunE: func(command *cobra.Command, files []string) (err error) {
			folder, err := flags.openFolder(files)
			if err != nil {
				_, cause := flags.jobFor(files) // which says it better
				return cmp.Or(cause, err)
			}
			defer folder.Close() //nolint:errcheck // it is only read
			options := player.Options{Check: check, Load: func() (job.Job, error) {
				j, err := flags.jobFor(files)
				j.Folder = folder
				return j, err
			}}
			if flags.input != "" {
				text, err := flags.readInput()
				if err != nil {
					return fmt.Errorf("--input: %w", err)
				}
				options.Input = debug.Typed(text)
			}
			return serveDebugger(command.Context(), options, int(port), !noBrowser)
		},
	}
	command.Flags().AddFlagSet(flags.set)
	command.Flags().BoolVar(&check, "check", false, "stop at the bugs that work by luck, such as a register that nothing set")
	command.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the page's address")
	command.Flags().Uint16Var(&port, "port", 0, "listen on port `N` of this computer (default: any that is free)")
	return command
}

func serveDebugger(ctx context.Context, options player.Options, port int, browse bool) (err error) {
	runtimedebug.SetGCPercent(debug.GCPercent)
	p, err := player.Open(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	server, err := web.Listen(ctx, p, port)
	if err != nil {
		return fmt.Errorf("--port %d: %w", port, err)
	}
	fmt.Println("The debugger is at", server.Address())
	fmt.Fprintln(os.Stderr, "Press Ctrl-C here to end it.")
	if browse {
		go func() { // some openers wait for the browser to end
			browser.Stdout, browser.Stderr = io.Discard, io.Discard
			if browser.OpenURL(server.Address()) != nil {
				fmt.Fprintln(os.Stderr, "No browser could be started, so open that address yourself.")
			}
		}()
	}
	return server.Serve(ctx)
}

// mentionDebugger tells a person whose program has drawn a picture, unseen, how to watch it.
func mentionDebugger(r *result.Result) {
	if r.Lab == nil && r.HasDrawn() && terminal.Is(os.Stderr) {
		fmt.Fprintf(os.Stderr, "\nThis program draws. To see it, play it and step through it: %s\n", source.Printable(r.Debug()))
	}
}
