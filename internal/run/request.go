// Package run takes sources all the way to a result: guest, lab, assembler, machine, engine, profile.
package run

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"perf/internal/core/cycletable"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/lab"
	"perf/internal/run/engine"
	"perf/internal/source"
)

// Request is what to run and how. Only Sources is required.
type Request struct {
	Sources   []*source.File
	ISA       string
	Options   guest.Options
	Engine    string
	MaxCycles *uint64 // nil for the default, or the lab's

	// CycleTable replaces the model's counts. By default it is the lab's.
	CycleTable *cycletable.Table

	Lab    *lab.Lab
	Case   string
	Only   []*lab.Case // run these instead of the lab's own, and score nothing
	Reveal bool        // treat hidden cases as any others

	teaching bool // the sources are the lab's reference

	// Check looks for the bugs that work by luck. Trace, if set, is sent the first TraceLines instructions.
	Check      bool
	Trace      io.Writer
	TraceLines int

	// Without a lab:
	Call        string
	Set         []string // each REG=VALUE
	Seed        uint64
	Keyboard    machine.Keyboard
	Screen      io.Writer
	Interactive bool
	Folder      *os.Root // where the program's files are read and saved

	// Detailed also measures what only a report shows, and what slows a run: stack depth and writes to each pixel.
	Detailed bool
}

// job is a request with every choice made.
type job struct {
	Request
	guest      guest.Guest
	recognized bool // the guest was told from the text
}

func (r Request) settle() (*job, error) {
	j := &job{Request: r}
	j.Engine = cmp.Or(j.Engine, engine.Auto)
	if err := oneOf("engine", j.Engine, engine.Names); err != nil {
		return nil, err
	}
	if err := j.chooseGuest(); err != nil {
		return nil, err
	}
	if j.Lab != nil {
		j.adopt(j.Lab)
	}
	return j, j.checkOptions()
}

func (j *job) chooseGuest() (err error) {
	if j.Lab != nil && j.ISA != "" && j.ISA != j.Lab.ISA {
		return fmt.Errorf("the lab %s is for %s, not %s", j.Lab.Name, j.Lab.ISA, j.ISA)
	}
	j.guest = findGuest(func(info *guest.Info) bool { return slices.Contains(info.Dialects, j.Options.Dialect) })
	switch {
	case j.Lab != nil:
		j.guest, err = Guest(j.Lab.ISA)
	case j.ISA != "":
		j.guest, err = Guest(j.ISA)
	case j.guest == nil:
		j.guest, err = Recognize(j.Sources)
		j.recognized = true
	}
	return err
}

// adopt takes a lab's choices wherever the user made none.
func (j *job) adopt(l *lab.Lab) {
	o := &j.Options
	settings := maps.Clone(l.Settings)
	maps.Copy(settings, o.Settings)
	j.CycleTable = cmp.Or(j.CycleTable, l.CycleTable)
	j.Lab, o.Dialect, o.Model, o.UsualABI, o.Settings = l, cmp.Or(o.Dialect, l.Dialect), cmp.Or(o.Model, l.Model), l.ABI, settings
}

func (j *job) checkOptions() error {
	info, o := j.guest.Info(), j.Options
	for name := range o.Settings {
		if !slices.ContainsFunc(info.Settings, func(s guest.Setting) bool { return s.Name == name }) {
			return fmt.Errorf("--%s does not apply to %s programs", name, info.Title)
		}
	}
	return cmp.Or(
		oneOf(info.Name+" dialect", o.Dialect, info.Dialects),
		oneOf(info.Name+" cycle model", o.Model, info.Models),
		oneOf(info.Name+" calling convention", cmp.Or(o.ABI, o.UsualABI), info.ABIs))
}

// options are what the guest is given.
func (j *job) options() guest.Options {
	o := j.Options
	o.Model = cmp.Or(o.Model, j.guest.Info().Models[0])
	return o
}

func oneOf(what, name string, names []string) error {
	switch {
	case name == "" || slices.Contains(names, name):
		return nil
	case len(names) == 0:
		return fmt.Errorf("there is no choice of %s", what)
	default:
		return fmt.Errorf("there is no %s %q; there are %s", what, name, strings.Join(names, ", "))
	}
}
