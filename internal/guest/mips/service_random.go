package mips

import (
	"fmt"

	"perf/internal/core/machine"
	"perf/internal/guest/mips/isa"
	"perf/internal/sys/javarand"
	"perf/internal/sys/limits"
)

var errGenerators = &machine.Stop{Status: machine.Limit, Message: fmt.Sprintf(
	"the program uses over the limit of %d random generators: set $a0 to 0 before asking for a number", limits.RandomGenerators)}

// drawing is a service on the random generator whose number is in $a0.
func drawing(draw func(p *processor, r *javarand.Random, a1 uint32)) service {
	return func(p *processor, number, a1, _ uint32) error {
		r, exists := p.generators[number]
		if !exists {
			if len(p.generators) >= limits.RandomGenerators {
				return errGenerators
			}
			r = javarand.New(int64(p.stream(uint64(number)).Uint64()))
		}
		draw(p, &r, a1)
		p.generators[number] = r
		return nil
	}
}

func (*processor) setSeed(r *javarand.Random, seed uint32)    { *r = javarand.New(int64(int32(seed))) }
func (p *processor) drawInteger(r *javarand.Random, _ uint32) { p.m.Regs[isa.A0] = uint32(r.Int()) }
func (p *processor) drawSingle(r *javarand.Random, _ uint32) {
	p.returnFloat(single, float64(r.Float()))
}
func (p *processor) drawDouble(r *javarand.Random, _ uint32) { p.returnFloat(double, r.Double()) }

func (p *processor) drawBelow(number, bound, _ uint32) error {
	if int32(bound) < 1 {
		return serviceErrorf("service 42 needs an upper bound of at least 1 in $a1, not %d", int32(bound))
	}
	return drawing(func(p *processor, r *javarand.Random, _ uint32) { p.m.Regs[isa.A0] = uint32(r.Below(int32(bound))) })(p, number, bound, 0)
}
