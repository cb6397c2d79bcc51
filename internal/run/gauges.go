package run

import (
	"slices"

	"perf/internal/core/ir"
	"perf/internal/guest"
	"perf/internal/result"
)

// gauges measure what is not a count of instructions: the stack's depth, and the screen.
type gauges struct {
	system     *guest.System
	top        uint32 // the stack pointer when the run in hand started
	assumedToo bool   // keep a display that is only assumed
	deepest    uint32
	writes     []uint32
}

// lowestStack is a register that no guest has. Like the fuel, it is kept up by ordinary IR.
const lowestStack = ir.Fuel - 1

func (g *gauges) install(instruments Instruments) {
	g.assumedToo = instruments.Picture
	if instruments.Stack || instruments.Detailed && g.system.Convention.KeepsStack {
		g.system.Decorate(g)
	}
	if display := g.system.Display; display != nil && !display.Assumed && instruments.Detailed {
		g.writes = g.system.CountStores(display.Address, display.Width*display.Height, uint32(display.PixelBytes))
	}
}

func (*gauges) Before(*ir.Builder, ir.Key) {}

func (g *gauges) After(b *ir.Builder, _ ir.Key) {
	sp := g.system.Convention.StackPointer
	if slices.ContainsFunc(b.Instruction().Ops, func(op ir.Op) bool { return op.Code == ir.Put && ir.Reg(op.Imm) == sp }) {
		now, lowest := b.Get(sp), b.Get(lowestStack)
		b.Put(lowestStack, b.Select(b.Compare(ir.Below, 4, now, lowest), now, lowest))
	}
}

// StartGauges is called before each run, once it has been set up.
func (m *Machine) StartGauges() {
	m.gauges.top = m.Regs[m.Convention.StackPointer]
	m.Regs[lowestStack] = m.gauges.top
	clear(m.gauges.writes)
}

// StackDepth is called after each run, and returns the bytes of stack that it took, if those are measured.
func (m *Machine) StackDepth() uint64 {
	const plausible = 8 << 20 // anything more is a program that moved its stack
	depth := uint64(m.gauges.top-m.Regs[lowestStack]) * uint64(m.Config().Unit)
	if depth < plausible {
		m.gauges.deepest = max(m.gauges.deepest, uint32(depth))
	}
	return depth
}

func (g *gauges) record(r *result.Result) {
	r.StackBytes = int(g.deepest)
	if display := g.system.Display; display != nil && (!display.Assumed || g.assumedToo) {
		pixels := g.system.Pixels()
		if !display.Assumed {
			r.ScreenSHA256 = display.Hash(pixels)
		}
		r.Screen = &result.Screen{Picture: display.Picture(pixels), Writes: slices.Clone(g.writes)}
		r.Screen.Zoom = display.Zoom
	}
}
