package run

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"perf/internal/asm"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/result"
	"perf/internal/run/engine"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// Assembly is a program with all that is known before it runs.
type Assembly struct {
	Asked   Program
	Sources []*source.File // the user's, as Program knows them
	Guest   guest.Guest
	Options guest.Options // those asked for, with the model and whatever was guessed filled in
	Program *asm.Program  // nil if it does not assemble; Result then says why
	Result  *result.Result
}

func newAssembly(p Program) (*Assembly, error) {
	g, err := p.Guest()
	if err != nil {
		return nil, err
	}
	info := g.Info()
	if err := p.check(info); err != nil {
		return nil, err
	}
	a := &Assembly{Asked: p, Guest: g, Options: p.Options, Result: result.New()}
	a.Options.Model = cmp.Or(p.Options.Model, info.Models[0])
	r := a.Result
	r.ISA = info.Name
	r.Title = info.Title
	r.Model = a.Options.Model
	r.ModelVersion = info.ModelVersion(r.Model)
	return a, nil
}

// Assemble does the first half of a run. Whatever is wrong with the sources is in the result; an error is the caller's fault.
func Assemble(p Program) (*Assembly, error) {
	a, err := newAssembly(p)
	if err != nil {
		return nil, err
	}
	r, log := a.Result, &a.Result.Log
	r.Engine = engine.Reported(a.engine())
	for _, file := range p.Sources {
		r.Files = append(r.Files, file.Name)
	}
	t, err := a.attempt()
	if err != nil {
		return nil, err
	}
	a.Program, a.Options, *log = t.program, t.options, t.log
	if a.Program == nil && a.nameForeignLanguage(log) {
		a.reject()
		return a, nil
	}
	for _, warning := range log.Warnings {
		r.Warnings = append(r.Warnings, problemOf(warning))
	}
	if a.Program == nil || !fits(a.Program, cmp.Or(p.MaxInstructions, limits.ProgramInstructions), log) {
		a.reject()
		a.mentionOtherGuest()
		return a, nil
	}
	if p.Kit != nil {
		a.Program.SetSuppliedApart()
	}
	if variant, ok := a.Guest.(guest.Variant); ok {
		a.Guest = variant.In(a.Program.Dialect)
	}
	r.Dialect = a.Program.Dialect
	r.ABI = a.Program.ABI
	r.Compiler = a.Program.Compiler
	r.CodeSHA256 = hashCode(a.Program)
	return a, nil
}

// attempt chooses the tool only if the guest was not named. A lab always names it: that a file assembles in PennSim is worth marks.
func (a *Assembly) attempt() (*attempt, error) {
	p := a.Asked
	linked, own := p.Kit.Fit(p.Sources)
	a.Sources = own
	sources := slices.Concat(linked, p.Library)
	if p.ISA == "" && p.Options.Dialect == "" {
		return tryEachTool(a.Guest, sources, a.Options, p.OnlyCalled)
	}
	return try(a.Guest, sources, a.Options, guest.Guess{})
}

// Refuse stands in for [Assemble] where there is nothing to assemble. The reason is the result's error.
func Refuse(p Program, reason string) (*Assembly, error) {
	a, err := newAssembly(p)
	if err != nil {
		return nil, err
	}
	a.Result.Log.Errorf(source.Pos{}, "%s", reason)
	a.reject()
	return a, nil
}

func (a *Assembly) engine() string { return cmp.Or(a.Asked.Engine, engine.Auto) }

func problemOf(d *source.Diagnostic) result.Problem {
	return result.Problem{Place: result.At(d.Pos), Message: source.Printable(d.Message)}
}

func hashCode(program *asm.Program) string {
	hash := sha256.New()
	for _, section := range program.Sections {
		if !section.Library {
			hash.Write(section.Bytes)
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// reject makes the log's first error the result's.
func (a *Assembly) reject() {
	a.Program = nil
	a.Result.Status = machine.AsmError
	a.Result.Error = new(problemOf(a.Result.Log.Errors[0]))
}

// fits refuses a program whose profile would fill the memory, if all of it ran.
func fits(program *asm.Program, most int, log *source.Log) bool {
	instructions := 0
	for _, span := range program.Spans {
		if !span.Code {
			continue
		}
		instructions++
		if instructions > most {
			log.Errorf(span.Pos, "the program has more than the limit of %d instructions", most)
			return false
		}
	}
	return true
}
