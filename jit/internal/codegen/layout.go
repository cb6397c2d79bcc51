package codegen

import (
	"math/bits"
	"unsafe"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/core/timing"
)

// The layout of the machine's State, in bytes, as the Go compiler has it.
const (
	FuelAt      = 4 * uint32(ir.Fuel)
	SavedAt     = 4 * SavedRegisters
	RowAt       = uint32(unsafe.Offsetof(machine.State{}.Row))
	DepthAt     = uint32(unsafe.Offsetof(machine.State{}.Depth))
	CountersAt  = uint32(unsafe.Offsetof(machine.State{}.Counters))
	FunctionAt  = CountersAt + 4 // the upper half of a row's first word
	HeatAt      = uint32(unsafe.Offsetof(machine.State{}.Heat))
	LinksAt     = uint32(unsafe.Offsetof(machine.State{}.Links))
	TransfersAt = uint32(unsafe.Offsetof(machine.State{}.Transfers))

	FrameSize     = uint32(unsafe.Sizeof(machine.Frame{}))
	FrameReturnAt = framesAt + uint32(unsafe.Offsetof(machine.Frame{}.ReturnTo))
	FrameRowAt    = framesAt + uint32(unsafe.Offsetof(machine.Frame{}.Row))
	framesAt      = uint32(unsafe.Offsetof(machine.State{}.Frames))
)

// The layout of one of its Transfers.
const (
	TransferSize  = uint32(unsafe.Sizeof(machine.Transfer{}))
	TransferKey   = uint32(unsafe.Offsetof(machine.Transfer{}.Key))
	TransferCode  = uint32(unsafe.Offsetof(machine.Transfer{}.Code))
	TransferCount = uint32(unsafe.Offsetof(machine.Transfer{}.Count))
	TransferThen  = uint32(unsafe.Offsetof(machine.Transfer{}.Then))
)

// The layout of its Log, and of one record.
const (
	LogAt      = uint32(unsafe.Offsetof(machine.State{}.Log))
	LogAddress = uint32(unsafe.Offsetof(timing.Record{}.Address))
	LogPort    = uint32(unsafe.Offsetof(timing.Record{}.Port))
	LogRow     = uint32(unsafe.Offsetof(timing.Record{}.Context))
)

func tableWord(index uint32) Location {
	return Location{InSlot, uint32(unsafe.Offsetof(machine.State{}.Table)/4) + index}
}

// The JIT's use of the scratch slots.
const (
	SavedRegisters = machine.ScratchSlots
	HostSlot       = SavedRegisters + Spare // the host's own
	spillSlots     = HostSlot + 1
)

// computedTarget is where an exit puts its computed address.
var computedTarget = Location{InSlot, uint32(unsafe.Offsetof(machine.State{}.Target) / 4)}

// TargetOf is where the address that an exit leads to is, once the exit has made its writes.
func TargetOf(exit *ir.Exit) Location {
	if exit.Target != ir.None {
		return computedTarget
	}
	return Location{Constant, exit.To.PC}
}

// ConstantPlace returns the place in the arena of an access to an address on the bus, if it is aligned and in a window.
func ConstantPlace(op *ir.Op, address uint32, windows []machine.Window) (place uint32, ok bool) {
	for _, w := range windows {
		if at := address - w.Base; uint64(at)+uint64(op.Size) <= uint64(w.Size) && at%uint32(op.Offset) == 0 {
			return w.Offset + at, true
		}
	}
	return 0, false
}

// offsetMask returns the bits that must be clear in an access's offset into a window,
// if one such test can check both range and alignment. It gives up only the window's overhang.
func offsetMask(op *ir.Op, w machine.Window) (mask uint32, ok bool) {
	size, align := uint32(op.Size), uint32(op.Offset)
	power := uint32(1) << (bits.Len32(w.Size) - 1)
	return ^(power - 1) | (align - 1), align > 1 && w.Size-power <= machine.Overhang && power-align+size <= w.Size
}
