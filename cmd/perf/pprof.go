package main

import (
	"github.com/spf13/cobra"

	"perf/internal/viewer"
)

func pprofCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "pprof [pprof's flags] PROFILE",
		Short:              "Explore a profile in the embedded pprof, with the guest's disassembly",
		Example:            "  perf pprof -top win.pb.gz\n  perf pprof -disasm win win.pb.gz\n  perf pprof -http :8080 win.pb.gz",
		DisableFlagParsing: true,
		RunE:               func(_ *cobra.Command, arguments []string) error { return viewer.Run(arguments) },
	}
}
