package gnu

import (
	"errors"
	"slices"

	"perf/internal/guest/m68k/encode"
	"perf/internal/source"
)

// instruction is an instruction with the expressions behind its operands.
type instruction struct {
	mnemonic string
	size     encode.Size
	operands []operand
}

// plain drops the expressions. The room keeps the common case off the heap.
func (in *instruction) plain(room *[2]encode.Operand) encode.Instruction {
	operands := room[:0]
	for i := range in.operands {
		operands = append(operands, in.operands[i].Operand)
	}
	return encode.Instruction{Mnemonic: in.mnemonic, Size: in.size, Operands: operands}
}

func (in *instruction) exists() bool { return in.plain(new([2]encode.Operand)).Exists() }

// tryMode changes an operand's mode if the instruction allows it.
func (in *instruction) tryMode(o *operand, mode encode.Mode) bool {
	before := o.Mode
	o.Mode = mode
	if in.exists() {
		return true
	}
	o.Mode = before
	return false
}

func (in *instruction) last() *operand { return &in.operands[len(in.operands)-1] }

func (in *instruction) encode() (encode.Code, *source.Diagnostic) {
	code, err := in.plain(new([2]encode.Operand)).Encode()
	if err != nil {
		d := encodingError(err)
		if e, ok := errors.AsType[*encode.Error](err); ok && e.Operand != 0 {
			d.Pos.Column = in.operands[e.Operand-1].text.column
		}
		return code, d
	}
	for _, f := range code.Fixups() {
		if f.Field == encode.Quick || f.Field == encode.ShiftCount || f.Field == encode.TrapNumber {
			o := in.operands[f.Operand]
			return code, notKnownYet(o.text, o.value)
		}
	}
	return code, nil
}

func (u *unit) instruction(s spelling, arguments phrase) *source.Diagnostic {
	u.operands = u.operands[:0]
	for item := range arguments.items {
		if len(u.operands) > 2 {
			break // enough for the error
		}
		o, err := u.operand(item)
		if err != nil {
			return err
		}
		u.operands = append(u.operands, o)
	}
	in := instruction{s.mnemonic, s.size, u.operands}
	stretch := u.choose(&in, s.elastic)
	code, err := in.encode()
	if err != nil {
		return explainOperands(err, &in, arguments)
	}
	section := u.current.section
	if section.class == bss {
		return notInBSS()
	}
	if err := u.reader.Emit(int64(len(code.Bytes()))); err != nil {
		return err
	}
	section.hasCode = true
	section.solid++
	if stretch == nil {
		u.appendCode(u.here().fragment, &in, &code, u.site)
		return nil
	}
	in.operands = slices.Clone(in.operands)
	u.endFragment(newElastic(in, &code, stretch, section.solid))
	return nil
}

func (u *unit) appendCode(f *fragment, in *instruction, code *encode.Code, where site) {
	start := len(f.bytes)
	f.bytes = append(f.bytes, code.Bytes()...)
	u.spans = append(u.spans, span{location: location{f, start}, size: len(code.Bytes()), pos: where.pos, code: true})
	for _, late := range code.Fixups() {
		o := &in.operands[late.Operand]
		u.fixups = append(u.fixups, fixup{location{f, start + late.Offset}, late.Field, start + late.PC, o.value, where.at(o.text.column)})
	}
}

// choose makes GNU as's silent rewrites. If the size depends on a distance, it says how the instruction can grow.
func (u *unit) choose(in *instruction, elastic bool) *ladder {
	if len(in.operands) == 0 {
		return nil
	}
	if encode.IsBranch(in.mnemonic) {
		if in.last().Mode == encode.AbsoluteLong {
			return chooseBranch(in, elastic)
		}
		if !elastic || jumps[in.mnemonic] == "" {
			return nil
		}
		in.mnemonic = jumps[in.mnemonic]
	}
	chooseImmediateForm(in)
	var stretch *ladder
	for i := range in.operands {
		switch o := &in.operands[i]; {
		case o.Mode == encode.Displaced && !o.Late && o.Value == 0 && o.suffix == encode.Unsized && !u.palm:
			in.tryMode(o, encode.Indirect)
		case o.Mode != encode.AbsoluteLong || o.suffix == encode.Long:
		case o.suffix != encode.Unsized, !o.Late && o.Value == int64(int16(o.Value)):
			o.Mode = encode.AbsoluteWord
		case o.value.symbol != nil && in.tryMode(o, encode.PCDisplaced):
			stretch = nearAddress
		}
	}
	return stretch
}

var jumps = map[string]string{"bra": "jmp", "bsr": "jsr"}

func chooseBranch(in *instruction, elastic bool) *ladder {
	target := in.last()
	target.Mode, target.Late = encode.Target, true // even a number is an address, not a distance
	switch {
	case in.mnemonic[0] == 'd':
		return countedLoop
	case !elastic:
		return nil
	}
	in.size = encode.Byte
	if jumps[in.mnemonic] != "" {
		return plainJump
	}
	return conditionalJump
}

var immediateForms = map[string]string{"add": "addi", "sub": "subi", "cmp": "cmpi", "and": "andi", "or": "ori", "eor": "eori"}

func chooseImmediateForm(in *instruction) {
	if len(in.operands) != 2 || in.operands[0].Mode != encode.Immediate || !in.exists() {
		return // a mistake is reported under the name that was written
	}
	source, destination := &in.operands[0], in.last().Mode
	within := func(low, high int64) bool { return !source.Late && source.Value >= low && source.Value <= high }
	switch name := in.mnemonic; {
	case name == "move" && in.size == encode.Long && destination == encode.DataRegister && within(-128, 127):
		in.mnemonic = "moveq"
	case (name == "add" || name == "sub") && within(1, 8):
		in.mnemonic += "q"
	case immediateForms[name] != "" && destination != encode.AddressRegister:
		in.mnemonic = immediateForms[name]
	}
}
