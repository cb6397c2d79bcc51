package timing

import (
	"fmt"
	"slices"

	"perf/internal/core/ir"
	"perf/internal/sys/limits"
)

// confidence is an entry of a branch history table.
type confidence uint32

const (
	stronglyNotTaken confidence = iota
	weaklyNotTaken
	weaklyTaken
	stronglyTaken
)

var confidenceNames = []string{"not-taken", "weakly-not-taken", "weakly-taken", "taken"}

// predictorKind is a row of the table of predictors.
type predictorKind struct {
	name string

	// next gives the entry after a branch that was not taken, and after one that was, for each entry before it.
	// A static predictor has none.
	next *[4][2]confidence

	// takes is a static predictor's guess.
	takes func(backward bool) bool
}

var predictorKinds = []predictorKind{
	{name: "1-bit", next: &[4][2]confidence{{0, 3}, {0, 3}, {0, 3}, {0, 3}}},
	{name: "2-bit-saturating", next: &[4][2]confidence{{0, 1}, {0, 2}, {1, 3}, {2, 3}}},
	{name: "2-bit-hysteresis", next: &[4][2]confidence{{0, 1}, {0, 3}, {0, 3}, {2, 3}}}, // two misses flip it, and two more flip it back
	{name: "not-taken", takes: func(bool) bool { return false }},
	{name: "taken", takes: func(bool) bool { return true }},
	{name: "backward-taken", takes: func(backward bool) bool { return backward }},
}

// Predictor guesses which way each branch goes. Its table is the machine's, which IR reads and writes.
type Predictor struct {
	predictorKind
	entries        uint32
	initial        confidence
	penalty, usual uint8
}

const usualEntries = 16

// ParsePredictor reads the value of --predictor. usualPenalty is what a taken branch loses without one.
func ParsePredictor(text string, usualPenalty uint8) (*Predictor, error) {
	presets := map[string]string{"mars": "kind=1-bit"} // what MARS's BHT Simulator starts with
	var names []string
	for _, kind := range predictorKinds {
		names = append(names, kind.name)
		presets[kind.name] = "kind=" + kind.name
	}
	s := readSpec(text, []string{"kind", "entries", "initial", "penalty"}, presets)
	p := &Predictor{
		predictorKind: predictorKinds[s.choice("kind", names...)],
		entries:       s.number("entries", usualEntries, 1, ir.TableWords),
		initial:       confidence(s.choice("initial", confidenceNames...)),
		penalty:       uint8(s.number("penalty", uint32(usualPenalty), 0, limits.Latency)),
		usual:         usualPenalty,
	}
	if p.next == nil && (s.values["entries"] != "" || s.values["initial"] != "") {
		s.failf("%s has no table, so it takes neither entries nor initial", p.name)
	}
	if p.name == "1-bit" && slices.Contains([]confidence{weaklyNotTaken, weaklyTaken}, p.initial) {
		s.failf("one bit is never weak: initial is not-taken or taken")
	}
	return p, s.err
}

// String is the predictor as its flag would take it.
func (p *Predictor) String() string {
	text := "kind=" + p.name
	if p.next != nil {
		text += fmt.Sprintf(",entries=%d,initial=%s", p.entries, confidenceNames[p.initial])
	}
	if p.penalty != p.usual {
		text += fmt.Sprint(",penalty=", p.penalty)
	}
	return text
}

// likely returns the guess under which a branch is lifted first: a static predictor's own, or else what a table tends to learn.
func (p *Predictor) likely(op *Op) (taken bool) {
	backward := op.Target <= op.Address
	if p.takes != nil {
		return p.takes(backward)
	}
	return backward
}

func (p *Predictor) index(op *Op) uint32 { return op.Address / 4 % p.entries }

// entry reads a branch's entry. The table holds its difference from the initial one, so that a table of zeros is a fresh one.
func (p *Predictor) entry(b *ir.Builder, op *Op) ir.Value {
	return b.Xor(b.GetTable(p.index(op)), b.Const(uint32(p.initial)))
}

// disagrees gives 1 if the table's guess is not the likely one.
func (p *Predictor) disagrees(b *ir.Builder, op *Op) ir.Value {
	guess := b.Shr(p.entry(b, op), b.Const(1))
	return b.Xor(guess, b.Const(ir.Bit(p.likely(op))))
}

// train updates a branch's entry at once. taken is 0 or 1.
func (p *Predictor) train(b *ir.Builder, op *Op, taken ir.Value) {
	var packed uint32 // the whole of next, four bits for each entry and two for each outcome
	for before, after := range p.next {
		packed |= uint32(after[0]^p.initial|(after[1]^p.initial)<<2) << (4 * before)
	}
	place := b.Add(b.Shl(p.entry(b, op), b.Const(2)), b.Shl(taken, b.Const(1)))
	b.PutTable(p.index(op), b.AndConst(b.Shr(b.Const(packed), place), 3))
}
