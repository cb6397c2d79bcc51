package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"perf/internal/core/cycletable"
	"perf/internal/guest"
	"perf/internal/guest/all"
	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/run/engine"
	"perf/internal/sys/limits"
	"perf/internal/tool/job"
)

// programFlags say how to assemble and run a program. Several commands share them.
type programFlags struct {
	set       *pflag.FlagSet
	job       job.Job
	lab       string
	cycles    string
	input     string
	folder    string
	maxCycles uint64
}

func newProgramFlags() *programFlags {
	f := &programFlags{set: pflag.NewFlagSet("", pflag.ContinueOnError)}
	r := &f.job
	f.set.StringVar(&r.ISA, "isa", "", "the instruction set's `NAME`: "+strings.Join(run.ISAs(), ", ")+" (default: told from the text)")
	f.set.StringVar(&r.Options.Dialect, "dialect", "", "the `NAME` of the assembler whose rules apply: "+choices(dialectsOf))
	f.set.StringVar(&r.Options.ABI, "abi", "", "the calling convention's `NAME`: "+choices(abisOf))
	f.set.StringVar(&r.Options.Model, "model", "", "the cycle model's `NAME`: "+choices(modelsOf))
	f.set.StringVar(&f.lab, "lab", "", "run the cases of a `LAB`: a folder, or "+strings.Join(lab.Builtins(), ", "))
	f.set.StringVar(&f.cycles, "cycles", "", "count by the cycle table in this `FILE`")
	for _, setting := range run.Settings {
		f.set.String(setting.Name, "", setting.Usage)
	}
	for _, g := range all.Guests {
		for _, setting := range g.Info().Settings {
			f.addSetting(setting, g.Info().Name)
		}
	}
	return f
}

// addSetting makes a flag of a guest's setting, unless another guest has it too.
func (f *programFlags) addSetting(setting guest.Setting, isa string) {
	if shared := f.set.Lookup(setting.Name); shared != nil {
		shared.Annotations[forGuest] = append(shared.Annotations[forGuest], isa)
		return
	}
	f.set.StringP(setting.Name, setting.Short, "", setting.Usage)
	flag := f.set.Lookup(setting.Name)
	flag.Annotations = map[string][]string{forGuest: {isa}}
	if setting.Switch {
		flag.Value, flag.NoOptDefVal = switchValue{flag.Value}, "true"
	}
}

// switchValue is text for the guest to judge, which help shows as a switch.
type switchValue struct{ pflag.Value }

func (switchValue) Type() string { return "bool" }

// withFolder adds the flag of the commands whose program may use files.
func (f *programFlags) withFolder() *programFlags {
	f.set.StringVar(&f.folder, "folder", "", "the `DIR` in which the program reads and saves files (default: that of its first file)")
	return f
}

func (f *programFlags) openFolder(files []string) (*os.Root, error) {
	return os.OpenRoot(cmp.Or(f.folder, filepath.Dir(files[0])))
}

// withRunning adds the flags that matter only if the program is run.
func (f *programFlags) withRunning() *programFlags {
	r := &f.job
	f.set.StringVar(&r.Engine, "engine", engine.Auto, "the engine's `NAME`: "+strings.Join(engine.Names, ", ")+"; results never depend on it")
	f.set.StringVar(&r.Case, "case", "", "run only this `CASE` of the lab, by name or as a literal input")
	f.set.StringVar(&r.Call, "call", "", "call this `SYMBOL`, and stop when it returns")
	f.set.StringArrayVar(&r.Set, "set", nil, "start with `REG=VALUE`; may be repeated")
	f.set.StringArrayVar(&r.Args, "arg", nil, "give the program this `TEXT` as an argument; may be repeated")
	f.set.StringVar(&f.input, "input", "", "the `FILE` that is the program's keyboard (default: standard input)")
	f.set.Uint64Var(&r.Seed, "seed", run.DefaultSeed, "the `NUMBER` behind the program's random numbers and clock; with --lab, the private seed")
	f.set.BoolVar(&r.Reveal, "reveal", false, "show the lab's hidden cases like any others")
	f.set.Uint64Var(&f.maxCycles, "max-cycles", 0,
		fmt.Sprintf("stop before passing `N` cycles; 0 is no limit (default %d, or the lab's for each case)", limits.DefaultCycles))
	return f
}

// isSetting reports whether any guest takes a setting.
func isSetting(name string) bool {
	return slices.ContainsFunc(all.Guests, func(g guest.Guest) bool { return run.HasSetting(g.Info(), name) })
}

func dialectsOf(i *guest.Info) []string { return i.Dialects }
func abisOf(i *guest.Info) []string     { return i.ABIs }
func modelsOf(i *guest.Info) []string   { return i.Models }

// choices lists each guest's, the default first.
func choices(of func(*guest.Info) []string) string {
	var lists []string
	for _, g := range all.Guests {
		if names := of(g.Info()); len(names) > 0 {
			lists = append(lists, fmt.Sprintf("%s (%s)", strings.Join(names, ", "), g.Info().Name))
		}
	}
	return strings.Join(lists, "; ")
}

// jobFor opens the files and the lab.
func (f *programFlags) jobFor(files []string) (j job.Job, err error) {
	j = f.job
	j.Options.Settings = map[string]string{}
	f.set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && isSetting(flag.Name) {
			j.Options.Settings[flag.Name] = flag.Value.String()
		}
	})
	if f.set.Changed("max-cycles") {
		j.MaxCycles = &f.maxCycles
	}
	if f.lab != "" {
		if j.Lab, err = lab.Open(f.lab); err != nil {
			return j, err
		}
		if f.set.Changed("seed") && j.Lab.Seeded() {
			j.Lab = j.Lab.WithSeed(j.Seed)
		}
	}
	if f.cycles != "" {
		table, err := cycletable.Open(f.cycles)
		if err != nil {
			return j, err
		}
		j = j.WithCycleTable(table)
	}
	j.Sources, err = run.OpenFiles(files)
	return j, err
}

// inputs lists the files that the command line names to be read.
func (f *programFlags) inputs(files []string) []string {
	return append([]string{f.input, f.cycles}, files...)
}

// replayCommand is the command that runs the same files in the same way, less the choice of case.
func (f *programFlags) replayCommand(files []string) string {
	words := slices.Concat([]string{ownName(), "run"}, files)
	f.set.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed || flag.Name == "case" {
			return
		}
		values := []string{flag.Value.String()}
		if repeated, ok := flag.Value.(pflag.SliceValue); ok {
			values = repeated.GetSlice()
		}
		for _, value := range values {
			words = append(words, "--"+flag.Name+"="+value)
		}
	})
	for i, word := range words {
		words[i] = result.Quote(filepath.ToSlash(word))
	}
	return strings.Join(words, " ")
}
