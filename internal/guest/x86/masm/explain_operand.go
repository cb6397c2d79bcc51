package masm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"perf/internal/guest/x86/isa"
	"perf/internal/source"
)

// mismatch is an instruction that has no encoding. Its methods find the reason that a student can act on.
type mismatch struct {
	a        *assembler
	at       token
	mnemonic string
	args     []argument
	operands []isa.Operand
}

var (
	// equalSized instructions take two operands of one size.
	equalSized = setOf("mov add adc sub sbb and or xor cmp test xchg xadd cmpxchg cmovcc imul")
	shifts     = setOf("shl shr sar rol ror rcl rcr")
	oneSided   = setOf("mul div idiv imul")
)

func (m mismatch) explain(err error) *source.Diagnostic {
	op := isa.Op(m.mnemonic)
	if errors.Is(err, isa.ErrUnsized) {
		at := m.args[slices.IndexFunc(m.args, func(arg argument) bool { return arg.memory })].at
		return m.a.errorf(at, "nothing here says how many bytes of memory %s works on", m.mnemonic).
			WithHint("put BYTE PTR, WORD PTR or DWORD PTR before the brackets")
	}
	var d *source.Diagnostic
	switch len(m.args) {
	case 1:
		d = m.oneOperand(op)
	case 2:
		d = m.twoOperands(op)
	}
	if d != nil {
		return d
	}
	var forms []string
	for _, operands := range isa.Usage(m.mnemonic) {
		forms = append(forms, strings.TrimSpace(m.mnemonic+" "+operands))
	}
	if forms == nil {
		return m.a.errorf(m.at, "%s is not an instruction", m.at.text)
	}
	return m.a.errorf(m.at, "%s cannot take these operands", m.mnemonic).WithHint("it takes: %s", strings.Join(forms, "; "))
}

func (m mismatch) oneOperand(op string) *source.Diagnostic {
	at, only := m.args[0].at, m.operands[0]
	switch {
	case oneSided[op] && only.Kind == isa.Immediate:
		return m.a.errorf(at, "%s cannot take a constant", m.mnemonic).WithHint("move the constant into a register first")
	case (op == "push" || op == "pop") && only.Kind != isa.Immediate && only.Size != 4:
		return m.a.errorf(at, "%s moves 16 or 32 bits, but %s", m.mnemonic, m.describe(0)).WithHint("use a whole register, such as eax")
	case op == "push" && only.Kind == isa.Immediate:
		return m.a.outOfRange(at, only.Value, 4, "a DWORD")
	case isa.Jumps(op) && only.Kind == isa.Memory:
		return m.a.errorf(at, "%s needs a label in the code, but this is a variable", m.mnemonic)
	}
	return nil
}

func (m mismatch) twoOperands(op string) *source.Diagnostic {
	first, second := m.operands[0], m.operands[1]
	switch {
	case shifts[op] && second.Kind != isa.Immediate:
		return m.a.errorf(m.args[1].at, "the count of %s must be a constant or cl", m.mnemonic)
	case shifts[op] && !isa.Fits(second.Value, 1):
		return m.a.outOfRange(m.args[1].at, second.Value, 1, "a shift's count")
	case oneSided[op] && op != "imul":
		return m.a.errorf(m.at, "%s takes one operand: the other is always al, ax or eax", m.mnemonic)
	case (op == "movzx" || op == "movsx") && first.Kind == isa.Register && second.Size >= first.Size:
		return m.a.errorf(m.args[1].at, "%s widens a value, but %s and %s", m.mnemonic, m.describe(0), m.describe(1)).
			WithHint("between equal sizes, use mov")
	case !equalSized[op]:
		return nil
	case first.Kind == isa.Immediate && op == "cmp":
		return m.a.errorf(m.args[0].at, "a comparison cannot start with a constant").WithHint("put the register or variable first")
	case first.Kind == isa.Immediate:
		return m.a.errorf(m.args[0].at, "%s stores into its first operand, which cannot be a constant", m.mnemonic).
			WithHint("the destination comes first, then the source")
	case first.Kind == isa.Memory && second.Kind == isa.Memory:
		return m.a.errorf(m.args[1].at, "%s cannot have both operands in memory", m.mnemonic).WithHint("move one of them into a register first")
	default:
		return m.sizes(op)
	}
}

func (m mismatch) sizes(op string) *source.Diagnostic {
	first := m.operands[0]
	second := m.operands[1]
	at := m.args[1].at
	switch {
	case first.Kind == isa.Memory && first.Size > 4:
		return m.a.errorf(m.args[0].at, "%s works on 32 bits at most, but %s", m.mnemonic, m.describe(0)).WithHint("DWORD PTR picks a part of it")
	case second.Kind == isa.Immediate && second.Relocated && first.Size < 4:
		return m.a.errorf(at, "an address takes 32 bits, but %s", m.describe(0))
	case second.Kind == isa.Immediate && first.Size > 0 && !isa.Fits(second.Value, first.Size):
		if at.kind == stringToken {
			return m.a.errorf(at, "this string has too many characters: %s", m.describe(0))
		}
		return m.a.outOfRange(at, second.Value, first.Size, fmt.Sprintf("%d bits", 8*first.Size))
	case second.Kind == isa.Immediate || first.Size == second.Size || first.Size == 0 || second.Size == 0:
		return nil
	}
	d := m.a.errorf(at, "the operands differ in size: %s and %s", m.describe(0), m.describe(1))
	if array := m.args[1]; op == "mov" && first.Size == 4 && array.isWholeArray() {
		return d.WithHint("for its address, write OFFSET %s; movzx would load its first item", array.label.name)
	}
	if op == "mov" && first.Kind == isa.Register && first.Size > second.Size {
		return d.WithHint("movzx widens an unsigned value, and movsx a signed one")
	}
	return d.WithHint("use a register of the same size, or PTR to say that you mean another size")
}

// describe says how large an operand is.
func (m mismatch) describe(i int) string {
	arg, name := m.args[i], "the memory operand"
	switch {
	case arg.isRegister:
		return fmt.Sprintf("%s has %d bits", arg.register, 8*arg.register.Size)
	case arg.typ == nil:
		return name + " has no size"
	case arg.label != nil && arg.label.value.typ == arg.typ:
		name = arg.label.name
	}
	return fmt.Sprintf("%s is a %s of %d bits", name, arg.typ.name, 8*arg.size())
}

func (a *assembler) outOfRange(at token, n int64, size int, holder string) *source.Diagnostic {
	bits := 8 * size
	return a.errorf(at, "%d does not fit in %s", n, holder).
		WithHint("the range is 0 to %d, or %d to %d with a sign", int64(1)<<bits-1, int64(-1)<<(bits-1), int64(1)<<(bits-1)-1)
}

// isWholeArray reports whether a value is the bare name of a string or an array.
func (v value) isWholeArray() bool {
	return v.label != nil && v.label.value.extent.items > 1 && v.n == v.label.value.n && !v.terms[0].used && !v.cast
}
