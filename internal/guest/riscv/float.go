package riscv

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/guest/mars/service"
	"perf/internal/guest/riscv/fpu"
	"perf/internal/guest/riscv/isa"
)

// This file says exactly what floating-point instructions give. lift_float.go has the short cuts.

// calculation is one run of an instruction.
type calculation struct {
	fpu.Unit
	*processor
	x, y, z fpu.Number // the sources
	integer uint32     // the source, if that is a general register
	to      fpu.Format
}

// calculations are by mnemonic, less its formats.
var calculations = map[string]func(c *calculation) uint64{
	"fadd":  func(c *calculation) uint64 { return c.passNaN(c.Add(c.x, c.y)) },
	"fsub":  func(c *calculation) uint64 { return c.passNaN(c.Sub(c.x, c.y)) },
	"fmul":  func(c *calculation) uint64 { return c.passNaN(c.Mul(c.x, c.y)) },
	"fdiv":  func(c *calculation) uint64 { return c.passNaN(c.Div(c.x, c.y)) },
	"fsqrt": func(c *calculation) uint64 { return c.passNaN(c.Sqrt(c.x)) },
	"fmin":  func(c *calculation) uint64 { return c.Min(c.x, c.y).Bits },
	"fmax":  func(c *calculation) uint64 { return c.Max(c.x, c.y).Bits },

	"fmadd":  func(c *calculation) uint64 { return c.fused(c.x, c.z) },
	"fmsub":  func(c *calculation) uint64 { return c.fused(c.x, c.z.Negated()) },
	"fnmsub": func(c *calculation) uint64 { return c.fused(c.x.Negated(), c.z) },
	"fnmadd": func(c *calculation) uint64 { return c.fused(c.x.Negated(), c.z.Negated()) },

	"feq":    func(c *calculation) uint64 { return uint64(ir.Bit(c.Equal(c.x, c.y))) },
	"flt":    func(c *calculation) uint64 { return c.less(false) },
	"fle":    func(c *calculation) uint64 { return c.less(true) },
	"fclass": func(c *calculation) uint64 { return uint64(c.x.Class()) },

	"fcvt":     (*calculation).convert,
	"fcvt.w.":  func(c *calculation) uint64 { return c.toInteger(math.MinInt32, math.MaxInt32) },
	"fcvt.wu.": func(c *calculation) uint64 { return c.toInteger(0, math.MaxUint32) },
	"fcvt..w":  func(c *calculation) uint64 { return c.FromInteger(c.to, int64(int32(c.integer))).Bits },
	"fcvt..wu": func(c *calculation) uint64 { return c.FromInteger(c.to, int64(c.integer)).Bits },
}

// family returns a mnemonic less its formats. A conversion to or from an integer keeps its dots, to tell the two apart.
func family(mnemonic string) string {
	parts := strings.Split(mnemonic, ".")
	if !strings.Contains(mnemonic, ".w") {
		return parts[0]
	}
	for i, part := range parts {
		if part == "s" || part == "d" {
			parts[i] = ""
		}
	}
	return strings.Join(parts, ".")
}

var fpuFormats = map[isa.Kind]fpu.Format{isa.Single: fpu.Single, isa.Double: fpu.Double}

// calculator returns a function that works an instruction's result out from the registers, and raises its flags.
func (p *processor) calculator(in isa.Instruction) func() (uint64, error) {
	calculate, rounds := calculations[family(in.Name)], in.Has(isa.Rounding)
	return func() (uint64, error) {
		c := calculation{processor: p, to: fpuFormats[in.Fields[0].Kind], integer: p.m.Regs[in.Register(1)]}
		for i, source := range []*fpu.Number{&c.x, &c.y, &c.z} {
			if i+1 < len(in.Fields) && in.Fields[i+1].Kind.IsFloat() {
				*source = p.number(in.Register(i+1), fpuFormats[in.Fields[i+1].Kind])
			}
		}
		if rounds {
			c.Mode = fpu.Mode(in.Last())
		}
		if c.Mode == isa.Dynamic {
			c.Mode = fpu.Mode(p.m.Regs[fcsr] >> modeShift)
		}
		if c.Mode >= fpu.Modes {
			return 0, &exception{cause: illegalInstruction, message: fmt.Sprintf("there is no rounding mode %d: frm takes 0 to 4", c.Mode)}
		}
		result := calculate(&c)
		if p.uses.floatStatus {
			p.m.Regs[fcsr] |= c.Flags
		}
		return result, nil
	}
}

func (p *processor) number(r ir.Reg, f fpu.Format) fpu.Number {
	low, high := uint64(p.m.Regs[r]), uint64(p.m.Regs[r+1])
	switch {
	case f == fpu.Double:
		return fpu.Number{Format: f, Bits: high<<32 | low}
	case high != service.Box && p.host.Boxed:
		return fpu.Number{Format: f, Bits: f.NaN()}
	}
	return fpu.Number{Format: f, Bits: low}
}

func (c *calculation) fused(x, addend fpu.Number) uint64 {
	if c.to == fpu.Double && c.Mode == fpu.NearestEven && !c.uses.floatStatus {
		return ir.Double.Encode(math.FMA(x.Value(), c.y.Value(), addend.Value())) // the same, but far sooner
	}
	return c.MultiplyAdd(x, c.y, addend).Bits
}

// The rest is where RARS departs from the specification.

func (c *calculation) depart(message, hint string) { c.warnOnce(c.m.PC().PC, message, hint) }

// passNaN gives the first operand that is a NaN in place of a result, and then raises no flag.
func (c *calculation) passNaN(result fpu.Number) uint64 {
	sources := []fpu.Number{c.x, c.y}
	first := slices.IndexFunc(sources, func(n fpu.Number) bool { return n.Format == c.to && n.IsNaN() })
	if first < 0 || !c.isRARS() {
		return result.Bits
	}
	if sources[first] != result {
		c.depart("RARS passes this NaN on as it is, and so does perf", "a real processor gives the canonical NaN")
	}
	c.Flags = 0
	return sources[first].Bits
}

func (c *calculation) convert() uint64 {
	result := c.Convert(c.to, c.x)
	if c.isRARS() && c.x.IsNaN() {
		c.Flags = 0
	}
	return result.Bits
}

func (c *calculation) less(orEqual bool) uint64 {
	holds := c.Less(c.x, c.y, orEqual)
	if c.isRARS() && c.x.IsInf() && !c.y.IsZero() && !c.y.IsNaN() && c.x != c.y {
		c.depart("RARS gets this comparison with an infinity backwards, and so does perf",
			"a real processor gives the opposite; use the largest finite number in place of the infinity")
		holds = !holds
	}
	return uint64(ir.Bit(holds))
}

func (c *calculation) toInteger(least, most int64) uint64 {
	if !c.isRARS() || c.Mode != fpu.NearestEven || math.Abs(c.x.Value()) < 1 {
		return uint64(c.ToInteger(c.x, least, most))
	}
	c.Mode = fpu.NearestAway
	n := c.ToInteger(c.x, least, most)
	if n != new(fpu.Unit).ToInteger(c.x, least, most) {
		c.depart("RARS rounds this half away from zero, and so does perf",
			"a real processor rounds it to the even number; name a mode, such as rtz or rmm, to get the same on both")
	}
	return uint64(n)
}
