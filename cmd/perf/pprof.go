package main

import (
	"github.com/spf13/cobra"

	"perf/internal/sys/viewer"
)

func pprofCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pprof [pprof's flags] PROFILE",
		Short: "Explore a profile in the embedded pprof, with the guest's disassembly",
		Long: `Explore a profile that "perf run --pprof" wrote, with the guest's disassembly.
This is pprof itself: "perf pprof -help" lists its flags.`,
		Example:               "  perf pprof -top win.pb.gz\n  perf pprof -disasm win win.pb.gz\n  perf pprof -http :8080 win.pb.gz",
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) == 0 || arguments[0] == "--help" || arguments[0] == "-h" {
				return command.Help()
			}
			return viewer.Run(arguments)
		},
	}
}
