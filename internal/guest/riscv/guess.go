package riscv

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"sync"

	"perf/internal/asm"
	"perf/internal/core/timing"
	"perf/internal/guest"
	"perf/internal/guest/mars"
	"perf/internal/guest/mars/service"
	"perf/internal/guest/riscv/assembler"
	"perf/internal/guest/riscv/isa"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// Guesses implements [guest.Guesser].
func (Guest) Guesses(sources []*source.File) (guesses []guest.Guess) {
	candidates := assembler.Candidates(sources)
	doubt := missesMain
	if slices.Contains(candidates, assembler.Ripes) && slices.ContainsFunc(sources, assembler.SavedAsS) {
		doubt = func(program *asm.Program) *source.Diagnostic {
			return cmp.Or(missesMain(program), needsLooserMemory(program))
		}
	}
	for _, dialect := range candidates {
		if dialect == assembler.RARS {
			guesses = append(guesses, guessesOfRARS(sources, doubt)...)
		} else {
			guesses = append(guesses, guest.Guess{Tool: assembler.Tool(dialect), Dialect: dialect})
		}
	}
	return guesses
}

// lowSegment matches a segment that starts where only a compact map has memory.
var lowSegment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*\.(text|data)[ \t]+(0x0*[[:xdigit:]]{1,4}|\d{1,4})\b`)
})

func guessesOfRARS(sources []*source.File, doubt func(*asm.Program) *source.Diagnostic) (guesses []guest.Guess) {
	bitmap := service.BitmapInComments(sources)
	add := func(tool, setting, value string) {
		settings := map[string]string{setting: value, service.BitmapSetting: bitmap}
		maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
		guesses = append(guesses, guest.Guess{Tool: tool, Dialect: assembler.RARS, Settings: settings, Doubt: doubt})
	}
	add("RARS", "", "")
	add("RARS when it starts at main", service.MainSetting, "true")
	if slices.ContainsFunc(sources, func(src *source.File) bool { return lowSegment().MatchString(src.Text) }) {
		doubt = missesMain
		add("RARS with its text at address 0", service.MapSetting, mars.TextAtZero.Name)
		add("RARS with its data at address 0", service.MapSetting, mars.DataAtZero.Name)
	}
	return guesses
}

// needsLooserMemory runs the start of a program in RARS, and finds an access that only Venus and Ripes would allow.
// Their programs keep data wherever they like, and align none of it; often nothing else tells them from RARS's.
func needsLooserMemory(program *asm.Program) *source.Diagnostic {
	const trialCycles = 2000
	if entry, _ := program.SymbolAt(program.Entry); entry.Global && entry.Name != "main" && entry.Name != "_start" {
		return nil // a subroutine, which nobody has given its arguments
	}
	system, err := Guest{}.Boot(program, guest.Options{Model: timing.SingleCycle})
	if err != nil {
		return nil
	}
	defer func() { _ = system.Close() }() // nothing of it is kept
	system.Allow(trialCycles * limits.SlowStepPrice)
	stop, err := system.Run(context.Background(), trialCycles)
	if err != nil {
		return nil
	}
	e, ok := errors.AsType[*exception](stop.Cause)
	if !ok || e.cause != misalignedLoad && e.cause != misalignedStore && !e.isLow() {
		return nil
	}
	span, _ := program.SpanAt(stop.At)
	return source.Errorf(span.Pos, "it would fault at address 0x%08x", e.value)
}

// missesMain finds the ret of a subroutine that a program starts in, if no way from there leads to its global main.
func missesMain(program *asm.Program) *source.Diagnostic {
	main, found := program.Lookup("main", false)
	if !found || !main.Global || main.Address == program.Entry {
		return nil
	}
	var doubt *source.Diagnostic
	unseen := maps.Collect(assembled(program))
	for work := []uint32{program.Entry}; len(work) > 0; {
		address := work[len(work)-1]
		work = work[:len(work)-1]
		in, ok := unseen[address]
		delete(unseen, address)
		switch {
		case address == main.Address, ok && in.Has(isa.Target) && in.Last() == main.Address:
			return nil
		case !ok:
		case in.Class == timing.Branch:
			work = append(work, address+4, in.Last())
		case in.Class != timing.Jump || in.Name == "jal" && in.Register(0) == isa.RA:
			work = append(work, address+4)
		case in.Name == "jal":
			work = append(work, in.Last())
		case in.Name != "jalr" || in.Register(1) != isa.RA:
			return nil // it could go anywhere
		case doubt == nil:
			span, _ := program.SpanAt(address)
			doubt = source.Errorf(span.Pos, "nothing has called this code, so ret has nowhere to go")
		}
	}
	return doubt
}
