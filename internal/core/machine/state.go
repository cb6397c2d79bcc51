package machine

import (
	"unsafe"

	"perf/internal/core/ir"
	"perf/internal/core/timing"
	"perf/internal/sys/limits"
)

// State is what engines read and write as they run. It is the start of the arena, one block of memory that
// also holds the guest's, so native code reaches everything from a single register.
type State struct {
	// Slots begins with the guest's registers. The rest is divided between the engines, as below.
	Slots [1 << 16]uint32

	Row    uint32 // where the current calling context's counters start in Counters
	Depth  uint32 // the top of Frames; frame 0 matches no return
	Target uint32 // the computed address, when an engine leaves by an exit that has one

	Attributes uint32 // the distance from a byte of the guest's memory to its attribute

	Table [ir.TableWords]uint32
	Log   [logRecords]timing.Record // of accesses, with rows for contexts; see cache.go

	Links     [linkSlots]uint64 // the address of each entry's native code, or 0
	Transfers [TransferSlots]Transfer
	Frames    [limits.CallDepth]Frame
	Counters  [counterWords]uint64
	Heat      [heatCells]uint32
}

// The division of State.Slots.
const (
	ScratchSlots  = ir.Regs // from here, any engine's own for as long as it runs
	ConstantSlots = 1 << 14 // from here, the interpreter's for good
)

// MemoryStart is where the guest's memory begins in the arena.
const MemoryStart = (uint32(unsafe.Sizeof(State{})) + pageSize - 1) &^ (pageSize - 1)

const (
	counterWords = 4 << 20
	linkSlots    = 1 << 19
)

// Frame remembers a call until its return.
type Frame struct {
	ReturnTo uint32
	Row      uint32
}

// Transfer caches where a computed jump, call or return led, so that native code can go there again by itself.
// The table is searched from TransferHash upward, until the key or an empty place.
type Transfer struct {
	Key   uint64 // the target in the lower half; in the upper, a return's Link, or else the exit's place in Counters
	Code  uint64 // the address of native code, or 0
	Count uint64 // of calls and jumps
	Then  uint32 // the row after a call or a jump; the function that a return expects to come to
	entry uint32
}

// The shape of the table of transfers.
const (
	TransferBits  = 15
	TransferSlots = 1 << TransferBits
	HashFactor    = 0x61c88647
)

// TransferHash is where the search for a transfer starts.
func TransferHash(from, target uint32) uint32 {
	return (from + target) * HashFactor >> (32 - TransferBits)
}

// State returns the state that engines share.
func (m *Machine) State() *State { return m.state }
