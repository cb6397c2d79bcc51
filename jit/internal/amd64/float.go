package amd64

import (
	"math"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"

	"perf/internal/core/ir"
	"perf/jit/internal/codegen"
)

// Numbers visit the vector unit for one operation, in these scratch registers.
const (
	floatX    = x86.REG_X0
	floatY    = x86.REG_X1
	floatHalf = x86.REG_X2
)

// By function, and then by the format that it takes.
var floatInstructions = [ir.FloatFunctions][3]obj.As{
	ir.FloatAdd:  {x86.AADDSS, x86.AADDSD},
	ir.FloatSub:  {x86.ASUBSS, x86.ASUBSD},
	ir.FloatMul:  {x86.AMULSS, x86.AMULSD},
	ir.FloatDiv:  {x86.ADIVSS, x86.ADIVSD},
	ir.FloatSqrt: {x86.ASQRTSS, x86.ASQRTSD},
	ir.ToSingle:  {ir.Double: x86.ACVTSD2SS, ir.Integer: x86.ACVTPL2PS},
	ir.ToDouble:  {ir.Single: x86.ACVTSS2SD, ir.Integer: x86.ACVTPL2PD},
	ir.ToInteger: {x86.ACVTTSS2SL, x86.ACVTTSD2SL},
}

var floatCompares = [...]obj.As{ir.Single: x86.AUCOMISS, ir.Double: x86.AUCOMISD}

func (h *host) Float(op *ir.Op, to codegen.Location, args codegen.Operands) {
	f := op.Float
	h.loadNumber(floatX, f.From, args[0], args[1])
	other := reg(floatX)
	if !f.Unary() {
		h.loadNumber(floatY, f.From, args[2], args[3])
		other = reg(floatY)
	}
	work := workspace(to)
	switch {
	case f.Compares():
		h.compareNumbers(f, work)
	case f.Function == ir.ToInteger:
		h.truncate(f.From, work)
	default:
		h.quiet(floatInstructions[f.Function][f.From], other, reg(floatX))
		h.takeResult(op, work)
	}
	h.deliver(to, work)
}

func (h *host) loadNumber(r int16, format ir.Format, low, high codegen.Location) {
	h.quiet(x86.AMOVL, h.notConstant(low, ax), reg(r))
	if format == ir.Double {
		h.quiet(x86.AMOVL, h.notConstant(high, ax), reg(floatHalf))
		h.quiet(x86.APUNPCKLLQ, reg(floatHalf), reg(r))
	}
}

// takeResult moves the word of floatX that is wanted, or that of the one NaN.
func (h *host) takeResult(op *ir.Op, work int16) {
	format, isNaN, done := op.Float.To(), h.NewLabel(), h.NewLabel()
	if op.Offset == 0 {
		h.quiet(x86.AMOVL, reg(floatX), reg(work))
	} else {
		h.quiet(x86.AMOVQ, reg(floatX), reg(work))
		h.emit(x86.ASHRQ, imm(32), reg(work))
	}
	h.emit(floatCompares[format], reg(floatX), reg(floatX))
	h.Branch(x86.AJPS, isNaN)
	h.Bind(done)
	h.Cold(func() {
		h.Bind(isNaN)
		h.quiet(x86.AMOVL, imm(uint32(format.Encode(math.NaN())>>(8*op.Offset))), reg(work))
		h.Jump(done)
	})
}

// compareNumbers asks whether y is above x, since a NaN sets the flags for "below", "equal" and parity all at once.
func (h *host) compareNumbers(f ir.FloatOp, work int16) {
	h.emit(floatCompares[f.From], reg(floatX), reg(floatY))
	switch f.Function {
	case ir.FloatLess:
		h.quiet(x86.ASETHI, nothing, reg(ax))
	case ir.FloatLessOrEqual:
		h.quiet(x86.ASETCC, nothing, reg(ax))
	default:
		h.quiet(x86.ASETEQ, nothing, reg(ax))
		h.quiet(x86.ASETPC, nothing, reg(cx))
		h.emit(x86.AANDL, reg(cx), reg(ax))
	}
	h.quiet(x86.AMOVBLZX, reg(ax), reg(work))
}

// truncate mends the processor's answer to all that does not fit, which is the least integer.
func (h *host) truncate(from ir.Format, work int16) {
	least, done := h.NewLabel(), h.NewLabel()
	h.quiet(floatInstructions[ir.ToInteger][from], reg(floatX), reg(work))
	h.emit(x86.ACMPL, reg(work), imm(1<<31))
	h.Branch(x86.AJEQ, least)
	h.Bind(done)
	h.Cold(func() {
		h.Bind(least)
		h.quiet(x86.AXORPS, reg(floatY), reg(floatY))
		h.emit(floatCompares[from], reg(floatY), reg(floatX))
		h.quiet(x86.AMOVL, imm(math.MaxInt32), reg(cx))
		h.quiet(x86.ACMOVLHI, reg(cx), reg(work))
		h.Branch(x86.AJPC, done)
		h.emit(x86.AXORL, reg(work), reg(work))
		h.Jump(done)
	})
}
