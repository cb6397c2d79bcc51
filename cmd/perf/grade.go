package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"perf/internal/core/cycletable"
	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/run/engine"
	"perf/internal/source"
	"perf/internal/tool/grade"
	"perf/internal/tool/grade/course"
	"perf/internal/tool/grade/output"
	"perf/reports"
)

type gradeFlags struct {
	grade.Request
	seed       uint64
	cycles, cc string
	patches    []string
}

func gradeCommand() *cobra.Command {
	var f gradeFlags
	command := &cobra.Command{
		Use:   "grade LAB PATH... --out DIR [flags]",
		Short: "Grade a class: grades, feedback pages and a class page",
		Long: `Grade a class. A PATH is the download from Blackboard, Brightspace, Canvas, Moodle or Gradescope,
a folder with a folder for each student, or a file named after its student.

A rerun keeps all that people have typed, the course and the seed, and lists whose mark changed.
Without a PATH it runs nothing, and only takes in marks, the course or a gradebook.`,
		Example: `  perf grade quarto download.zip --out graded
  perf grade quarto --out graded --marks ann.csv ben.csv --gradebook export.csv
  perf grade quarto late/ada.s --out graded --only ada`,
		Args: needLab, ValidArgsFunction: completeLabThenFiles,
		RunE: func(command *cobra.Command, arguments []string) error {
			if command.Flags().Changed("seed") {
				f.Seed = &f.seed
			}
			if err := f.complete(arguments[0], arguments[1:]); err != nil {
				return err
			}
			f.Committing = finishing.Lock
			outcome, err := grade.Run(command.Context(), f.Request)
			if clearProgress(); err != nil {
				return err
			}
			return tell(outcome, f.Out)
		},
	}
	set := command.Flags()
	set.StringVar(&f.Out, "out", "", "the `DIR` for the results")
	set.StringVar(&f.Gradebook, "gradebook", "", "copy the LMS's export in this `FILE` to the results, with one column filled")
	set.StringVar(&f.Column, "column", "", "all or part of the `TITLE` of that column (default: the one that fits the lab)")
	set.BoolVar(&f.Export.Unmarked, "so-far", false, "also put in the gradebook the scores that still lack a person's marks")
	set.BoolVar(&f.Export.Scale, "scale", false, "convert the scores to what the gradebook's column is out of")
	set.Uint64Var(&f.seed, "seed", 0, "the private `NUMBER` from which the lab's cases are drawn a second time, hidden; 0 is none")
	set.StringVar(&f.cycles, "cycles", "", "count by the cycle table in this `FILE`")
	set.StringVar(&f.cc, "cc", "", "the m68k gcc `PROGRAM` that compiles C (default: the first on PATH)")
	set.StringVar(&f.CourseFile, "course", "", "the `FILE` with the roster, the deadline and its exceptions")
	set.StringVar(&f.Attempt, "attempt", "", "`WHICH` attempt counts: "+strings.Join(course.Attempts, ", ")+" (default last)")
	set.StringArrayVar(&f.Sheets, "marks", nil, "merge the marks sheets in these `FILES`")
	set.StringSliceVar(&f.Only, "only", nil, "grade again only these `IDS`, against the class as it was")
	set.StringArrayVar(&f.patches, "patch", nil, "grade a corrected copy of a student's file, given as `ID=FILE`")
	set.BoolVar(&f.Reveal, "reveal", false, "show the hidden cases, and the private seed, in the feedback")
	set.BoolVar(&f.Advice, "advice", false, "put in the feedback as much measured advice as the lab allows; this runs each submission a dozen times more")
	set.StringVar(&f.Engine, "engine", engine.Auto, "the engine's `NAME`: "+strings.Join(engine.Names, ", ")+"; grades never depend on it")
	set.IntVar(&f.Workers, "workers", 0, "grade `N` submissions at once (default: one on each core)")
	return command
}

func (f *gradeFlags) complete(labName string, paths []string) (err error) {
	switch {
	case f.Out == "":
		return errors.New("name a folder for the results with --out, as in --out graded")
	case f.Workers < 0:
		return errors.New("--workers cannot be negative")
	case !slices.Contains(engine.Names, f.Engine):
		return fmt.Errorf("there is no engine %q; there are %s", f.Engine, strings.Join(engine.Names, ", "))
	}
	f.Sheets = expand(f.Sheets)
	for _, path := range paths {
		// That is how "--marks a.csv b.csv" arrives.
		if extension := strings.ToLower(filepath.Ext(path)); len(f.Sheets) > 0 && slices.Contains([]string{".csv", ".tsv", ".xls", ".xlsx"}, extension) {
			f.Sheets = append(f.Sheets, path)
		} else {
			f.Paths = append(f.Paths, path)
		}
	}
	f.Patches = map[string][]string{}
	for _, patch := range f.patches {
		id, file, ok := strings.Cut(patch, "=")
		if !ok {
			return fmt.Errorf("--patch %s: name the student too, as in --patch aexample=win.s", patch)
		}
		if _, err := os.Stat(file); err != nil {
			return fmt.Errorf("--patch: %w", err)
		}
		f.Patches[id] = append(f.Patches[id], file)
	}
	if f.Lab, err = lab.Open(labName); err != nil {
		return err
	}
	if f.cc != "" {
		f.Lab = f.Lab.WithSetting("cc", f.cc)
	}
	f.Progress = progressBar()
	if f.cycles == "" {
		return nil
	}
	table, err := cycletable.Open(f.cycles)
	f.Lab = f.Lab.WithCycleTable(table)
	f.Replay = " --cycles " + result.Quote(filepath.Base(f.cycles))
	return err
}

// tell reports a run. It is an error that a submission went ungraded, although all the rest is written.
func tell(outcome *grade.Outcome, out string) error {
	const mostChanges = 40
	if err := reports.ClassSummary(terminalOf(os.Stdout), &outcome.Class); err != nil {
		return err
	}
	say := func(format string, args ...any) { fmt.Println(source.Printable(fmt.Sprintf(format, args...))) }
	if outcome.Rerun {
		say("\nGraded again: %d. Marks changed: %d.", outcome.Graded, len(outcome.Changes))
	}
	for _, c := range outcome.Changes[:min(len(outcome.Changes), mostChanges)] {
		say("  %s: %s → %s (%s)", c.ID, c.From, c.To, c.Why)
	}
	if len(outcome.Changes) > mostChanges {
		say("  The rest are in %s.", filepath.Join(out, output.ChangeList))
	}
	for _, note := range outcome.Notes {
		say("\n%s", underOwnName(note))
	}
	ids := map[result.Standing][]string{}
	for _, s := range outcome.Students {
		ids[s.Standing] = append(ids[s.Standing], s.ID)
	}
	say("\nClass page: %s\nFeedback:   %s", filepath.Join(out, output.Index), filepath.Join(out, output.Feedback))
	if unmarked := len(ids[result.Unmarked]); unmarked > 0 {
		say("To mark:    %s (students: %d)", filepath.Join(out, output.MarksSheet), unmarked)
	}
	if ungraded := ids[result.ToolError]; len(ungraded) > 0 {
		return fmt.Errorf("not graded, and given no score: %s", result.Few(ungraded))
	}
	return nil
}
