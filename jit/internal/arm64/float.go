package arm64

import (
	"math"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/arm64"

	"perf/internal/core/ir"
	"perf/jit/internal/codegen"
)

// Numbers visit the vector unit for one operation, in these scratch registers.
const (
	floatX = arm64.REG_F0
	floatY = arm64.REG_F1
)

// By function, and then by the format that it takes.
var floatInstructions = [ir.FloatFunctions][3]obj.As{
	ir.FloatAdd:  {arm64.AFADDS, arm64.AFADDD},
	ir.FloatSub:  {arm64.AFSUBS, arm64.AFSUBD},
	ir.FloatMul:  {arm64.AFMULS, arm64.AFMULD},
	ir.FloatDiv:  {arm64.AFDIVS, arm64.AFDIVD},
	ir.FloatSqrt: {arm64.AFSQRTS, arm64.AFSQRTD},
	ir.ToSingle:  {ir.Double: arm64.AFCVTDS, ir.Integer: arm64.ASCVTFWS},
	ir.ToDouble:  {ir.Single: arm64.AFCVTSD, ir.Integer: arm64.ASCVTFWD},
	ir.ToInteger: {arm64.AFCVTZSSW, arm64.AFCVTZSDW},
}

var (
	floatCompares = [...]obj.As{ir.Single: arm64.AFCMPS, ir.Double: arm64.AFCMPD}

	// None of these holds after a comparison with a NaN.
	floatConditions = [ir.FloatFunctions]int16{
		ir.FloatEqual: arm64.COND_EQ, ir.FloatLess: arm64.COND_MI, ir.FloatLessOrEqual: arm64.COND_LS,
	}
)

func (h *host) Float(op *ir.Op, to codegen.Location, args codegen.Operands) {
	f := op.Float
	first := h.loadNumber(floatX, f.From, args[0], args[1])
	other := first
	if !f.Unary() {
		other = h.loadNumber(floatY, f.From, args[2], args[3])
	}
	work := registerOf(to, x)
	switch as := floatInstructions[f.Function][f.From]; {
	case f.Compares():
		h.test(floatCompares[f.From], first, reg(other))
		h.emit(arm64.ACSETW, reg(floatConditions[f.Function]), reg(work))
	case f.Function == ir.ToInteger:
		h.emit(as, reg(first), reg(work))
	default:
		h.emit(as, reg(other), reg(floatX))
		h.takeResult(op, work)
	}
	h.deliver(to, work)
}

// loadNumber returns the register that it used: r, or a general one for an integer.
func (h *host) loadNumber(r int16, format ir.Format, low, high codegen.Location) int16 {
	bits := h.inRegister(low, x)
	switch format {
	case ir.Integer:
		return bits
	case ir.Single:
		h.emit(arm64.AFMOVS, reg(bits), reg(r))
	case ir.Double:
		h.apply(arm64.AORR, x, bits, shifted(h.inRegister(high, y), 32))
		h.emit(arm64.AFMOVD, reg(x), reg(r))
	}
	return r
}

// takeResult moves the word of floatX that is wanted, or that of the one NaN.
func (h *host) takeResult(op *ir.Op, work int16) {
	format := op.Float.To()
	if op.Offset == 0 {
		h.emit(arm64.AFMOVS, reg(floatX), reg(work))
	} else {
		h.emit(arm64.AFMOVD, reg(floatX), reg(work))
		h.apply(arm64.ALSR, work, work, imm(32))
	}
	h.constant(y, uint32(format.Encode(math.NaN())>>(8*op.Offset)))
	h.test(floatCompares[format], floatX, reg(floatX))
	h.choose(arm64.COND_VS, work, y, work)
}
