package codegen

import (
	"cmp"
	"slices"

	"perf/internal/core/ir"
)

// pins are the guest's registers that live in the host's at the start of every block of a region.
// Within a block all of the host's registers are one pool.
type pins struct {
	regs    []ir.Reg // by host register
	changed [ir.Regs]bool
}

// choosePins takes the registers that loops use most. Outside a loop, pinning only adds loads and stores.
func choosePins(region *ir.Region, hostRegisters int) *pins {
	const temporaries = 3
	p := &pins{regs: []ir.Reg{FuelRegister: ir.Fuel}}
	var weights [ir.Regs]int
	for _, block := range region.Blocks {
		weight := 1<<(3*min(block.Depth, 6)) - 1
		for _, v := range block.Order {
			for _, arg := range block.Ops[v].Args {
				if op := &block.Ops[arg]; op.Code == ir.Get {
					weights[op.Imm] += weight
				}
			}
		}
		for _, exit := range block.Exits {
			if exit.Block == nil {
				continue
			}
			for _, write := range exit.Writes {
				weights[write.Reg] += weight
				p.changed[write.Reg] = true
			}
		}
	}
	for reg, weight := range weights {
		if reg := ir.Reg(reg); weight > 0 && reg != ir.Fuel && !region.IsFlag(reg) {
			p.regs = append(p.regs, reg)
		}
	}
	slices.SortStableFunc(p.regs[1:], func(a, b ir.Reg) int { return cmp.Compare(weights[b], weights[a]) })
	p.regs = p.regs[:min(len(p.regs), hostRegisters-temporaries)]
	p.changed[ir.Fuel] = true
	return p
}

// completeExits adds to each exit the pinned registers that the block has not written but must pass on,
// so that the allocator treats them like any other value.
func (p *pins) completeExits(block *ir.Block) {
	for _, reg := range p.regs {
		get := ir.Op{Code: ir.Get, Size: 4, Imm: uint32(reg)}
		v := slices.Index(block.Ops, get)
		if v < 0 {
			v, block.Ops = len(block.Ops), append(block.Ops, get)
		}
		for _, exit := range block.Exits {
			written := slices.ContainsFunc(exit.Writes, func(w ir.Write) bool { return w.Reg == reg })
			if !written && (exit.Block != nil || p.changed[reg]) && !ir.IsCarrier(reg) {
				exit.Writes = append(slices.Clip(exit.Writes), ir.Write{Reg: reg, Value: ir.Value(v)})
			}
		}
	}
}
