package run

import (
	"slices"

	"perf/internal/core/ir"
	"perf/internal/guest"
	"perf/internal/result"
	"perf/internal/sys/limits"
)

// gauges measure what is not a count of instructions: the stack's depth, and the screen.
type gauges struct {
	system    *guest.System
	stack     bool
	top       uint32 // the stack pointer when the run in hand started
	deep      uint32
	writes    []uint32
	writesCut bool

	observers observers

	// record puts the profile and the gauges in the result. Whatever runs after its first call is left out.
	record func()
}

// lowestStack is a register that no guest has. Like the fuel, it is kept up by ordinary IR.
const lowestStack = ir.Fuel - 1

func (g *gauges) install(detailed, stack bool) {
	if g.stack = stack || detailed && g.system.Convention.KeepsStack; g.stack {
		g.system.Decorate(g)
	}
	if display := g.system.Display; display != nil && !display.Assumed && detailed {
		g.writes = make([]uint32, display.Width*display.Height)
		left := limits.WatchedPixels
		var stopWatching func()
		stopWatching = g.system.Watch(display.Address, display.Bytes(), func(address uint32, _ uint8, _ uint32) error {
			if left--; left == 0 {
				g.writesCut = true
				stopWatching()
			}
			if i := int(address-display.Address) / display.PixelBytes; i < len(g.writes) {
				g.writes[i]++
			}
			return nil
		})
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

// measure is called before each run, and its result after it.
func (g *gauges) measure() (done func() (stackBytes uint64)) {
	g.top = g.system.Regs[g.system.Convention.StackPointer]
	g.system.Regs[lowestStack] = g.top
	clear(g.writes)
	return g.stop
}

func (g *gauges) stop() (stackBytes uint64) {
	const plausible = 8 << 20 // anything more is a program that moved its stack
	depth := uint64(g.top-g.system.Regs[lowestStack]) * uint64(g.system.Config().Unit)
	if depth < plausible {
		g.deep = max(g.deep, uint32(depth))
	}
	return depth
}

func (g *gauges) read(r *result.Result) {
	r.StackBytes = int(g.deep)
	if display := g.system.Display; display != nil {
		pixels := g.system.Pixels()
		if !display.Assumed {
			r.ScreenSHA256 = display.Hash(pixels)
		}
		r.Screen = &result.Screen{Picture: display.Picture(pixels), Writes: slices.Clone(g.writes), WritesCut: g.writesCut}
	}
}
