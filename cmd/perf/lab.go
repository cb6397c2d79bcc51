package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"perf/internal/lab"
	"perf/internal/lab/judge"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/tool/author"
	"perf/internal/tool/grade/gradescope"
)

func labCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "lab", Short: "List, write, check and hand out labs", Args: cobra.NoArgs,
		Example: "  perf lab list\n  perf lab new mine --isa x86\n  perf lab check mine",
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(labListCommand(), labNewCommand(), labCheckCommand(), labExportCommand(), labGradescopeCommand(), labAutogradeCommand())
	return command
}

// withLab opens the lab that a command's first argument names, with the private seed of its --seed, if it has that flag.
func withLab(do func(command *cobra.Command, l *lab.Lab, more []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, arguments []string) error {
		l, err := lab.Open(arguments[0])
		if err != nil {
			return err
		}
		if flags := command.Flags(); flags.Changed("seed") {
			seed, _ := flags.GetUint64("seed") // it was parsed as one
			l = l.WithSeed(seed)
		}
		return do(command, l, arguments[1:])
	}
}

func labListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the built-in labs",
		Example: "  perf lab list",
		Args:    cobra.NoArgs,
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
	}
}

func writeFolder(folder string, files author.Files) error {
	err := files.Write(folder)
	if err == nil {
		fmt.Println(source.Printable(fmt.Sprintf("Wrote %s: %s", folder, strings.Join(files.Names(), ", "))))
	}
	return err
}

func labNewCommand() *cobra.Command {
	var from string
	var examples author.Examples
	command := &cobra.Command{
		Use:   "new DIR (--isa ISA [--dialect NAME] [--reference FILE --inputs FILE...] | --from LAB)",
		Short: "Start a lab, from a working example, from your solution and its inputs, or from a built-in lab",
		Example: `  perf lab new sum --isa mips
  perf lab new sum68 --isa m68k --dialect easy68k
  perf lab new primes --isa mips --reference primes.asm --inputs small.txt large.txt
  perf lab new program3 --from lc3-tic`,
		Args: func(command *cobra.Command, arguments []string) error {
			if len(examples.Inputs) > 0 && len(arguments) > 1 {
				return nil // the inputs after the first
			}
			return needArguments(1)(command, arguments)
		},
		RunE: func(command *cobra.Command, arguments []string) (err error) {
			folder := arguments[0]
			examples.Inputs = append(expand(examples.Inputs), arguments[1:]...)
			var files author.Files
			var notes []string
			switch {
			case (examples.Reference == "") != (len(examples.Inputs) == 0):
				err = errors.New("--reference and --inputs go together: your solution, and what to type at it")
			case (examples.ISA == "" && examples.Reference == "") == (from == ""):
				err = fmt.Errorf("give either --isa (%s) or --from (%s)", strings.Join(run.ISAs(), ", "), strings.Join(lab.Builtins(), ", "))
			case from != "" && examples.Dialect != "":
				err = errors.New("--dialect goes with --isa, not with --from")
			case from != "":
				files, err = author.Copy(folder, from)
			case examples.Reference != "":
				files, notes, err = author.FromExamples(command.Context(), folder, examples)
			default:
				files, err = author.Starter(folder, examples.ISA, examples.Dialect)
			}
			if err != nil {
				return err
			}
			for _, note := range notes {
				fmt.Println(source.Printable(note))
			}
			return writeFolder(folder, files)
		},
	}
	flags := command.Flags()
	flags.StringVar(&examples.ISA, "isa", "", "start from \"sum an array\" for this `ISA`: "+strings.Join(run.ISAs(), ", "))
	flags.StringVar(&examples.Dialect, "dialect", "", "with --isa, the `NAME` of the assembler that the lab is for, such as easy68k")
	flags.StringVar(&examples.Reference, "reference", "", "make the lab from this solution, a `FILE`, whose output students must match")
	flags.StringArrayVar(&examples.Inputs, "inputs", nil, "with --reference, one `FILE` for each case, of what to type")
	flags.StringVar(&from, "from", "", "start from this built-in `LAB`: "+strings.Join(lab.Builtins(), ", "))
	return command
}

