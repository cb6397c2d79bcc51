package x87

import "errors"

// The bits of the status word. The control word masks each exception with the same bit.
const (
	invalid = 1 << iota
	denormalOperand
	zeroDivide
	overflow
	underflow
	inexact
	stackFault
	_
	c0
	c1
	c2
	c3 = 1 << 14

	exceptions = stackFault - 1
	conditions = c0 | c1 | c2 | c3
	topShift   = 11
)

// Control words.
const (
	initialControl = 0x037F // after FINIT: 64 bits, to nearest, every exception masked
	windowsControl = 0x027F // as a Windows program starts: 53 bits
)

// Depth is the number of registers.
const Depth = 8

// FPU is the unit's whole state, and may be copied.
type FPU struct {
	Control uint16

	status    uint16
	top       uint8
	full      [Depth]bool
	registers [Depth]Float
}

// New returns the unit as Windows hands it to a program.
func New() *FPU { return &FPU{Control: windowsControl} }

func (u *FPU) physical(i uint8) uint8 { return (u.top + i) % Depth }

// Peek returns ST(i), and whether it holds anything.
func (u *FPU) Peek(i uint8) (Float, bool) { return u.registers[u.physical(i)], u.full[u.physical(i)] }

func (u *FPU) get(i uint8) Float {
	f, ok := u.Peek(i)
	if !ok {
		u.status = u.status&^c1 | stackFault
		return u.fail()
	}
	return f
}

func (u *FPU) set(i uint8, f Float) { u.registers[u.physical(i)], u.full[u.physical(i)] = f, true }

// Push loads a number. On a full stack it loads a NaN, as the processor does.
func (u *FPU) Push(f Float) {
	if u.top = u.physical(Depth - 1); u.full[u.top] {
		u.status |= stackFault | c1
		f = u.fail()
	}
	u.set(0, f)
}

// pop discards ST(0).
func (u *FPU) pop() { u.full[u.top], u.top = false, u.physical(1) }

// NarrowTop rounds ST(0) to what a REAL8 holds.
func (u *FPU) NarrowTop() {
	if f, ok := u.Peek(0); ok {
		u.set(0, u.convert(f, double))
	}
}

var exceptionErrors = []error{
	errors.New("an invalid floating-point operation, whose exception the program has unmasked"),
	errors.New("a denormal floating-point operand, whose exception the program has unmasked"),
	errors.New("a floating-point division by zero, whose exception the program has unmasked"),
	errors.New("a floating-point overflow, whose exception the program has unmasked"),
	errors.New("a floating-point underflow, whose exception the program has unmasked"),
	errors.New("an inexact floating-point result, whose exception the program has unmasked"),
}

// Exception returns the exception that has happened and is not masked, or nil.
func (u *FPU) Exception() error {
	if raised := u.status &^ u.Control & exceptions; raised != 0 {
		for bit, err := range exceptionErrors {
			if raised>>bit&1 != 0 {
				return err
			}
		}
	}
	return nil
}

// classify is FXAM.
func (u *FPU) classify() {
	f, ok := u.Peek(0)
	code := [...]uint16{zero: c3, finite: c2, infinite: c2 | c0, notANumber: c0}[f.class]
	switch {
	case !ok:
		code = c3 | c0
	case f.denormal:
		code = c3 | c2
	}
	if f.negative {
		code |= c1
	}
	u.status = u.status&^conditions | code
}
