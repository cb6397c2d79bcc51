package main

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"perf/internal/lab"
)

func labCommand() *cobra.Command {
	command := &cobra.Command{Use: "lab", Short: "Work with labs", Args: cobra.NoArgs}
	command.AddCommand(&cobra.Command{
		Use:   "list",
		Short: "List the built-in labs",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			for _, name := range lab.Builtins() {
				l, err := lab.OpenBuiltin(name)
				if err != nil {
					return err
				}
				fmt.Fprintf(table, "%s\t%s\t%s\n", name, l.ISA, l.Title)
			}
			return table.Flush()
		},
	})
	return command
}
