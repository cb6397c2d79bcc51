package ir

// AccessKind is what an access does.
type AccessKind uint8

// The kinds of access.
const (
	Fetching AccessKind = iota
	Reading
	Writing
)

// Access is one look-up that an instruction makes in a cache.
type Access struct {
	Kind    AccessKind
	Size    uint8
	Address Value // in bytes
	Unless  Value // if present and not 0, the look-up does not happen
	After   Value // the operation that it follows, which places it before or after a helper's own

	// Port is the machine's number for it in the log, and is never 0.
	Port uint32
}

// LogEnd is a register that no guest has: how many bytes of the machine's log of accesses are filled.
// An engine only writes the log. The machine puts it through the caches whenever it regains control.
const LogEnd Reg = 253

// LogRecordBytes is the size of one entry of that log.
const LogRecordBytes = 12

// TableWords is the size of the machine's table, in which a branch predictor keeps its history.
const TableWords = 4096

// Touch describes one look-up, for an instruction whose loads and stores are not what a cache should see.
// Once a lifter has called it, those count for nothing.
func (b *Builder) Touch(kind AccessKind, size uint8, address, unless Value) {
	last := Value(len(b.in.Ops) - 1)
	b.in.Accesses = append(b.in.Accesses, Access{Kind: kind, Size: size, Address: address, Unless: unless, After: last})
}

// GetTable reads a word of the machine's table, which starts as zeros. It does not see the same instruction's PutTable.
func (b *Builder) GetTable(index uint32) Value { return b.emit(Op{Code: GetTable, Imm: index}) }

// PutTable writes one, once the instruction has run to its end.
func (b *Builder) PutTable(index uint32, v Value) {
	b.emit(Op{Code: PutTable, Imm: index, Args: Args{v}})
}
