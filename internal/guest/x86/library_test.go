package x86

import (
	"strings"
	"testing"

	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/testkit/guesttest"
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
			"Stack Frame \r\n\r\n00000007  ebp+8 (parameter)\r\n00401017  ebp+4 (return address)\r\n0019FF80  ebp+0 (saved ebp) <--- ebp <--- esp\r\n\r\n"},
	} {
		if got := agree(t, build(t, c.body+" | exit"), "80486", c.input); got.Status != machine.OK || got.Output != c.want {
			t.Errorf("%s\n%s with %q, want %q", c.body, got.Message, got.Output, c.want)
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
