package limits

// Work is what a program has the host do for it. A unit is about a nanosecond of a server's core, but it is counted,
// never timed, so that it runs out at the same instruction on every engine and host.
const (
	DefaultWork = 20_000_000_000 // of a run outside a lab

	// SubmissionWork is shared by a lab's cases, of which each may spend a part of what is left.
	// ReservedWork is split evenly among them besides, so that none goes without.
	SubmissionWork = 1_200_000_000
	ReservedWork   = 300_000_000
	LeastCaseWork  = 100_000

	// OrdinaryCaseCycles is the largest budget of a case for which that is enough. A lab with more gets more, in proportion.
	OrdinaryCaseCycles = 20_000_000
)

// The prices.
const (
	SlowStepPrice     = 200 // a helper's call, a probe, a return that matches no call, a byte stored into code
	DevicePrice       = 700
	HandledFaultPrice = 1000
	RecordedCallPrice = 2000 // of a lab's stub
	MemoryPrice       = 20   // a service's access to memory
	ConsoleBytePrice  = 100
	FileBytePrice     = 2
	FileNamePrice     = 5000
	PixelPrice        = 2
	PagePrice         = 3000       // a case's first store into a page, which is saved and restored
	DecodingPrice     = 3000       // a run of an instruction that has been stored to
	CodePagePrice     = 15_000_000 // the first run of a page of data

	ScriptStepPrice   = 30   // of a dialogue
	ScriptTurnPrice   = 3000 // likewise
	ScriptOutputPrice = 200  // a byte of output that a dialogue or a check will read
)
