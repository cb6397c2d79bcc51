package run

import (
	"perf/internal/asm"
	"perf/internal/limits"
)

// fits refuses a program whose profile would fill the memory, if all of it ran.
func fits(program *asm.Program, log *asm.Log) bool {
	instructions := 0
	for _, span := range program.Spans {
		if !span.Code {
			continue
		}
		if instructions++; instructions > limits.ProgramInstructions {
			log.Errorf(span.Pos, "the program has more than the limit of %d instructions", limits.ProgramInstructions)
			return false
		}
	}
	return true
}
