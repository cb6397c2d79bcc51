package easy

import (
	"math"
	"slices"
	"strings"

	"perf/internal/guest/m68k/encode"
)

var sizes = map[string]encode.Size{"b": encode.Byte, "s": encode.Byte, "w": encode.Word, "l": encode.Long}

// mnemonics gives the encoder's name for each of EASy68K's.
var mnemonics = func() map[string]string {
	names := map[string]string{"dbra": "dbf"}
	for name := range encode.Mnemonics() {
		names[name] = name
	}
	for _, family := range []string{"b", "db", "s"} {
		names[family+"hs"], names[family+"lo"] = family+"cc", family+"cs"
	}
	return names
}()

var withoutOperands = strings.Fields("illegal nop reset rte rtr rts trapv")

var bitOperations = strings.Fields("btst bchg bclr bset")

// stands lists, in order of preference, the instructions that one may stand for.
var stands = map[string][]string{
	"add": {"addi", "add", "adda"}, "sub": {"subi", "sub", "suba"},
	"addi": {"addi", "adda"}, "subi": {"subi", "suba"},
	"and": {"and", "andi"}, "or": {"or", "ori"}, "eor": {"eor", "eori"},
	"cmp": {"cmp", "cmpa", "cmpi", "cmpm"},
}

func (a *assembler) instruction(l line) {
	a.align()
	a.defineLabel(l.label)
	in := encode.Instruction{Mnemonic: mnemonics[l.operation], Size: a.size(l)}
	var operands []operand
	if !slices.Contains(withoutOperands, in.Mnemonic) {
		texts := cutOperands(l.rest)
		switch {
		case len(texts) <= 2:
		case strings.Contains(l.rest, texts[1]+" ") || strings.Contains(l.rest, texts[1]+"\t"):
			texts = texts[:2] // a blank ends the last operand, even before a comma
		case in.Mnemonic == "movem":
			texts = a.endAtList(texts)
		}
		for _, text := range texts {
			operands = append(operands, a.operand(text))
		}
	}
	if last := len(operands) - 1; last >= 0 && encode.IsBranch(in.Mnemonic) {
		a.aim(&in, &operands[last])
	}
	if slices.Contains(bitOperations, in.Mnemonic) && len(operands) == 2 && operands[0].Mode == encode.Immediate {
		a.keepLowByte(&operands[0])
	}
	for _, o := range operands {
		if in.Mnemonic == "movep" && o.Mode == encode.Indirect { // it has only the form with a displacement
			o.Mode = encode.Displaced
		}
		in.Operands = append(in.Operands, o.Operand)
	}
	if a.motorola && len(operands) > 0 {
		operands[0].long = true // Devpac makes nothing quick unless it is told to
	}
	in = choose(in, operands)
	code, err := in.Encode()
	if err != nil {
		if !slices.ContainsFunc(operands, func(o operand) bool { return o.bad }) {
			a.report(err)
		}
		return
	}
	bytes := code.Bytes()
	for _, fixup := range code.Fixups() {
		o := operands[fixup.Operand]
		n := int64(o.number)
		if fixup.Field.Relative() {
			n -= int64(a.location) + int64(fixup.PC)
		} else if in.Mnemonic == "moveq" && n <= math.MaxUint8 && n > math.MaxInt8 {
			n = int64(int8(n))
		}
		if err := fixup.Field.Put(bytes[fixup.Offset:], n); err != nil && !o.bad {
			a.report(err)
		}
	}
	a.emit(bytes, true)
}

func (a *assembler) size(l line) encode.Size {
	size, ok := sizes[l.suffix]
	if !ok && l.suffix != "" {
		a.errorf("there is no size .%s", l.suffix).WithHint("use .B, .W or .L")
	}
	return size
}

// endAtList drops what follows the registers that a MOVEM loads, since EASy68K reads no further.
func (a *assembler) endAtList(operands []string) []string {
	rest := strings.Join(operands[2:], ",")
	if _, isList := register(operands[1][:min(2, len(operands[1]))]); !isList && rest != "" {
		return operands
	}
	if rest != "" {
		a.warnOfComma(rest)
	}
	return operands[:2]
}

func (a *assembler) warnOfComma(rest string) {
	a.log.Warnf(a.pos, "EASy68K stops reading at the comma, and leaves out %s", rest).WithHint("join the parts of a list with /")
}

// keepLowByte does what EASy68K silently does to a bit's number, which is too large when a mask was written for it.
func (a *assembler) keepLowByte(bit *operand) {
	if bit.number >= -math.MaxUint8 && bit.number <= math.MaxUint8 {
		return
	}
	low := uint8(bit.number)
	if a.final {
		a.log.Warnf(a.pos, "%d is no bit's number, so EASy68K keeps its low byte, %d", bit.number, low).
			WithHint("give the number of the bit, from 0 to 31, and not a mask")
	}
	bit.number, bit.Value = int32(low), int64(low)
}

// aim makes an address a branch's target. With no size, a branch is short only if its target is known and near.
func (a *assembler) aim(in *encode.Instruction, target *operand) {
	if target.Mode == encode.AbsoluteWord || target.Mode == encode.AbsoluteLong {
		target.Mode = encode.Target
	}
	distance := value{target.number - int32(a.location) - 2, target.above}
	near := distance.within(math.MinInt8, math.MaxInt8) && distance.number != 0 && !strings.HasPrefix(in.Mnemonic, "db")
	if in.Size == encode.Byte || in.Size == encode.Unsized && near && !a.motorola {
		in.Size = encode.Byte
	} else {
		in.Size = encode.Word
	}
}

// choose applies EASy68K's rewrites. It returns the instruction as written if nothing fits, for the encoder to explain.
func choose(in encode.Instruction, operands []operand) encode.Instruction {
	candidates := stands[in.Mnemonic]
	if len(operands) == 2 && operands[0].Mode == encode.Immediate && !operands[0].long {
		switch stem := in.Mnemonic[:min(3, len(in.Mnemonic))]; {
		case in.Mnemonic == "move" && in.Size == encode.Long && operands[0].within(math.MinInt8, math.MaxInt8):
			candidates = []string{"moveq"}
		case (stem == "add" || stem == "sub") && in.Mnemonic != stem+"x" && operands[0].within(1, 8):
			candidates = slices.Concat([]string{stem + "q"}, candidates)
		}
	}
	for _, name := range candidates {
		if other := (encode.Instruction{Mnemonic: name, Size: in.Size, Operands: in.Operands}); other.Exists() {
			return other
		}
	}
	return in
}
