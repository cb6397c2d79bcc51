package m68k

import (
	"errors"
	"fmt"

	"perf/internal/core/machine"
)

// exception is one of the processor's exceptions. Unless the program has installed a handler, it ends the run.
type exception struct {
	vector  uint32
	message string
}

func (e *exception) Error() string { return e.message }

const (
	vectorAddressError = 3
	vectorIllegal      = 4
	vectorZeroDivide   = 5
	vectorBounds       = 6
	vectorOverflow     = 7
	vectorPrivilege    = 8
	vectorLineA        = 10
	vectorLineF        = 11
	vectorTraps        = 32
)

var (
	errPrivilege  = &exception{vectorPrivilege, "privilege violation: this instruction needs supervisor mode"}
	errBounds     = &exception{vectorBounds, "chk failed: the register is negative or above its bound"}
	errOverflow   = &exception{vectorOverflow, "trapv failed: the last operation overflowed"}
	errZeroDivide = &exception{vectorZeroDivide, "divide by zero: the low word of the divisor is 0"}
)

// explain rewords a fault of memory as a 68000 programmer knows it.
func explain(fault error, isEasy bool) error {
	access, ok := errors.AsType[*machine.AccessError](fault)
	if !ok {
		return fault
	}
	switch {
	case isEasy && access.Access == machine.Execute && access.Address&addressBus == addressBus:
		return &exception{vectorAddressError, "address error: jump to $FFFFFFFF, which is what unset memory holds; " +
			"nothing has called the main program, so RTS cannot end it: use SIMHALT"}
	case isEasy && access.Problem == machine.Misaligned && access.Access != machine.Execute:
		return &exception{vectorAddressError, fmt.Sprintf(
			"address error: a word or long at the odd address $%X (is a .B missing, or a DS.W 0 before the data?)", access.Address)}
	case access.Problem == machine.Misaligned && access.Access == machine.Execute:
		return &exception{vectorAddressError, fmt.Sprintf("address error: jump to the odd address %#x", access.Address)}
	case access.Problem == machine.Misaligned:
		return &exception{vectorAddressError, fmt.Sprintf(
			"address error: a word or long at the odd address %#x (is an .even missing?)", access.Address)}
	case access.Problem == machine.Unmapped && access.Access != machine.Execute && access.Address < libraryBase:
		return fmt.Errorf("%w (a null pointer, or a number that lacks its #?)", fault)
	default:
		return fault
	}
}
