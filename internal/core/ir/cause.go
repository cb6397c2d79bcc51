package ir

// Cause is a reason why an instruction takes time.
type Cause struct {
	Name string // as a report shows it: "base", "addressing mode", "load-use stall"
	Kind CauseKind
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
func (k CauseKind) Cause(name string) Cause { return Cause{name, k} }
