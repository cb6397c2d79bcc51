package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/tool/grade"
	"perf/internal/tool/grade/lecture"
	"perf/internal/tool/job"
	"perf/reports"
)

// seriesFlags are for commands that set several implementations side by side.
type seriesFlags struct {
	*programFlags
	with, labels, picks []string
	wholeClass          bool // a graded class stands for all its correct submissions, not for the picks
}

func addSeriesFlags(command *cobra.Command) *seriesFlags {
	f := &seriesFlags{programFlags: newProgramFlags().withRunning()}
	for _, name := range []string{"model", "optimize"} {
		flag := f.set.Lookup(name)
		flag.Value, flag.Usage = &commaList{flag.Value}, flag.Usage+"; give several, with commas, to compare them"
	}
	command.Flags().AddFlagSet(f.set)
	command.Flags().StringArrayVar(&f.with, "with", nil, "a `FILE` to assemble with each implementation; may be repeated")
	command.Flags().StringArrayVar(&f.labels, "label", nil, "the `NAME` of the next implementation; may be repeated")
	command.Flags().StringSliceVar(&f.picks, "pick", lecture.Picks, "`WHICH` correct submissions a grades.json stands for")
	return f
}

func (f *seriesFlags) inputs(files []string) []string {
	return append(f.programFlags.inputs(files), f.with...)
}

// commaList makes a repeated flag add to its value, so that -O0 -O2 is -O0,2.
type commaList struct{ pflag.Value }

func (l *commaList) Set(text string) error {
	return l.Value.Set(strings.TrimPrefix(l.String()+","+text, ","))
}

// seriesOf runs each file in each variant. A saved result stands for itself.
func (f *seriesFlags) seriesOf(ctx context.Context, files []string) ([]reports.Series, error) {
	base, err := f.jobFor(f.with)
	if err != nil {
		return nil, err
	}
	base.Reveal = true // whoever compares has the whole lab, and wants every case's cycles
	input := sync.OnceValues(f.readInput)
	var series []reports.Series
	for _, file := range files {
		more, err := f.seriesOfFile(ctx, base, file, input)
		if err != nil {
			return nil, err
		}
		series = append(series, more...)
	}
	if len(f.labels) > len(series) {
		return nil, fmt.Errorf("there are %d labels for %d implementations", len(f.labels), len(series))
	}
	for i, label := range f.labels {
		series[i].Label = label
	}
	reports.Label(series)
	return series, nil
}

func (f *seriesFlags) seriesOfFile(ctx context.Context, base job.Job, file string, input func() ([]byte, error)) ([]reports.Series, error) {
	if !strings.EqualFold(filepath.Ext(file), ".json") {
		return runVariants(ctx, base, file, input)
	}
	if book, err := grade.ReadBook(file); err == nil {
		return f.seriesOfClass(ctx, base, file, book)
	} else if !errors.Is(err, grade.ErrNotGrades) {
		return nil, err
	}
	saved, err := readResult(file)
	return []reports.Series{{Result: saved}}, err
}

func runVariants(ctx context.Context, base job.Job, file string, input func() ([]byte, error)) ([]reports.Series, error) {
	sources, err := run.OpenFiles([]string{file})
	if err != nil {
		return nil, err
	}
	var series []reports.Series
	levels, models := strings.Split(base.Options.Settings["optimize"], ","), strings.Split(base.Options.Model, ",")
	for _, level := range levels {
		for _, model := range models {
			j := base
			j.Sources, j.Keyboard = slices.Concat(sources[:1], base.Sources), &replayed{read: input}
			j.Options.Model, j.Options.Settings = model, maps.Clone(base.Options.Settings)
			if level != "" {
				j.Options.Settings["optimize"] = level
			}
			r, err := j.Run(ctx, run.Instruments{})
			if err != nil {
				return nil, err
			}
			var variant []string
			if len(levels) > 1 && r.Compiler != "" {
				variant = append(variant, "-O"+level)
			}
			if len(models) > 1 {
				variant = append(variant, model)
			}
			series = append(series, reports.Series{Result: r, Variant: strings.Join(variant, " ")})
		}
		if series[0].Compiler == "" {
			break // assembly is the same at every level
		}
	}
	return series, nil
}

func readResult(file string) (*result.Result, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	saved, err := result.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return saved, nil
}
