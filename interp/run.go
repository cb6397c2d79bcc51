package interp

import (
	"encoding/binary"
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/core/timing"
)

// Run is the interpreter's loop: one flat switch, which Go compiles to a jump table.
func (c *code) Run() *ir.Exit {
	s, arena, instructions := &c.state.Slots, c.arena, c.instructions
	for pc := 0; ; pc++ {
		in := &instructions[pc]
		a := s[in.a]
		switch in.op {
		case add:
			s[in.to] = a + s[in.b]
		case sub:
			s[in.to] = a - s[in.b]
		case mul:
			s[in.to] = a * s[in.b]
		case and:
			s[in.to] = a & s[in.b]
		case or:
			s[in.to] = a | s[in.b]
		case xor:
			s[in.to] = a ^ s[in.b]
		case shl:
			s[in.to] = a << (s[in.b] & 31)
		case shr:
			s[in.to] = a >> (s[in.b] & 31)
		case sar:
			s[in.to] = uint32(int32(a) >> (s[in.b] & 31))
		case signExtend:
			s[in.to] = uint32(int32(in.top(a)) >> (in.shift & 31))
		case insert:
			s[in.to] = a&^in.imm | in.top(s[in.b])&in.imm
		case equal:
			s[in.to] = in.equal(a, s[in.b])
		case below:
			s[in.to] = in.below(a, s[in.b])
		case overflow:
			s[in.to] = in.top((a^s[in.b])&(a^(a-s[in.b])))>>31 ^ uint32(in.invert)
		case negative:
			s[in.to] = in.top(a-s[in.b])>>31 ^ uint32(in.invert)
		case choose:
			chosen := in.c
			if a != 0 {
				chosen = in.b
			}
			s[in.to] = s[chosen]
		case other:
			s[in.to] = c.block.Ops[in.imm].Eval(a, s[in.b], s[in.c], s[slot(in.last)])

		case load1, load2, load4, load2Swapped, load4Swapped:
			at, ok := in.place(a)
			if !ok {
				if at, ok = c.placeElsewhere(in, a); !ok {
					return c.rebuild(in.c)
				}
			}
			s[in.to] = load(in.op, arena[at:])
		case store1, store2, store4, store2Swapped, store4Swapped:
			at, ok := in.place(a)
			if !ok {
				at, ok = c.placeElsewhere(in, a)
			}
			if !ok || !plain(arena[at+c.state.Attributes:], in.shift) {
				return c.rebuild(in.c)
			}
			store(in.op, arena[at:], s[in.b])
		case tally:
			c.state.Counters[c.state.Row+in.imm] += uint64(a)
		case getTable:
			s[in.to] = c.state.Table[in.imm]
		case putTable:
			c.state.Table[in.imm] = a
		case logAccess:
			c.state.Log[(s[in.b]+in.imm)/ir.LogRecordBytes] = timing.Record{Address: a, Port: s[in.c], Context: c.state.Row}
		case heat:
			if a < in.imm {
				c.state.Heat[a]++
			}

		case jumpIfEqual:
			if in.equal(a, s[in.b]) != 0 {
				pc = int(in.last) - 1
			}
		case jumpIfBelow:
			if in.below(a, s[in.b]) != 0 {
				pc = int(in.last) - 1
			}
		case leave:
			return c.take(in.to)
		}
	}
}

func (in *instruction) top(v uint32) uint32 { return v << (in.shift & 31) }

func (in *instruction) equal(a, b uint32) uint32 { return ir.Bit(in.top(a^b) == 0) ^ uint32(in.invert) }

func (in *instruction) below(a, b uint32) uint32 {
	return ir.Bit(in.top(a)^in.imm < in.top(b)^in.imm) ^ uint32(in.invert)
}

// place finds an access in the window where it was expected.
func (in *instruction) place(base uint32) (at uint32, ok bool) {
	at = base + in.imm
	return in.window + at, at <= in.last && at&uint32(in.align) == 0
}

// placeElsewhere tries the other windows, and expects the next access in the one that it finds.
func (c *code) placeElsewhere(in *instruction, base uint32) (at uint32, ok bool) {
	expected := c.windows[slices.IndexFunc(c.windows, func(w machine.Window) bool { return w.Offset == in.window })]
	offset := in.imm + expected.Base
	address := c.machine.OnBus(base + offset)
	for _, w := range c.windows {
		if at, last := address-w.Base, w.Size-uint32(in.shift); at <= last && at&uint32(in.align) == 0 {
			in.imm, in.last, in.window = offset-w.Base, last, w.Offset
			return w.Offset + at, true
		}
	}
	return 0, false
}

func plain(attributes []byte, size uint8) bool {
	return (binary.LittleEndian.Uint32(attributes)^machine.AllPlain)<<((32-8*size)&31) == 0
}

func load(op opcode, from []byte) uint32 {
	switch op {
	case load4:
		return binary.LittleEndian.Uint32(from)
	case load4Swapped:
		return binary.BigEndian.Uint32(from)
	case load2:
		return uint32(binary.LittleEndian.Uint16(from))
	case load2Swapped:
		return uint32(binary.BigEndian.Uint16(from))
	default:
		return uint32(from[0])
	}
}

func store(op opcode, to []byte, v uint32) {
	switch op {
	case store4:
		binary.LittleEndian.PutUint32(to, v)
	case store4Swapped:
		binary.BigEndian.PutUint32(to, v)
	case store2:
		binary.LittleEndian.PutUint16(to, uint16(v))
	case store2Swapped:
		binary.BigEndian.PutUint16(to, uint16(v))
	default:
		to[0] = byte(v)
	}
}

func (c *code) take(index uint16) *ir.Exit {
	exit, state := &c.exits[index], c.state
	if exit.Rare() {
		return c.rebuild(index)
	}
	state.Target = state.Slots[exit.target]
	for _, move := range exit.moves {
		state.Slots[move.to] = state.Slots[move.from]
	}
	state.Counters[state.Row+exit.Counter]++
	return exit.Exit
}

func (c *code) rebuild(index uint16) *ir.Exit {
	exit := &c.exits[index]
	if exit.needs == nil {
		c.block.Needs(exit.Exit, func(v ir.Value) { exit.needs = append(exit.needs, v) })
	}
	values := c.machine.ValuesFor(c.block)
	for _, v := range exit.needs {
		values[v] = c.state.Slots[c.home(v)]
	}
	c.machine.Rebuild(c.block, exit.Exit, values)
	return exit.Exit
}
