package mips

import (
	"fmt"
	"math"

	"perf/internal/core/ir"
	"perf/internal/guest/mips/isa"
)

func floatMeanings() map[string]meaning {
	table := map[string]meaning{"mfc1": {ir.Move, moveFloat(nil)}, "mtc1": {ir.Move, func(l *lifter) { l.write(l.in.Register(1), l.operand(0)) }}}
	for _, suffix := range []string{".s", ".d"} {
		table["mov"+suffix] = meaning{ir.Move, moveFloat(nil)}
		table["abs"+suffix] = meaning{ir.Float, moveFloat(func(l *lifter, v ir.Value) ir.Value { return l.AndConst(v, math.MaxInt32) })}
		table["neg"+suffix] = meaning{ir.Float, moveFloat(func(l *lifter, v ir.Value) ir.Value { return l.Xor(v, l.Const(1<<31)) })}
		for _, conditional := range []string{"movz", "movn", "movf", "movt"} {
			table[conditional+suffix] = integerMeanings[conditional]
		}
	}
	for name, do := range floatOperations {
		for _, from := range []format{single, double, word} {
			if op := isa.Named(name + "." + string(from)); op != nil {
				table[op.Name] = meaning{ir.Float, calculate(do, from, resultFormat(op))}
			}
		}
	}
	return table
}

func resultFormat(op *isa.Op) format {
	switch kind := op.Fields[0].Kind; {
	case kind == isa.Double:
		return double
	case kind == isa.Flag || op.Name[len(op.Name)-3] == byte(word):
		return word
	}
	return single
}

// words returns how many registers an operand takes up.
func (l *lifter) words(operand int) isa.Register {
	if l.in.Fields[operand].Kind == isa.Double {
		return 2
	}
	return 1
}

// moveFloat copies a number, with any change to the word that holds its sign.
func moveFloat(changeSign func(l *lifter, v ir.Value) ir.Value) func(*lifter) {
	return func(l *lifter) {
		for i := range l.words(0) {
			v := l.read(l.in.Register(1) + i)
			if changeSign != nil && i == l.words(0)-1 {
				v = changeSign(l, v)
			}
			l.write(l.in.Register(0)+i, v)
		}
	}
}

func calculate(do floatOperation, from, to format) func(*lifter) {
	return func(l *lifter) {
		p, in := l.processor, l.in
		result, x, y := in.Register(0), in.Register(1), in.Register(len(in.Fields)-1)
		l.Invoke(&ir.Helper{
			Name: in.Name, Reads: registerSet(in.Reads()...), Writes: registerSet(in.Writes()...),
			Run: func(_, _, _ uint32) (uint32, error) {
				p.setFloat(result, to, do(p.float(x, from), p.float(y, from)))
				return 0, nil
			},
		})
	}
}

// oddDouble returns the fault of an instruction that takes an odd register for a double.
func oddDouble(in isa.Instruction) error {
	for i, field := range in.Fields {
		if field.Kind == isa.Double && in.Operands[i]%2 != 0 {
			return &exception{cause: noCause, message: fmt.Sprintf("a double needs an even register, and %s is odd", in.Register(i))}
		}
	}
	return nil
}
