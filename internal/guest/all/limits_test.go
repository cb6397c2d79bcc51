package all_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/guest/lc3"
	"perf/internal/guest/m68k"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/sys/limits"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/job"
)

func TestRefusalsNameTheirLimit(t *testing.T) {
	const x86 = "INCLUDE Irvine32.inc\n.code\nmain:\n%s\nEND main\n"
	deep := strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000)
	for text, want := range map[string]string{
		"main: rts\n.rept 9999\n.rept 9999\n.endr\n.endr":           "limit of 1048576 lines",
		"main: rts\n.macro m\nm\n.endm\nm":                          "limit of 100",
		"rts\n.include \"My Lab (1).ASM.txt\"":                      "limit of 32",
		"main: rts\n.space 2000000000":                              "limit of 4 MiB",
		"main: move.l #" + deep + ",%d0":                            "limit of 200",
		"main: rts\n.rept 300000\nnop\n.endr":                       "limit of 300000 instructions",
		"main: bsr main":                                            "stack overflow",
		"li $t0,1\n.macro m\nm\n.end_macro\nm":                      "uses itself",
		"li $t0,1\n.data\n.word 0:2000000000":                       "limit of 4 MiB",
		"f: addi $sp,$sp,-4\nsw $ra,($sp)\njal f":                   "overflowed its 4 MiB",
		".ORIG x3000\n.BLKW 60000\n.END":                            "past xFFFF",
		fmt.Sprintf(x86, "REPT 9999\nREPT 9999\nENDM\nENDM"):        "limit of 1048576 lines",
		fmt.Sprintf(x86, "m MACRO\nm\nENDM\nm"):                     "limit of 100",
		fmt.Sprintf(x86, "BYTE 99999 DUP(99999 DUP(99999 DUP(?)))"): "limit of 4 MiB",
		fmt.Sprintf(x86, "mov eax,"+deep):                           "limit of 200",
		fmt.Sprintf(x86, "call main"):                               "stack overflow",
		fmt.Sprintf(x86, "call DumpRegs\njmp main"):                 "limit of 16 MiB",
	} {
		if r := runSaved(t, text, ""); r.Error == nil || !strings.Contains(r.Error.Message, want) {
			t.Errorf("%.80q: got %+v, want %s", text, r.Error, want)
		}
	}
}

func TestDataRunAsCodeHasALimit(t *testing.T) {
	program := guesttest.Assemble(t, m68k.Guest{}, guest.Options{}, source.New("a.s", "main: .fill 400000,2,0x4e71\nrts"))
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		system := guesttest.Boot(t, m68k.Guest{}, program, guest.Options{}, engine)
		defer guesttest.Close(t, system)
		system.Verify = false // it would take most of the time
		const want = "the program ran more than the limit of 320000 different instructions: did it run into data?"
		if stop, err := system.Run(t.Context(), 0); err != nil || stop.Status != machine.Limit || stop.Message != want {
			t.Errorf("got %v and %v", stop, err)
		}
	})
}

func TestASourceHasALimitOfLines(t *testing.T) {
	const want = "cannot read a.s: it is over the limit of 500000 lines for a source file"
	folder := fstest.MapFS{"a.s": {Data: []byte(strings.Repeat("\n", limits.SourceLines+1))}}
	if _, err := source.Open(folder, "a.s", "a.s"); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestPollingADeviceCountsAsACall(t *testing.T) {
	const calls = 2000
	src := source.New("a.asm", ".ORIG x3000\nL LDI R0, DSR\nBR L\nDSR .FILL xFE04\n.END")
	program := guesttest.Assemble(t, lc3.Guest{}, guest.Options{}, src)
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		system := guesttest.Boot(t, lc3.Guest{}, program, guest.Options{}, engine)
		defer guesttest.Close(t, system)
		system.MaxHelperCalls = calls
		stop, err := system.Run(t.Context(), 0)
		if ran := system.Totals().Own.Instructions; err != nil || stop.Status != machine.Limit || ran != 2*calls {
			t.Errorf("got %v and %v after %d instructions", stop, err, ran)
		}
	})
}

func TestAReturnToItselfNamesTheLostRegister(t *testing.T) {
	budget := uint64(100_000)
	for text, want := range map[string]string{
		".ORIG x3000\nJSR SHOW\nHALT\nSHOW OUT\nRET\n.END":             "overwrote R7: save R7 before that call, and restore it before returning. A TRAP",
		"main: jal f\nli $v0,10\nsyscall\nf: jal g\njr $ra\ng: jr $ra": "overwrote $ra",
		"main: li $t0,1\nj main":                                       "is this an endless loop?",
	} {
		program := run.Program{Sources: []*source.File{source.New("a.asm", text)}, MaxCycles: &budget}
		r, err := job.Job{Program: program}.Run(t.Context(), run.Instruments{})
		if err != nil || r.Status != machine.Limit || !strings.Contains(r.Error.Message, want) {
			t.Errorf("%q: got %+v and %v, want %s", text, r.Error, err, want)
		}
	}
}
