package assembler

import (
	"maps"
	"math"
	"slices"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest/lc3/isa"
	"perf/internal/source"
)

func (a *assembly) encode() {
	for _, s := range a.statements {
		if a.log.Stopped() {
			return
		}
		if s.label.present() && len(a.unit.blocks) > 0 && a.unit.next() < isa.MemoryWords {
			name := strings.TrimSuffix(s.label.text, ":")
			a.unit.symbols = append(a.unit.symbols, asm.Symbol{Name: name, Address: a.unit.next(), Pos: a.pos(s, s.label)})
		}
		switch {
		case s.broken:
		case s.form != nil:
			a.emit(s, a.instruction(s))
		case s.is(orig):
			a.begin(s)
		case s.is(fill):
			a.emit(s, a.filling(s))
		case s.is(blkw):
			a.emit(s, a.block(s)...)
		case s.is(stringz):
			a.emit(s, append(s.operands[0].words, 0)...)
		}
	}
}

func (a *assembly) begin(s *statement) {
	if len(a.unit.blocks) > 0 && a.Dialect == PennSim {
		a.errorf(s, s.mnemonic, "PennSim allows one .ORIG in a file, before everything else").
			WithHint("put each block in a file of its own, and give all the files to perf")
	}
	a.checkStrictly(s, 0, math.MaxUint16)
	a.unit.blocks = append(a.unit.blocks, block{origin: uint16(s.operands[0].value)})
}

func (a *assembly) emit(s *statement, words ...uint16) {
	if len(words) == 0 || a.failed && len(a.unit.blocks) == 0 {
		return
	}
	if len(a.unit.blocks) == 0 {
		a.warnf(s, s.mnemonic, "there is no .ORIG, so PennSim takes this line's word, x%04X, as the address to load the rest at", words[0]).
			WithHint("start the file with .ORIG x3000")
		a.unit.blocks = append(a.unit.blocks, block{origin: words[0]})
		a.emit(s, words[1:]...)
		return
	}
	b, from := &a.unit.blocks[len(a.unit.blocks)-1], a.unit.next()
	b.spans = append(b.spans, asm.Span{Address: from, Size: uint32(len(words)), Pos: a.pos(s, s.mnemonic), Code: s.form != nil})
	b.words = append(b.words, words...)
	if from <= isa.DeviceBase && a.unit.next() > isa.DeviceBase || from > isa.DeviceBase && len(b.spans) == 1 {
		a.warnf(s, s.mnemonic, "this reaches the device registers: nothing is loaded at xFE00 or above")
	}
}

// checkStrictly holds a directive's number to a range. PennSim keeps the low 16 bits of anything.
func (a *assembly) checkStrictly(s *statement, least, greatest int) {
	if operand := s.operands[0]; a.Dialect != PennSim && (operand.value < least || operand.value > greatest) {
		a.errorf(s, operand, "%s is out of range: %s takes %d to %d", operand.shown(), s.mnemonic.name, least, greatest)
	}
}

func (a *assembly) block(s *statement) []uint16 {
	least := 0
	if a.Dialect == LC3Tools {
		least = 1
	}
	a.checkStrictly(s, least, math.MaxUint16)
	filling := uint16(0)
	if len(s.operands) == 2 {
		filling = uint16(s.operands[1].value)
	}
	return slices.Repeat([]uint16{filling}, max(s.size(), 0))
}

// asBits reads a number as lc3as does: x1F and xFFFF are both -1 in a field of five bits. So is #31, but that is taken
// only as the mask of an AND, since anywhere else it is a slip that would go on to give wrong sums.
func (a *assembly) asBits(s *statement, operand token, field isa.Field) int {
	value := int(int16(operand.value))
	decimal := !strings.ContainsAny(operand.name, "XB")
	switch {
	case field.Kind == isa.Unsigned || operand.value > math.MaxUint16 || decimal && s.form.Op != isa.And:
		return operand.value
	case value>>(field.Width-1) != 1:
		return value
	}
	value -= 1 << field.Width
	if decimal {
		a.warnf(s, operand, "%s sets the sign of its five bits, so the mask is x%04X", operand.shown(), uint16(value)).
			WithHint("put the number in a .FILL, and LD it into a register first")
	}
	return value
}

func (a *assembly) filling(s *statement) uint16 {
	if s.operands[0].kind == number && a.labels[a.key(s.operands[0])] == nil {
		a.checkStrictly(s, math.MinInt16, math.MaxUint16)
		return uint16(s.operands[0].value)
	}
	address, _ := a.resolve(s, s.operands[0])
	return uint16(address)
}

func (a *assembly) instruction(s *statement) uint16 {
	bits := s.form.Bits
	for i, field := range s.form.Fields {
		operand := s.operands[i]
		value := operand.value
		if operand.kind == number && a.isTextbooks() {
			value = a.asBits(s, operand, field)
		}
		if operand.kind == word || field.Kind == isa.Relative && a.labels[a.key(operand)] != nil {
			address, ok := a.resolve(s, operand)
			if !ok {
				break
			}
			value = address - (s.address + 1)
		}
		if least, greatest := field.Range(); value < least || value > greatest {
			a.explainRange(s, operand, field, value)
			break
		}
		bits |= field.Place(value)
	}
	return bits
}

func (a *assembly) resolve(s *statement, operand token) (int, bool) {
	target := a.labels[a.key(operand)]
	switch {
	case target != nil && target.address != nowhere:
		target.used = true
		return target.address, true
	case a.doubtful[operand.name], target != nil && a.statements[0].broken: // the error is already reported
	case target != nil:
		a.errorf(s, operand, "the label %s has no address", operand.shown()).
			WithHint("define it on a line after the .ORIG").WithNote(a.pos(target.statement, target.label), "it is defined here")
	default:
		d := a.errorf(s, operand, "there is no label %s", operand.shown())
		if near := a.labels[source.Closest(a.key(operand), maps.Keys(a.labels))]; near != nil {
			d.Hint = source.DidYouMean(strings.TrimSuffix(near.label.text, ":"))
		} else {
			d.Hint = a.respell(operand)
		}
	}
	return 0, false
}
