package x86

import (
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/guest/x86/irvine"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/reg"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
)

const variables = `INCLUDE Irvine32.inc
INCLUDE Macros.inc
.data
vd   DWORD 5,6,7,8
vq   QWORD 1
vw   WORD 2
vb   BYTE 3
odd  DWORD 4
text BYTE 32 DUP(0)
.code
main PROC
`

// build assembles statements, separated by " | ", as the body of main.
func build(t testing.TB, body string) *asm.Program {
	t.Helper()
	text := variables + strings.ReplaceAll(body, " | ", "\n") + "\nmain ENDP\nEND main\n"
	return guesttest.Assemble(t, Guest{}, guest.Options{}, source.New("t.asm", text))
}

// agree runs a program on the slow path and on every engine.
func agree(t testing.TB, program *asm.Program, model, input string) guesttest.Outcome {
	t.Helper()
	const budget = 50_000_000
	return guesttest.AgreeOn(t, Guest{}, program, guest.Options{Model: model}, input, budget)
}

func TestFaults(t *testing.T) {
	for body, want := range map[string]string{
		"nop":                    "the program ran past its last instruction: end main with exit, and every other procedure with ret",
		"call Crlf":              "the program ran past its last instruction: end main with exit, and every other procedure with ret",
		"push 7 | ret":           "jump to address 00000007h, where there is no code: at a ret, this means that pushes and pops do not pair up",
		"push OFFSET vd | ret":   "jump to address 00406000h, where there is no code: at a ret, this means that pushes and pops do not pair up",
		"call main":              "stack overflow: endless recursion, or pushes that are never popped (write to address 0x9fffc, where there is no memory)",
		"@@: pop eax | jmp @B":   "read of address 0x1a0000, where there is no memory: more was popped than pushed, or the access is past the top of the stack",
		"mov DWORD PTR main,eax": "the code and the constants before .data cannot be changed (write to address 0x401010)",
		"mov edx,vd | call WriteString": "in WriteString: read of address 0x5, where there is no memory: " +
			"a register holds a small number instead of an address; is OFFSET missing?",
		"@@: mov text[ecx],1 | inc ecx | jmp @B": "write to address 0x408000, where there is no memory: this is far past the last variable; does a loop run too long?",
		"div ebx":                                "division by zero",
		"mov edx,5 | div vd":                     "divide overflow: div divides all of edx:eax, and the quotient does not fit in eax; is mov edx,0 missing before it?",
		"mov ax,384 | idiv vb":                   "divide overflow: idiv divides all of ax, and the quotient does not fit in al; is cbw missing before it?",
		"mov eax,80000000h | cdq | idiv edx":     "divide overflow: idiv divides all of edx:eax, and the quotient does not fit in eax; is cdq missing before it?",
		"call RandomRange":                       "in RandomRange: eax is 0, but must say how many numbers there are to choose from",
		"int 21h":                                "int 21h asks for a service of DOS, the BIOS or Linux, which a Windows program cannot do: call the Irvine32 library instead",
		"hlt":                                    "a program may not run hlt: only the operating system can",
		"mov ds,ax":                              "a 32-bit program must leave the segment registers alone: setting them belongs to 16-bit DOS programs",
		"BYTE 0Fh,0FFh":                          "the bytes 0F FF are no instruction that runs here: did the program run into data in .code?",
		"mov vw,37Bh | fldcw vw | fld1 | fldz | fdiv": "a floating-point division by zero, whose exception the program has unmasked",
	} {
		if got := agree(t, build(t, body), "80486", ""); got.Status != machine.Fault || got.Message != want {
			t.Errorf("%s\n got %s: %s\nwant %s", body, got.Status, got.Message, want)
		}
	}
}

func TestCallingAProcedure(t *testing.T) {
	program := build(t, "exit | Minus PROC a, b | mov eax,a | sub eax,b | ret | Minus ENDP")
	minus, _ := program.Lookup("minus", false)
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		system := guesttest.Boot(t, Guest{}, program, guest.Options{}, engine)
		defer guesttest.Close(t, system)
		stack, err := system.Convention.Call(minus.Address, []guest.Argument{{Size: 4, Value: 9}, {Size: 4, Value: 2}})
		if got := guesttest.Run(t, system.Machine, "", 0); err != nil || !got.Returned || system.Regs[reg.EAX] != 7 || system.Regs[reg.ESP] != stack {
			t.Errorf("%v, %s, eax %d, esp %#x and not %#x", err, got.Message, system.Regs[reg.EAX], system.Regs[reg.ESP], stack)
		}
	})
}

func TestRecognize(t *testing.T) {
	for text, want := range map[string]int{
		"INCLUDE Irvine32.inc\n.data\n.code\nmain PROC\nL1: mov eax,1\nmain ENDP": 5,
		".model small\nint 21h":                                   2,
		".data\n.text\nmain: add $t0,$t1,$t2\n.include \"a.asm\"": 0,
		".ORIG x3000\nADD R1,R1,#1\nmove.l %d0,%a1\nadd a1,d0":    0,
	} {
		if got := (Guest{}).Recognize(source.New("t", text)); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}

func checkAnyCode(t *testing.T, model string, code []byte) {
	t.Helper()
	const budget = 20_000
	program := build(t, "mov eax,OFFSET vd | FOR r,<ebx,ecx,edx,ebp,esi,edi> | mov r,eax | ENDM")
	program.Sections[0].Bytes = append(program.Sections[0].Bytes, code[:min(len(code), 256)]...)
	guesttest.AgreeOn(t, Guest{}, program, guest.Options{Model: model}, "1\n", budget)
}

// Every opcode that decodes has a meaning and a cost, with a register operand and with a memory one.
func TestEveryOpcodeLifts(t *testing.T) {
	program := build(t, "ret")
	for _, escape := range [][]byte{{}, {0x66}, {0x0F}, {0xF3}, {0x66, 0x0F}} {
		for pair := range 1 << 16 {
			code := append(append([]byte{}, escape...), byte(pair>>8), byte(pair), 1, 2, 3, 4, 5, 6, 7, 8, 9)
			if inst, ok := isa.Decode(code, 0); ok && (pair&7 == 0 && pair&0x40 == pair>>1&0x40 || pair>>11 == 0x1B) {
				b := ir.NewBuilder(ir.Key{})
				(&lifter{Builder: b, Instruction: inst, p: &processor{program: program, model: model(pair >> 3 & 1), runtime: new(irvine.Runtime)}}).run()
				if err := b.Instruction().Verify(); err != nil {
					t.Fatalf("%s: %v", inst, err)
				}
			}
		}
	}
}

func FuzzEngines(f *testing.F) {
	f.Add([]byte{0x01, 0x03, 0xF3, 0xA5, 0xD9, 0xE8, 0xDD, 0x1E, 0xC3}, true)
	f.Add([]byte{0x66, 0x50, 0xE8, 0, 0, 0, 0, 0xF7, 0xF9, 0xE2, 0xF5}, false)
	f.Fuzz(func(t *testing.T, code []byte, older bool) { checkAnyCode(t, info.Models[ir.Bit(older)], code) })
}
