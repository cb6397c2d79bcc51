package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"perf/internal/guest"
	"perf/internal/run"
	"perf/reports"
)

func asmCommand() *cobra.Command {
	flags := newProgramFlags()
	var object string
	command := &cobra.Command{
		Use:   "asm FILE... [flags]",
		Short: "Assemble only: list addresses, bytes and each line's cost",
		Long: `Assemble only, and list addresses, bytes and each line's cost.

A cost of 10/8 is that of a branch taken and not taken; 38-70 depends on data.`,
		Example: "  perf asm win.s\n  perf asm win.c -Os\n  perf asm tic.asm -o tic.obj",
		Args:    needFiles,
		RunE: func(_ *cobra.Command, files []string) error {
			j, err := flags.jobFor(files)
			if err != nil {
				return err
			}
			_, assembly, err := j.Assemble()
			if err != nil {
				return err
			}
			fmt.Fprint(os.Stderr, &assembly.Result.Log)
			if assembly.Program == nil {
				return errProgramAtFault
			}
			listing, err := assembly.Listing()
			if err != nil {
				return err
			}
			return errors.Join(writeObject(object, files, assembly), reports.Listing(terminalOf(os.Stdout), assembly.Result, listing))
		},
	}
	command.Flags().AddFlagSet(flags.set)
	command.Flags().StringVarP(&object, "output", "o", "", "write the object `FILE` that the course's own tool loads, with its symbols beside it")
	return command
}

func writeObject(path string, sources []string, assembly *run.Assembly) error {
	writer, ok := assembly.Guest.(guest.ObjectWriter)
	switch {
	case path == "":
		return nil
	case !ok:
		return fmt.Errorf("%s programs have no object files", assembly.Result.Title)
	case len(sources) > 1:
		return errors.New("an object file holds one source: assemble each by itself")
	}
	files := writer.WriteObject(assembly.Program)
	for _, extension := range slices.Sorted(maps.Keys(files)) {
		name := strings.TrimSuffix(path, filepath.Ext(path)) + extension
		if err := refuseOverwriting(sources, name); err != nil {
			return err
		}
		if err := write(name, func(w io.Writer) error { _, err := w.Write(files[extension]); return err }); err != nil {
			return err
		}
	}
	return nil
}
