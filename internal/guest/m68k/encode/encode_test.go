package encode

import (
	"fmt"
	"testing"
)

// The package gnu sweeps the table against GNU as. These are the encodings that it never picks.
func TestFormsThatGNUAsAvoids(t *testing.T) {
	five, d1 := Operand{Mode: Immediate, Value: 5}, Operand{Mode: DataRegister, Register: 1}
	for want, in := range map[string]Instruction{
		"d27c0005":     {"add", Word, []Operand{five, d1}},
		"c23c0005":     {"and", Byte, []Operand{five, d1}},
		"b2bc00000005": {"cmp", Long, []Operand{five, d1}},
		"223c00000005": {"move", Long, []Operand{five, d1}},
		"06500005":     {"add", Unsized, []Operand{five, {Mode: Indirect}}},
		"08010005":     {"btst", Long, []Operand{five, d1}},
		"c341":         {"exg", Long, []Operand{d1, d1}},
	} {
		if code, err := in.Encode(); err != nil || fmt.Sprintf("%x", code.Bytes()) != want {
			t.Errorf("%v: got %x, %v; want %s", in, code.Bytes(), err, want)
		}
	}
}

func TestLateQuickConstant(t *testing.T) {
	code, err := Instruction{"subq", Long, []Operand{{Mode: Immediate, Late: true}, {Mode: AddressRegister, Register: 7}}}.Encode()
	if err != nil {
		t.Fatal(err)
	}
	fixup := code.Fixups()[0]
	if err := fixup.Field.Put(code.Bytes()[fixup.Offset:], 4); err != nil || fmt.Sprintf("%x", code.Bytes()) != "598f" {
		t.Errorf("got %x, %v; want 598f", code.Bytes(), err)
	}
}
