package ir

// Cause is a reason why an instruction takes time.
type Cause struct {
	Name string // as a report shows it: "base", "addressing mode", "load-use stall"
	Kind CauseKind

	Awaits   Awaited
	Producer uint32 // the address of the instruction, if it is AnInstruction that is awaited
}

// Awaited says what a stall waits for.
type Awaited uint8

// What can be awaited.
const (
	Nothing Awaited = iota
	AnInstruction
	ThePrevious // whichever instruction ran just before
)

// For returns the cause as a wait for the instruction at an address.
func (c Cause) For(producer uint32) Cause {
	c.Awaits = AnInstruction
	c.Producer = producer
	return c
}

// ForPrevious returns the cause as a wait for the instruction that ran before.
func (c Cause) ForPrevious() Cause {
	c.Awaits = ThePrevious
	return c
}

// CauseKind groups the causes of every guest and cycle model, so that nobody need interpret their names.
// The stalls are the textbooks' three hazards, and the wait for memory.
type CauseKind uint8

// The kinds of cause.
const (
	Work            CauseKind = iota // the instruction's own fetching, decoding and executing
	DataStall                        // waiting for an earlier instruction's result
	ControlStall                     // filling the pipeline: at the start, and after a jump or a misprediction
	StructuralStall                  // waiting for a unit that is busy
	MemoryStall                      // waiting for memory longer than an ordinary access takes
)

var causeKindNames = [...]string{"work", "data stall", "control stall", "structural stall", "memory stall"}

func (k CauseKind) String() string { return causeKindNames[k] }

// Cause returns the cause of this kind that has a name.
func (k CauseKind) Cause(name string) Cause { return Cause{Name: name, Kind: k} }