func labCheckCommand() *cobra.Command {
	var seeds int
	command := &cobra.Command{
		Use:               "check DIR",
		Short:             "Try a lab on its reference and its wrong solutions",
		Example:           "  perf lab check sum\n  perf lab check sum --seeds 20",
		ValidArgsFunction: completeLab,
		Args:              needArguments(1),
		RunE: withLab(func(command *cobra.Command, l *lab.Lab, _ []string) error {
			findings, err := author.Check(command.Context(), l, seeds)
			for _, finding := range findings {
				fmt.Printf("%-8s%s\n", finding.Outcome, strings.ReplaceAll(source.Printable(finding.Text), "\n", "\n          "))
			}
			if err == nil && slices.ContainsFunc(findings, func(f author.Finding) bool { return f.Outcome == author.Failed }) {
				return errProgramAtFault
			}
			return err
		}),
	}
	command.Flags().IntVar(&seeds, "seeds", 5, "show how scores move over `N` other private seeds")
	return command
}

func labExportCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:               "export DIR --out DIR",
		Short:             "Write the students' copy: no reference, no hidden case, no private seed",
		Example:           "  perf lab export sum --out handout/sum",
		ValidArgsFunction: completeLab,
		Args:              needArguments(1),
		RunE: withLab(func(command *cobra.Command, l *lab.Lab, _ []string) error {
			if out == "" {
				return errors.New("name a folder for the copy with --out")
			}
			files, err := author.Export(command.Context(), l)
			if err != nil {
				return err
			}
			return writeFolder(out, files)
		}),
	}
	command.Flags().StringVar(&out, "out", "", "the new `DIR` for the copy")
	return command
}

func labGradescopeCommand() *cobra.Command {
	var out, binary string
	command := &cobra.Command{
		Use:   "gradescope LAB",
		Short: "Build the autograder zip that Gradescope takes",
		Long: `Build the autograder zip that Gradescope takes. It holds a perf for Linux.
On Windows or macOS, unpack the release's perf_linux_amd64.tar.gz and name its perf with --binary.`,
		Example:           "  perf lab gradescope quarto --seed 4711\n  perf lab gradescope sum --binary perf_linux_amd64/perf -o sum.zip",
		ValidArgsFunction: completeLab,
		Args:              needArguments(1),
		RunE: withLab(func(command *cobra.Command, l *lab.Lab, _ []string) error {
			self, _ := os.Executable() // if it is unknown, reading it says so
			var notes []string
			l, err := judge.Prepare(command.Context(), l)
			err = cmp.Or(err, refuseOverwriting([]string{self, binary}, out))
			if err == nil {
				err = write(out, func(w io.Writer) (err error) { notes, err = gradescope.Package(w, l, cmp.Or(binary, self)); return err })
			}
			if err == nil {
				fmt.Fprintln(os.Stderr, strings.Join(append(notes, "Wrote "+source.Printable(out)+". It holds the lab's private part: give it to Gradescope alone."), "\n"))
			}
			return err
		}),
	}
	command.Flags().StringVarP(&out, "out", "o", "autograder.zip", "the zip `FILE` to write")
	command.Flags().StringVar(&binary, "binary", "", "the static Linux perf to put in it, as a `FILE` (default: this one)")
	command.Flags().Uint64("seed", 0, "the private seed, a `NUMBER` (default: the lab's)")
	return command
}

func labAutogradeCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:    "autograde LAB DIR",
		Short:  "Grade one submission, and write Gradescope's results.json",
		Hidden: true, // run_autograder calls it
		Args:   needArguments(2),
		RunE: withLab(func(command *cobra.Command, l *lab.Lab, folders []string) error {
			results, err := gradescope.Grade(command.Context(), l, folders[0])
			if err != nil {
				return err
			}
			return write(out, func(w io.Writer) error { return result.WriteJSON(w, results) })
		}),
	}
	command.Flags().StringVar(&out, "output", "-", "the `FILE` for the results")
	command.Flags().Uint64("seed", 0, "the private seed, a `NUMBER`")
	return command
}
