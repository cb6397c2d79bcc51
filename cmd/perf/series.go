package main

import (
	"context"
	"errors"
	"fmt"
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
	vary                []string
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
	command.Flags().StringArrayVar(&f.vary, "vary", nil,
		"run each file with each value of a setting, as `NAME=a,b,c`: forwarding=on,off or dcache.size=128,256; may be repeated")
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
		return f.runVariants(ctx, base, file, input)
	}
	if book, err := grade.ReadBook(file); err == nil {
		return f.seriesOfClass(ctx, base, file, book)
	} else if !errors.Is(err, grade.ErrNotGrades) {
		return nil, err
	}
	saved, err := readResult(file)
	return []reports.Series{{Result: saved, Saved: file}}, err
}

// variants lists the jobs that the flags ask for, for one level of -O. The word for the first --vary comes last in each.
func (f *seriesFlags) variants(base job.Job) ([]variant, []variation, error) {
	variations, err := parseVariations(f.vary)
	if err != nil {
		return nil, nil, err
	}
	variants := []variant{{job: base}}
	if models := strings.Split(base.Options.Model, ","); len(models) > 1 {
		variants = variation{"model", models}.multiply(variants, func(model string) string { return model })
	}
	for _, v := range slices.Backward(variations) {
		variants = v.multiply(variants, func(value string) string { return v.name + "=" + value })
	}
	return variants, variations, nil
}

func (f *seriesFlags) runVariants(ctx context.Context, base job.Job, file string, input func() ([]byte, error)) ([]reports.Series, error) {
	sources, err := run.OpenFiles([]string{file})
	if err != nil {
		return nil, err
	}
	base.Sources = slices.Concat(sources[:1], base.Sources)
	var series []reports.Series
	levels := variation{"optimize", strings.Split(base.Options.Settings["optimize"], ",")}
	for _, level := range levels.values {
		if level != "" {
			base = levels.applyTo(base, level)
		}
		variants, variations, err := f.variants(base)
		if err != nil {
			return nil, err
		}
		for _, v := range variants {
			v.job.Keyboard = &replayed{read: input}
			r, err := v.job.Run(ctx, run.Instruments{})
			if err != nil {
				return nil, err
			}
			if len(levels.values) > 1 && r.Compiler != "" {
				v.words = slices.Insert(v.words, 0, "-O"+level)
			}
			series = append(series, v.series(r, variations))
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
