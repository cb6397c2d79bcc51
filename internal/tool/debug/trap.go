package debug

import (
	"math"
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

// A search runs on the engines. The instructions that could end it are lifted with a call to the session,
// which is made only while a register says that a search is on. So a replay passes breakpoints at full speed.

// Two registers that no guest has.
const (
	freeCount ir.Reg = 252 // see Moment
	armed     ir.Reg = 251
)

const anyDepth = math.MaxInt

// trap is what a search looks for.
type trap struct {
	// goal says at which addresses the search ends, if there are no more than depth calls in progress. It may be nil.
	goal  func(address uint32) bool
	depth int

	// everyRound lets a goal be met between the rounds of an instruction that repeats.
	everyRound bool

	// written, if set, ends the search after any write to it, even of the value that it had.
	// A canvas is not written by instructions, so a pixel of one must change, and to the colour given.
	written *Spot
	colour  uint64

	breakpoints, watches bool
}

type trapping struct {
	breakpoints map[uint32]bool
	watches     []Spot

	hooked *trap // what has hooks in the code, besides the breakpoints and watches; may be nil
	active *trap // nil unless a search is on

	slicing bool // the engines are running
	stepped bool // they are not, and the last instruction is known

	spots   []Spot // that the active trap follows
	values  []uint64
	tripped *Spot // by the instruction that has just run
}

// SetBreakpoints replaces the breakpoints. Each stops a run wherever its line begins.
func (s *Session) SetBreakpoints(places []Place) {
	s.breakpoints = map[uint32]bool{}
	for _, place := range places {
		for _, span := range s.code[place] {
			s.breakpoints[span.Address] = !s.inside[span.Address]
		}
	}
	s.Relift()
}

// SetWatches replaces the registers and cells at whose changes a run stops.
func (s *Session) SetWatches(spots []Spot) error {
	var watches []Spot
	for _, spot := range spots {
		if err := s.validate(spot); err != nil {
			return err
		}
		watches = append(watches, s.inMemory(spot))
	}
	s.watches = watches
	s.Relift()
	return nil
}

// hook gives a trap, or nil, its calls in the code. That costs all the compiled code, so short searches do without.
func (s *Session) hook(t *trap) {
	if t != nil && t.goal == nil && t.written == nil {
		t = nil
	}
	if t != s.hooked {
		s.hooked = t
		s.Relift()
	}
}

// arm starts a search from the present, and returns the function that ends it.
func (s *Session) arm(t *trap) (disarm func()) {
	s.active, s.tripped = t, nil
	s.spots, s.values = nil, nil
	if t.watches {
		s.spots = slices.Clone(s.watches)
	}
	if t.written != nil {
		s.spots = append(s.spots, *t.written)
		s.hook(t)
	}
	var unwatch []func()
	for _, spot := range s.spots {
		s.values = append(s.values, s.read(spot))
		if spot.Kind == Cell {
			unwatch = append(unwatch, s.Watch(s.byteAddress(spot), uint32(spot.Size), func(uint32, uint8, uint32) error {
				s.wrote(spot)
				return nil
			}))
		}
	}
	return func() {
		for _, stop := range unwatch {
			stop()
		}
		s.active, s.spots = nil, nil
	}
}

// wrote hears of a write that may end the search.
func (s *Session) wrote(spot Spot) {
	i := slices.Index(s.spots, spot)
	if i < 0 {
		return
	}
	value := s.read(spot)
	hit := value != s.values[i]
	s.values[i] = value
	if t := s.active; t.written != nil && *t.written == spot {
		hit = spot.Kind != Pixel || hit && value == t.colour
	}
	if hit {
		s.tripped = &spot
		s.Pause()
	}
}

// resuming reports whether the instruction here has begun already: it repeats, or a device has had its turn before it.
func (s *Session) resuming() bool {
	last := s.Last()
	return s.stepped && last != nil && last.Address == s.PC().PC && last.Counts[1] == 0
}

// arrival says whether the present instruction ends a search.
func (s *Session) arrival(t *trap) ReasonKind {
	address := s.PC().PC
	switch {
	case s.resuming() && !t.everyRound:
		return moving
	case t.breakpoints && s.breakpoints[address]:
		return AtBreakpoint
	case t.goal != nil && s.Depth() <= t.depth && t.goal(address):
		return Arrived
	}
	return moving
}

type decorator struct{ *Session }

func (d decorator) Before(b *ir.Builder, at ir.Key) {
	if t := d.hooked; !d.breakpoints[at.PC] && (t == nil || t.goal == nil || !t.goal(at.PC)) {
		return
	}
	b.InvokeIf(b.Get(armed), &ir.Helper{Name: "breakpoint", Run: func(_, _, _ uint32) (uint32, error) {
		if d.slicing && d.active != nil && d.arrival(d.active) != moving {
			return 0, machine.ErrPaused
		}
		return 0, nil
	}})
}

func (d decorator) After(b *ir.Builder, _ ir.Key) {
	in := b.Instruction()
	spots := d.watches
	if d.hooked != nil && d.hooked.written != nil {
		spots = append(slices.Clone(spots), *d.hooked.written)
	}
	for _, op := range slices.Clone(in.Ops) {
		for _, spot := range spots {
			d.report(b, op, spot)
		}
	}
	if least, _ := in.Range(); least == 0 {
		b.Put(freeCount, b.AddConst(b.Get(freeCount), 1))
	}
}

// report makes an instruction tell the session if one of its operations has written a register or a canvas.
func (d decorator) report(b *ir.Builder, op ir.Op, spot Spot) {
	writes := func(uint32) bool { return true }
	condition, selector := ir.None, ir.None
	switch {
	case op.Code == ir.Put && spot.Kind == Register && ir.Reg(op.Imm) == spot.Reg:
	case op.Code == ir.Invoke && spot.Kind == Pixel && op.Args[0] == ir.None:
	case op.Code == ir.Invoke && spot.Kind == Register && b.Instruction().Calls[op.Imm].Helper.Writes.Touches(spot.Reg):
		call := b.Instruction().Calls[op.Imm]
		condition, selector = op.Args[0], call.Args[0]
		writes = func(selector uint32) bool {
			_, written := call.Helper.Touches(selector)
			return written.Touches(spot.Reg)
		}
	default:
		return
	}
	isOn := b.Get(armed)
	if condition != ir.None {
		isOn = b.Select(condition, isOn, b.Const(0))
	}
	b.InvokeIf(isOn, &ir.Helper{Name: "watch", Run: func(selector, _, _ uint32) (uint32, error) {
		if writes(selector) {
			d.wrote(spot)
		}
		return 0, nil
	}}, selector)
}
