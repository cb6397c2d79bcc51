package lc3

import (
	"errors"
	"fmt"

	"perf/internal/asm"
	"perf/internal/core/machine"
)

var errUserRTI = &exception{privilegeVector, errors.New("RTI works only in privileged mode: a subroutine ends with RET")}

func notAnInstruction(word uint32, span asm.Span) error {
	if span.Code {
		return fmt.Errorf("this instruction was overwritten with x%04X, which is not one: look for a store to a wrong address", word)
	}
	return fmt.Errorf("the program ran into data: x%04X is not an instruction (is a HALT, RET or BR missing before it?)", word)
}

// strayedTo is the fault of a word that has no line, so the instruction that led there takes the blame.
func strayedTo(address, word uint32) error {
	if word == 0 {
		return fmt.Errorf("the program went on to x%04X, where memory is empty: is a HALT missing, or was a return address lost?", address)
	}
	return fmt.Errorf("the program went on to x%04X, where x%04X is not an instruction", address, word)
}

func strayedToVectors(address uint32) error {
	return fmt.Errorf("the program went to x%04X, among the system's vectors: was the register of this JMP, JSRR or RET ever set?", address)
}

func forbiddenByMPR(address, pages, _ uint32) (uint32, error) {
	return 0, fmt.Errorf("user mode may not touch x%04X: bit %d of the memory protection register (x%04X) is clear", address, address>>pageShift, pages)
}

func forbiddenToUser(address, _, _ uint32) (uint32, error) {
	return 0, &exception{accessVector, fmt.Errorf("access violation: user mode may touch only x3000 to xFDFF, and this is x%04X; "+
		"if your course turns on lc3tools's setting to ignore privilege, use --%s", address, privilegeSetting)}
}

// explain rewords the only fault that memory has: all 16-bit addresses exist, but PennSim's sums do not wrap.
func explain(fault error) error {
	access, ok := errors.AsType[*machine.AccessError](fault)
	switch {
	case !ok:
		return fault
	case access.Problem == machine.Forbidden:
		return fmt.Errorf("%s (address x%04X)", access.Reason, access.Address/wordBytes)
	default:
		return fmt.Errorf("the address comes to %d, outside x0000 to xFFFF: PennSim does not wrap it (was the base register set?)",
			int32(access.Address)/wordBytes)
	}
}
