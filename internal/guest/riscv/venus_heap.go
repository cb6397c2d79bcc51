package riscv

import (
	"fmt"
	"maps"
	"slices"

	"perf/internal/guest/mars/service"
	"perf/internal/guest/riscv/isa"
	"perf/internal/sys/limits"
)

// blocks is the state of Venus's malloc. Ours keeps no headers in the heap, so its addresses are not Venus's.
type blocks struct {
	taken map[uint32]uint32   // sizes, by address
	freed map[uint32][]uint32 // addresses, by size
}

func (b blocks) clone() blocks {
	clone := blocks{maps.Clone(b.taken), maps.Clone(b.freed)}
	for size, addresses := range b.freed {
		clone.freed[size] = slices.Clone(addresses)
	}
	return clone
}

// grow returns the start of some more bytes of heap, or 0 if there is no room.
func (p *processor) grow(bytes uint32) uint32 {
	start := p.m.Regs[heapEnd]
	if bytes > p.memory.Data.End()-start {
		return 0
	}
	p.m.Regs[heapEnd] += bytes
	return start
}

func (p *processor) extendHeap(bytes, _, _ uint32) error {
	if int32(bytes) < 0 {
		return nil
	}
	start := p.grow(bytes)
	if start == 0 {
		return service.Errorf("service 9 cannot allocate %d bytes: only %d are left on the heap", bytes, p.memory.Data.End()-p.m.Regs[heapEnd])
	}
	p.host.Return(start)
	return nil
}

// manageHeap is the function of C's that a6 chooses.
func (p *processor) manageHeap(first, second, _ uint32) error {
	const malloc, calloc, realloc, free, count = 1, 2, 3, 4, 5
	var result uint32
	var err error
	switch function := p.m.Regs[isa.A6]; function {
	case malloc:
		result = p.malloc(uint64(first))
	case calloc:
		result = p.malloc(uint64(first) * uint64(second))
		err = p.m.StoreBytes(result, make([]byte, p.blocks.taken[result]))
	case realloc:
		result, err = p.realloc(first, second)
	case free:
		p.free(first)
		return nil
	case count:
		result = uint32(len(p.blocks.taken))
	default:
		return p.m.Console.Print(fmt.Sprintf("Invalid clib ecall %d", int32(function)))
	}
	if err == nil {
		p.host.Return(result)
	}
	return err
}

func (p *processor) malloc(bytes uint64) (address uint32) {
	if bytes == 0 || bytes > uint64(p.memory.Data.Size) || len(p.blocks.taken) >= limits.HeapBlocks {
		return 0
	}
	if p.blocks.taken == nil {
		p.blocks = blocks{map[uint32]uint32{}, map[uint32][]uint32{}}
	}
	size := (uint32(bytes) + 3) &^ 3
	if freed := p.blocks.freed[size]; len(freed) > 0 {
		address, p.blocks.freed[size] = freed[len(freed)-1], freed[:len(freed)-1]
	} else {
		p.grow(-p.m.Regs[heapEnd] % 4)
		address = p.grow(size)
	}
	if address != 0 {
		p.blocks.taken[address] = size
	}
	return address
}

func (p *processor) free(address uint32) {
	if size, ok := p.blocks.taken[address]; ok {
		delete(p.blocks.taken, address)
		p.blocks.freed[size] = append(p.blocks.freed[size], address)
	} else if address != 0 {
		p.warnOnce(p.m.PC().PC, "this frees what malloc has not given, or has been freed already", "nothing is freed")
	}
}

func (p *processor) realloc(old, bytes uint32) (uint32, error) {
	address := p.malloc(uint64(bytes))
	if address == 0 && bytes != 0 {
		return 0, nil
	}
	kept, err := p.m.LoadBytes(old, min(bytes, p.blocks.taken[old]))
	if err != nil {
		return 0, err
	}
	p.free(old)
	return address, p.m.StoreBytes(address, kept)
}
