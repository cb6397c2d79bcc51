package assembler

import (
	"maps"
	"math"
	"sync"

	"perf/internal/core/ir"
	"perf/internal/guest/mars"
	"perf/internal/source"
)

// spimStartUp calls main and exits. The user's code follows it at the same address as in SPIM.
var spimStartUp = source.NewLibrary("spim start-up", `
__start: jal   main
         nop
         li    $v0, 10
         syscall
         .text 0x00400024
`)

var spimDialect = sync.OnceValue(func() *dialect {
	d := newDialect("spim", "SPIM", spimForms(), mars.CommonDirectives(), true)
	d.Marks = "+-:()=;*/"
	d.StartUp = spimStartUp
	d.CaseSensitive = true
	d.LooseWords = true
	d.DataArithmetic = true
	for _, name := range []string{".set", ".ent", ".end", ".frame", ".mask", ".fmask", ".file", ".loc"} {
		d.Directives[name] = mars.Ignore
	}
	maps.Copy(d.Directives, map[string]mars.Directive{
		".rdata": mars.SwitchTo(mars.Data), ".sdata": mars.SwitchTo(mars.Data), ".extern": mars.Extern,
		".ascii": mars.List(mars.Characters), ".word": mars.List(mars.Word).Anywhere(),
	})
	return d
})

// spimForms adds the forms that only SPIM has. The others expand as in MARS.
func spimForms() formTable {
	t := marsForms()
	delete(t, "subi")
	delete(t, "subiu")
	t.add("j", func(x *expansion) { x.op("jr", x.a) }, general)
	t.add("jal", func(x *expansion) { x.op("jalr", ra, x.a) }, general)
	t.add("bal", func(x *expansion) { x.op("bgezal", zero, x.a) }, codeLabel)
	t.add("li.s", func(x *expansion) { x.floatWord(x.a, uint32(ir.Single.Encode(x.real()))) }, float, realNumber)
	t.add("li.d", func(x *expansion) {
		bits := math.Float64bits(x.real())
		x.floatWord(x.a, uint32(bits))
		x.floatWord(x.next(x.a), uint32(bits>>32))
	}, float, realNumber)
	for _, name := range []string{"sll", "srl", "sra"} {
		t.add(name, same(name+"v"), general, general, general)
		t.add(name+"v", same(name), general, general, shiftAmount)
	}
	for name, immediate := range map[string]string{"slt": "slti", "sltu": "sltiu"} {
		t.add(name, same(immediate), general, general, signed16)
		t.add(name, throughWord(same(name)), general, general, anyNumber)
		t.add(immediate, throughWord(same(name)), general, general, anyNumber)
	}
	for _, name := range []string{"and", "or", "xor", "nor"} {
		t.add(name, throughWord(same(name)), general, general, anyNumber)
	}
	for _, name := range []string{
		"add", "addu", "addi", "addiu", "sub", "subu", "and", "or", "xor", "nor", "slt", "sltu", "slti", "sltiu", "sll", "srl", "sra",
	} {
		for _, long := range t[name] {
			if last := long.Operands[len(long.Operands)-1]; len(long.Operands) == 3 && last != general {
				t.add(name, inPlace(long.Expand), general, last)
			}
		}
	}
	return t
}

func (x *expansion) floatWord(register, word uint32) {
	x.loadWord(at, word)
	x.op("mtc1", at, register)
}

func (x *expansion) real() float64 {
	value, _ := x.last.Real()
	return value
}
