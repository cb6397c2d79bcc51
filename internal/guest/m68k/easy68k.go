package m68k

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/guest/m68k/easy"
	"perf/internal/guest/m68k/gnu"
	"perf/internal/guest/m68k/tasks"
	"perf/internal/source"
)

// EASy68K's machine is all memory, filled with $FF. A lab's library lies far from where programs put their code or stack.
const (
	easySupervisorStack = 0x1000000
	easyUserStack       = 0xff0000
	easyLibraryEnd      = 0xe00000
	easyLibraryBase     = easyLibraryEnd - (gnu.Origin - libraryBase)
)

func isEasy(sources []*source.File, dialect string) bool {
	return dialect == easy.Dialect || dialect == easy.Motorola ||
		dialect == "" && slices.ContainsFunc(sources, func(s *source.File) bool { return !s.Library && easy.Recognize(s) > 0 })
}

// assembleEasy takes a lab's library in GNU syntax, so that one lab serves both dialects.
func assembleEasy(sources []*source.File, options guest.Options, log *source.Log) *asm.Program {
	abi := cmp.Or(options.ABI, options.UsualABI, abiPalm)
	own := slices.DeleteFunc(slices.Clone(sources), func(s *source.File) bool { return s.Library })
	supplied := slices.DeleteFunc(slices.Clone(sources), func(s *source.File) bool { return !s.Library || !s.LinksUnder(abi) })
	var library *asm.Program
	if len(supplied) > 0 {
		library = gnu.Assemble(supplied, gnu.Options{LibraryEnd: easyLibraryEnd}, log)
		if library == nil {
			return nil
		}
	}
	program := easy.AssembleAs(cmp.Or(options.Dialect, easy.Dialect), own, library, log)
	if program != nil {
		program.ABI = abi
	}
	return program
}

// easyProcessor has the simulator's state, which a lab resets between cases.
type easyProcessor struct {
	processor
	simulator *tasks.Simulator
}

func (p easyProcessor) Snapshot() (restore func()) { return p.simulator.Snapshot() }

func bootEasy(program *asm.Program, options guest.Options) (*guest.System, error) {
	segments := []machine.Segment{{Size: addressBus + 1, Fill: 0xff}}
	if slices.ContainsFunc(program.Sections, func(s asm.Section) bool { return s.Library }) {
		segments = []machine.Segment{
			{Size: easyLibraryBase, Fill: 0xff},
			{Base: easyLibraryBase, Size: easyLibraryEnd - easyLibraryBase, Private: true},
			{Base: easyLibraryEnd, Size: addressBus + 1 - easyLibraryEnd, Fill: 0xff},
		}
	}
	m, err := newMachine(program, segments...)
	if err != nil {
		return nil, err
	}
	simulator := tasks.New(m)
	around := environment{vectored: true, tasks: simulator.Helper(), interrupts: newInterruptHelpers(simulator)}
	around.endsAtIllegal = program.Dialect == easy.Motorola && !loads(program, 4*vectorIllegal)
	around.skipsRefused = program.Dialect == easy.Dialect
	m.Processor = easyProcessor{processor{m, around}, simulator}
	m.ReturnTo(hostReturn)
	m.Regs[sp], m.Regs[otherStack], m.Regs[system] = easySupervisorStack, easyUserStack, supervisor
	if program.HasEntry {
		m.Start(ir.Key{PC: program.Entry})
	}
	c := convention(m, program.ABI)
	c.Fixed = nil
	if !loads(program, tasks.SwitchesAddress) {
		err = m.Poke(tasks.SwitchesAddress, []byte{0})
	}
	if program.Dialect == easy.Motorola && err == nil {
		err = startMotorola(m, c)
	}
	return &guest.System{
		Machine: m, Convention: c, Model: options.Model,
		Services: tasks.Services(), Display: simulator.Display(), Seed: simulator.Seed, Hertz: tasks.Hertz,
		Warnings: func() []*source.Diagnostic { return warnOfWildEnd(m) },
	}, err
}

// warnOfWildEnd tells of a halt in untouched memory, away from the program. Just past its end is only a missing SIMHALT.
func warnOfWildEnd(m *machine.Machine) []*source.Diagnostic {
	program, at := m.Config().Program, m.OnBus(m.PC().PC)
	if at == hostReturn || at%2 != 0 || loads(program, at) || loads(program, at-1) || loads(program, at-2) {
		return nil
	}
	if !bytes.Equal(m.Peek(at, 2), []byte{0xff, 0xff}) {
		return nil
	}
	return []*source.Diagnostic{{
		Warning: true,
		Message: fmt.Sprintf("the program ended at $%X, where it has no code: EASy68K takes untouched memory for SIMHALT", at),
		Hint:    "look for a push with no pop before an RTS, or an RTS that should be an RTE",
	}}
}

// loads reports whether a program has put anything at an address.
func loads(program *asm.Program, address uint32) bool {
	_, found := program.SpanAt(address)
	return found
}
