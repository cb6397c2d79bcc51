package irvine

import "math"

// The memory that HeapAlloc hands out. All heaps share it.
const (
	HeapBase = 0x01000000
	HeapSize = 32 << 20
)

const (
	processHeap   = HeapBase
	heapAlignment = 8
	zeroMemory    = 8 // a flag of HeapAlloc
)

// heap reuses a freed block only for another of its size, which is what lists and trees need.
type heap struct {
	next   uint32
	blocks map[uint32]uint32   // the size asked for, by address
	freed  map[uint32][]uint32 // addresses, by room
}

func roomFor(size uint32) uint32 { return (max(size, 1) + heapAlignment - 1) &^ (heapAlignment - 1) }

func (r *Runtime) allocate(flags, size uint32) (address uint32) {
	room := roomFor(size)
	switch free := r.freed[room]; {
	case size > HeapSize:
		return 0
	case len(free) > 0:
		address, r.freed[room] = free[len(free)-1], free[:len(free)-1]
		if flags&zeroMemory != 0 {
			r.storeBytes(address, string(make([]byte, size)))
		}
	case r.next+heapAlignment+room > HeapBase+HeapSize:
		return 0
	default:
		address = r.next + heapAlignment // Windows keeps a header there, so a small overrun harms no neighbour
		r.next = address + room
	}
	r.blocks[address] = size
	return address
}

func (h *heap) free(address uint32) bool {
	size, ok := h.blocks[address]
	if ok {
		delete(h.blocks, address)
		h.freed[roomFor(size)] = append(h.freed[roomFor(size)], address)
	}
	return ok || address == 0
}

func (h *heap) sizeOf(address uint32) uint32 {
	if size, ok := h.blocks[address]; ok {
		return size
	}
	return math.MaxUint32
}
