package x86

import (
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/guest/guesttest"
	"perf/internal/guest/x86/irvine"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/reg"
	"perf/internal/ir"
	"perf/internal/machine"
)

func TestLibrary(t *testing.T) {
	const (
		named   = `.data | file BYTE "a.txt",0 | .code | mov edx,OFFSET file | `
		buffer  = "mov edx,OFFSET text | mov ecx,SIZEOF text | "
		showKey = "call WriteHex | "
	)
	for _, c := range []struct{ body, input, want string }{
		{"call ReadChar | " + showKey + "call ReadChar | " + showKey + "call ReadChar | " + showKey, "\r\n\x1b[A!", "00001C0D0000480000000221"},
		{"call ReadKey | movzx eax,dx | " + showKey + "mov eax,ebx | " + showKey + "call ReadKey | setz al | call WriteDec", "Q", "00000051000000101"},
		{"mov edx,OFFSET text | mov ecx,4 | call ReadString | call WriteString | call ReadInt | call WriteInt", "abcdef\n7\n", "abc+7"},
		{`.data | digits BYTE " -12x" | .code | mov edx,OFFSET digits | mov ecx,2 | call ParseInteger32 | call WriteInt`, "", "-12"},
		{"call ReadHex | call WriteHex", "aB\xe9c\n", "0000AB0C"}, // a bad byte is one digit, whatever it is
		{"call ReadFloat | call WriteFloat", "25e-3\n", "25e-3\r\n+2.5000000E-002"},
		{"fld1 | fldz | fdiv | fchs | call WriteFloat | fsqrt | call WriteFloat", "", "-\xecNaN"},
		{named + "call CreateOutputFile | mov ebx,eax | mov ecx,3 | call WriteToFile | mov eax,ebx | call CloseFile | " +
			"call OpenInputFile | " + buffer + "call ReadFromFile | call WriteDec | call WriteString", "", "3a.t"},
		{named + "call OpenInputFile | call WriteInt | call WriteWindowsMsg", "", "-1Error 2: The system cannot find the file specified.\r\n"},
		{`.data | file BYTE "..\a.txt",0 | .code | mov edx,OFFSET file | call CreateOutputFile | call WriteInt`, "", "-1"},
		{"call GetMseconds | mov ebx,eax | mov eax,1500 | call Delay | call GetMseconds | sub eax,ebx | call WriteDec", "", "1500"},
		{"INVOKE HeapAlloc,0,0,12 | mov esi,eax | mov [esi+8],esi | INVOKE HeapFree,0,0,esi | " +
			"INVOKE HeapAlloc,0,HEAP_ZERO_MEMORY,12 | sub eax,esi | add eax,[esi+8] | call WriteDec", "", "0"},
		{`.data | form BYTE "%d,%04X,%-3s|%c%%",0 | ab BYTE "ab",0 | .code | INVOKE wsprintf,ADDR text,ADDR form,-5,255,ADDR ab,'z' | ` +
			"mWriteString text", "", "-5,00FF,ab |z%"},
		{"mov edx,OFFSET text | call MsgBoxAsk | call WriteDec", "no\n", "7"},
		{"mDump vw,yes", "", "\r\nVariable name: vw\r\nDump of offset 00406018\r\n" + strings.Repeat("-", 31) + "\r\n0002 \r\n"},
		{"push 7 | call P | exit | P PROC x | INVOKE WriteStackFrame,1,0,0 | ret | P ENDP", "",
			"Stack Frame \r\n\r\n00000007  ebp+8 (parameter)\r\n00401017  ebp+4 (return address)\r\n00000000  ebp+0 (saved ebp) <--- ebp <--- esp\r\n\r\n"},
	} {
		if got := agree(t, build(t, c.body+" | exit"), "80486", c.input); got.Status != machine.OK || got.Output != c.want {
			t.Errorf("%s\n%s with %q, want %q", c.body, got.Message, got.Output, c.want)
		}
	}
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

func TestReadingPastTheInputEndsTheRun(t *testing.T) {
	for _, body := range []string{"call ReadInt", "call ReadChar", "call WaitMsg", "call ReadFloat", "@@: call ReadKey | jz @B"} {
		if got := agree(t, build(t, body+" | exit"), "80486", ""); got.Status != machine.NoInput {
			t.Errorf("%s: %s: %s", body, got.Status, got.Message)
		}
	}
}

func TestOnlyATerminalGetsColoursAndPlaces(t *testing.T) {
	program := build(t, "call Clrscr | mov eax,yellow+16*blue | call SetTextColor | mGotoxy 4,2 | mov al,0DBh | call WriteChar | exit")
	for interactive, want := range map[bool]string{false: "\xdb", true: "\x1b[2J\x1b[1;1H\x1b[93;44m\x1b[3;5H█\x1b[0m"} {
		guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
			system := guesttest.Boot(t, Guest{}, program, guest.Options{}, engine)
			defer guesttest.Close(t, system)
			system.Console.Interactive = interactive
			if got := guesttest.Run(t, system.Machine, "", 0).Output; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

// From the seed 1, the library's first random number is C00029E2h.
func TestResetAndSeed(t *testing.T) {
	program := build(t, "call ShowFPUStack | fld1 | call Random32 | call WriteHex | call Randomize | call Random32 | call WriteHex | exit")
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		system := guesttest.Boot(t, Guest{}, program, guest.Options{}, engine)
		defer guesttest.Close(t, system)
		system.Snapshot()
		for _, c := range []struct {
			seed uint64
			want string
		}{{1, "C00029E2"}, {0, "C300269E"}, {7001, "C00029E2"}} {
			system.Reset()
			system.Seed(c.seed)
			if got, want := guesttest.Run(t, system.Machine, "", 0).Output, "\r\n------ FPU Stack ------\r\nC00029E2"+c.want; got != want {
				t.Errorf("seed %d: got %q, want %q", c.seed, got, want)
			}
		}
	})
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
		if got := (Guest{}).Recognize(asm.NewSource("t", text)); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}

func checkAnyCode(t *testing.T, model string, code []byte) {
	t.Helper()
	const budget = 20_000
	program := build(t, "mov eax,OFFSET vd | FOR r,<ebx,ecx,edx,ebp,esi,edi> | mov r,eax | ENDM")
	program.Sections[0].Bytes = append(program.Sections[0].Bytes, code[:min(len(code), 256)]...)
	guesttest.Agree(t, "1\n", budget, func() *machine.Machine {
		return guesttest.Boot(t, Guest{}, program, guest.Options{Model: model}, guesttest.SlowPath).Machine
	})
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
