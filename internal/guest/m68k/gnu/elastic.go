package gnu

import (
	"perf/internal/guest/m68k/encode"
	"perf/internal/source"
)

// ladder lists the ever longer forms of an instruction. The last reaches any address.
type ladder struct{ rungs []rung }

type rung struct {
	reach int64 // from -reach to reach-1
	extra int64 // bytes more than the first rung
	build func(first instruction, late int) []instruction
}

const (
	byteReach = 1 << 7
	wordReach = 1 << 15
)

var (
	plainJump       = &ladder{[]rung{{byteReach, 0, unchanged}, {wordReach, 2, asWord}, {0, 4, asJump}}}
	conditionalJump = &ladder{[]rung{{byteReach, 0, unchanged}, {wordReach, 2, asWord}, {0, 6, branchOverJump}}}
	countedLoop     = &ladder{[]rung{{wordReach, 0, unchanged}, {0, 8, loopThroughJump}}}
	nearAddress     = &ladder{[]rung{{wordReach, 0, unchanged}, {0, 2, asAbsolute}}}
)

func unchanged(in instruction, _ int) []instruction { return []instruction{in} }

func asWord(in instruction, _ int) []instruction {
	in.size = encode.Word
	return []instruction{in}
}

func asAbsolute(in instruction, late int) []instruction {
	in.operands[late].Mode = encode.AbsoluteLong
	return []instruction{in}
}

func asJump(in instruction, _ int) []instruction {
	return []instruction{jump(jumps[in.mnemonic], *in.last())}
}

const jumpBytes = 6

func branchOverJump(in instruction, _ int) []instruction {
	return []instruction{hop(opposite(in.mnemonic)), jump("jmp", *in.last())}
}

func loopThroughJump(in instruction, _ int) []instruction {
	target := *in.last()
	in.last().Operand = encode.Operand{Mode: encode.Target, Value: 4} // over its own displacement and the hop
	return []instruction{in, hop("bra"), jump("jmp", target)}
}

func jump(mnemonic string, target operand) instruction {
	target.Mode = encode.AbsoluteLong
	return instruction{mnemonic: mnemonic, operands: []operand{target}}
}

// hop is a short branch over a jump.
func hop(mnemonic string) instruction {
	return instruction{mnemonic, encode.Byte, []operand{{Operand: encode.Operand{Mode: encode.Target, Value: jumpBytes}}}}
}

// elastic is an instruction that grows until it reaches its target.
type elastic struct {
	instruction
	rungs    []rung // those still possible; the first is the present one
	late     int    // the operand that names the target
	pc       int64  // the offset that the distance counts from
	shortest int64
	solid    int   // what the section's counter read after it
	near     value // the target as a label and an offset, if its distance can be known
}

func newElastic(in instruction, code *encode.Code, l *ladder, solid int) *elastic {
	e := &elastic{instruction: in, rungs: l.rungs, shortest: int64(len(code.Bytes())), solid: solid}
	for _, f := range code.Fixups() {
		if f.Field.Relative() {
			e.late, e.pc = f.Operand, int64(f.PC)
		}
	}
	return e
}

func (e *elastic) target() value { return e.operands[e.late].value }
func (e *elastic) length() int64 { return e.shortest + e.rungs[0].extra }

// start picks the first rung, once all of the file's symbols are known.
func (e *elastic) start(u *unit, f *fragment) {
	near := anchor(e.target())
	// In ELF, another file may take over a global symbol, so its distance is never trusted.
	if s := near.symbol; s != nil && s.fragment.section == f.section && (u.palm || !e.target().symbol.global) {
		e.near = near
		if e.rungs[0].reach == byteReach && s.solid == e.solid {
			e.rungs = e.rungs[1:] // no short branch goes to the next instruction
		}
		return
	}
	keep := 1
	if u.palm && e.last().Mode == encode.Target && !e.target().known() {
		keep = 2 // the Palm compiler has its assembler assume that everything is within a word's reach
	}
	e.rungs = e.rungs[len(e.rungs)-keep:]
}

// distance is how far the target is under the present layout.
func (e *elastic) distance(f *fragment) int64 {
	return e.near.symbol.address() + e.near.number - f.tailStart() - e.pc
}

func (e *elastic) reach(distance int64) {
	if distance == 0 {
		distance = byteReach // the short form cannot hold 0
	}
	for len(e.rungs) > 1 && (distance < -e.rungs[0].reach || distance >= e.rungs[0].reach) {
		e.rungs = e.rungs[1:]
	}
}

func (e *elastic) measure(f *fragment, moved int64) (int64, *source.Diagnostic) {
	if e.near.symbol == nil {
		return e.length(), nil
	}
	distance := e.distance(f)
	// A target further on has not moved yet in this pass. It will move as we did, unless padding absorbs that.
	if ahead := e.near.symbol.fragment; moved != 0 && ahead.index > f.index {
		if moved < 0 || ahead.region == f.region {
			distance += moved
		} else if distance < 0 {
			return e.length(), nil
		}
	}
	e.reach(distance)
	return e.length(), nil
}

func (e *elastic) emit(u *unit, f *fragment) *source.Diagnostic {
	for _, in := range e.rungs[0].build(e.instruction, e.late) {
		code, err := in.encode()
		if err != nil {
			return err
		}
		u.appendCode(f, &in, &code, f.site)
	}
	return u.reader.Emit(e.rungs[0].extra)
}
