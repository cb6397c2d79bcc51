package x86

import (
	"fmt"
	"math"
	"strings"

	"perf/internal/guest"
	"perf/internal/guest/x86/x87"
)

var notation = guest.Notation{Hex: "%0*Xh", Address: `(?:\bds:)?\b([0-9][0-9A-F]*)h\b`, CodeBytes: 1, Directives: directives()}

func directives() map[string]guest.DataType {
	types := map[string]guest.DataType{}
	for names, size := range map[string]int{"byte db": 1, "word dw": 2, "dword dd": 4, "qword dq": 8} {
		name, legacy, _ := strings.Cut(names, " ")
		types[name] = guest.DataType{Size: size, Form: guest.Unsigned}
		types[legacy] = types[name]
		types["s"+name] = guest.DataType{Size: size, Form: guest.Signed}
	}
	types["real4"] = guest.DataType{Size: 4, Form: guest.Real}
	types["real8"] = guest.DataType{Size: 8, Form: guest.Real}
	return types
}

// floats reads the x87's stack, from its top.
func (p *processor) floats() []guest.Float {
	var floats []guest.Float
	for i := range uint8(x87.Depth) {
		number, full := p.fpu.Peek(i)
		if !full {
			continue
		}
		value := math.NaN()
		if !number.IsNaN() {
			value, _ = number.Big().Float64()
		}
		floats = append(floats, guest.Float{Name: fmt.Sprintf("st(%d)", i), Value: value})
	}
	return floats
}
