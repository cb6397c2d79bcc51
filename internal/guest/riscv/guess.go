package riscv

import (
	"maps"

	"perf/internal/asm"
	"perf/internal/core/timing"
	"perf/internal/guest"
	"perf/internal/guest/mars"
	"perf/internal/guest/mars/service"
	"perf/internal/guest/riscv/assembler"
	"perf/internal/guest/riscv/isa"
	"perf/internal/source"
)

// Guesses implements [guest.Guesser].
func (Guest) Guesses(sources []*source.File) (guesses []guest.Guess) {
	for _, dialect := range assembler.Candidates(sources) {
		if dialect != assembler.RARS {
			guesses = append(guesses, guest.Guess{Tool: assembler.Tool(dialect), Dialect: dialect})
			continue
		}
		rars := func(tool, setting, value string) guest.Guess {
			settings := map[string]string{setting: value, service.BitmapSetting: service.BitmapInComments(sources)}
			maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
			return guest.Guess{Tool: tool, Dialect: dialect, Settings: settings, Doubt: missesMain}
		}
		guesses = append(guesses,
			rars("RARS", "", ""),
			rars("RARS when it starts at main", service.MainSetting, "true"),
			rars("RARS with its text at address 0", service.MapSetting, mars.TextAtZero.Name),
			rars("RARS with its data at address 0", service.MapSetting, mars.DataAtZero.Name))
	}
	return guesses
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
