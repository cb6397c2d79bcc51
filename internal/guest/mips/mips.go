// Package mips is MIPS32 as MARS 4.5 runs it, with the cycles of the textbook processors.
package mips

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/guest/mips/isa"
	"perf/internal/guest/mips/java"
	"perf/internal/guest/mips/mars"
	"perf/internal/ir"
	"perf/internal/machine"
)

// Guest implements [guest.Guest].
type Guest struct{}

const spimDialect = "spim"

// Info implements [guest.Guest].
func (Guest) Info() *guest.Info {
	return &guest.Info{
		Name:     "mips",
		Title:    "MIPS",
		Dialects: []string{"mars", spimDialect},
		Models:   []string{pipelineModel, multicycleModel, singleCycleModel},
		Settings: settingList,
	}
}

// A register by name, or by number where no hexadecimal constant could stand, or a word that only MARS has.
var mipsLine = regexp.MustCompile(`\$(zero|v[01]|t\d|s[0-7p]|ra|gp)\b|\$\d\d?\s*,\s*\$\d\d?\s*,|` +
	`(?i)^\s*([\w.]+\s*:\s*)?((li|la|lw|sw|lui|addiu?|addu|slti?|jr)\s+\$\w|jal\s|\.(asciiz|eqv|end_macro|ktext|kdata)\b|syscall\s*$)`)

// Recognize implements [guest.Guest].
func (Guest) Recognize(source *asm.Source) int {
	count := 0
	for _, line := range source.Lines() {
		if end := strings.IndexAny(line, `#;|"`); end >= 0 {
			line = line[:end]
		}
		if line != "" && mipsLine.MatchString(strings.ReplaceAll(asm.Printable(line), "\u00a0", " ")) {
			count++
		}
	}
	return count
}

// Assemble implements [guest.Guest].
func (Guest) Assemble(sources []*asm.Source, options guest.Options, log *asm.Log) (*asm.Program, error) {
	s := settings{values: options.Settings}
	chosen := mars.Options{SPIM: options.Dialect == spimDialect, DelayedBranch: s.isOn("delayed-branching"), StartAtMain: s.isOn("start-at-main")}
	if s.err != nil {
		return nil, s.err
	}
	return mars.Assemble(sources, chosen, log), nil
}

// Boot implements [guest.Guest].
func (Guest) Boot(program *asm.Program, options guest.Options) (*guest.System, error) {
	s := settings{values: options.Settings}
	p := &processor{
		program: program, model: s.model(options.Model), modes: newModes(), spim: program.Dialect == spimDialect,
		runState: runState{heap: isa.HeapBase, generators: map[uint32]java.Random{}},
	}
	display, mmio := s.display(), s.choice("mmio", "auto", "on", "off")
	if s.err != nil {
		return nil, s.err
	}
	const on, off = 1, 2
	p.attached = mmio == on
	withTerminal := mmio != off && display.Address-isa.DeviceBase >= terminalSize // the bitmap may take its place
	m, err := machine.New(machine.Config{Registers: registers, Segments: p.segments(withTerminal), Program: program})
	if err != nil {
		return nil, err
	}
	p.m, m.Processor = m, p
	p.farTargets, _ = program.Private.(mars.FarTargets)
	p.syscall, p.interrupt = p.newSyscall(), &ir.Helper{Name: "interrupt", Run: p.lookAtDevices}
	_, p.hasHandler = p.instructionAt(isa.Handler)
	m.Regs[isa.GP], m.Regs[isa.SP], m.Regs[status] = isa.GlobalPointer, isa.StackPointer, initialStatus
	m.ReturnTo(returnAddress)
	p.start(program.Entry)
	return &guest.System{
		Machine: m, Convention: p.convention(), Model: p.model.title(options.Settings), Display: display,
		Seed: func(seed uint64) { p.seed = seed },
	}, nil
}

// Disassemble implements [guest.Guest].
func (Guest) Disassemble(code []byte, address uint32) string {
	if len(code) < 4 {
		return fmt.Sprintf(".byte %#x", code)
	}
	word := binary.LittleEndian.Uint32(code)
	if in, ok := isa.Decode(word, address); ok {
		return in.String()
	}
	return fmt.Sprintf(".word 0x%08x", word)
}
