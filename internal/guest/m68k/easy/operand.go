package easy

import (
	"math"
	"strings"

	"perf/internal/guest/m68k/encode"
	"perf/internal/sys/lazy"
)

// operand is an operand for the encoder, with the value that fills its field once the instruction is placed.
type operand struct {
	encode.Operand
	value
	long bool // written #n.L, to keep it from a quick form
	bad  bool // its value has been reported
}

var (
	specialRegisters = map[string]encode.Mode{"sr": encode.SR, "ccr": encode.CCR, "usp": encode.USP}

	// What comes before the base register is a displacement, with the parenthesis on either side of it.
	based = lazy.Regexp(`(?i)^(?:(.*)\(|\((.*?),)(a[0-7]|sp|pc)(?:,([ad][0-7]|sp)(\.[wl])?)?\)(\+?)$`)
)

// register numbers D0 to A7 from 0 to 15.
func register(text string) (number uint8, ok bool) {
	text = strings.ToLower(text)
	if text == "sp" {
		text = "a7"
	}
	if len(text) != 2 || text[1] < '0' || text[1] > '7' || text[0] != 'd' && text[0] != 'a' {
		return 0, false
	}
	return uint8(strings.IndexByte("da", text[0]))*8 + text[1] - '0', true
}

// registerMask reads a list such as D0-D3/A0.
func registerMask(text string) (mask int32, ok bool) {
	for part := range strings.SplitSeq(text, "/") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstOK := register(from)
		last, lastOK := register(to)
		if !firstOK || !lastOK {
			return 0, false
		}
		for r := min(first, last); r <= max(first, last); r++ {
			mask |= 1 << r
		}
	}
	return mask, true
}

func cutSize(text string) (string, encode.Size) {
	if dot := len(text) - 2; dot > 0 && text[dot] == '.' {
		if size := sizes[strings.ToLower(text[dot+1:])]; size >= encode.Word {
			return text[:dot], size
		}
	}
	return text, encode.Unsized
}

func (a *assembler) operand(text string) operand {
	if number, ok := register(text); ok {
		return operand{Operand: encode.Operand{Mode: encode.DataRegister + encode.Mode(number/8), Register: number % 8}}
	}
	if mode, ok := specialRegisters[strings.ToLower(text)]; ok {
		return operand{Operand: encode.Operand{Mode: mode}}
	}
	mask, isList := registerMask(text)
	if s := a.lookup(text); s != nil && s.kind == registerList {
		mask, isList = s.value, true
		if !s.above {
			a.errorf("the list %s must be defined above this line", text)
		}
	}
	if isList {
		return operand{Operand: encode.Operand{Mode: encode.RegisterList, Value: int64(mask)}}
	}
	if parts := based().FindStringSubmatch(text); parts != nil {
		return a.based(parts[1]+parts[2], strings.ToLower(parts[3]), parts[4], parts[5], parts[6] != "")
	}
	text, size := cutSize(text)
	if number, ok := strings.CutPrefix(text, "#"); ok {
		o := a.valued(encode.Immediate, number)
		o.long = size == encode.Long
		return o
	}
	o := a.valued(encode.AbsoluteLong, text)
	if size == encode.Word || size == encode.Unsized && !a.motorola && o.within(math.MinInt16, math.MaxInt16) {
		o.Mode = encode.AbsoluteWord
		a.keepLowWord(&o)
	}
	return o
}

// keepLowWord does what EASy68K does to an address that is written with .W and does not fit.
func (a *assembler) keepLowWord(address *operand) {
	low := int32(int16(address.number))
	if a.motorola || low == address.number {
		return
	}
	if reached := uint32(low) % memorySize; reached != uint32(address.number)%memorySize {
		a.log.Warnf(a.pos, "$%X does not fit a short address, so this reaches $%X", uint32(address.number), reached).WithHint("leave out the .W")
	}
	address.number = low
}

func (a *assembler) valued(mode encode.Mode, text string) operand {
	v, ok := a.evaluate(text)
	return operand{Operand: encode.Operand{Mode: mode, Late: true}, value: v, bad: !ok}
}

func (a *assembler) based(displacement, base, index, indexSize string, increments bool) (o operand) {
	plain := index == "" && base != "pc"
	switch {
	case increments && (!plain || displacement != ""):
		a.errorf("only a plain (An) can be followed by +")
		o.Mode, o.bad = encode.Indirect, true
	case increments:
		o.Mode = encode.PostIncrement
	case plain && displacement == "":
		o.Mode = encode.Indirect
	case plain && displacement == "-":
		o.Mode = encode.PreDecrement
	case displacement != "":
		o = a.valued(encode.Displaced, displacement)
	default:
		o.Mode = encode.Displaced
	}
	o.Register, _ = register(base)
	o.Register %= 8
	if index != "" {
		o.Index, _ = register(index)
		o.Mode, o.LongIndex = encode.Indexed, strings.EqualFold(indexSize, ".l")
	}
	if base == "pc" {
		o.Mode += encode.PCDisplaced - encode.Displaced
	}
	return o
}
