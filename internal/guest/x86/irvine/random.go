package irvine

import (
	"errors"

	"perf/internal/core/ir"
	"perf/internal/guest/x86/reg"
)

// randomize takes the clock's milliseconds. The first time they are those of the start, so that a seed names one game.
func (r *Runtime) randomize() {
	if r.set(reg.Random, uint32(r.seed%1000)); r.randomized {
		r.set(reg.Random, r.milliseconds()%1000)
	}
	r.randomized = true
}

func random32(b *ir.Builder) {
	const multiplier, increment = 0x343FD, 0x269EC3 // the original's, so that a seed gives its numbers
	seed := b.AddConst(b.Mul(b.Get(reg.Random), b.Const(multiplier)), increment)
	b.Put(reg.Random, seed)
	b.Put(reg.EAX, b.RotateLeft(seed, b.Const(24)))
}

func randomRange(b *ir.Builder) {
	choices := b.Get(reg.EAX)
	b.FailIf(b.CompareConst(ir.Equal, 4, choices, 0), errors.New("in RandomRange: eax is 0, but must say how many numbers there are to choose from"))
	random32(b)
	_, remainder := b.Div(b.Get(reg.EAX), choices)
	b.Put(reg.EAX, remainder)
}
