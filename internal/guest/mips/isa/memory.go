package isa

// MARS's default memory map.
const (
	SegmentSize = 4 << 20 // of each of the five segments

	TextBase       = 0x00400000
	ExternBase     = 0x10000000 // where the data segment begins
	GlobalPointer  = 0x10008000
	DataBase       = 0x10010000
	HeapBase       = 0x10040000
	DataEnd        = ExternBase + SegmentSize
	StackBase      = 0x7fc00000
	StackPointer   = 0x7fffeffc
	KernelTextBase = 0x80000000
	Handler        = 0x80000180
	KernelDataBase = 0x90000000
	DeviceBase     = 0xffff0000
	DeviceSize     = 1 << 16
)

// IsText reports whether instructions may lie at an address.
func IsText(address uint32) bool {
	return address-TextBase < SegmentSize || address-KernelTextBase < SegmentSize
}

// isData reports whether loads and stores may reach an address.
func isData(address uint32) bool {
	return address-ExternBase < SegmentSize || address-StackBase < SegmentSize ||
		address-KernelDataBase < SegmentSize || address >= DeviceBase
}

// FitsData reports whether size bytes at an address, at least one, lie within a segment of data.
func FitsData(address, size uint32) bool {
	last := address + size - 1
	return size <= SegmentSize && last >= address && isData(address) && isData(last)
}
