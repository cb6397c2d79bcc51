package check_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/job"
)

// frames go round a test's lines, which are divided by |, without adding any before them.
var frames = map[string]string{
	"m68k": "%s",
	"mips": "%s",
	"lc3":  ".ORIG x3000|%s|.END",
	"x86":  "INCLUDE Irvine32.inc|.code|main PROC|%s|main ENDP|END main",
}

func execute(t *testing.T, request job.Job) *result.Result {
	t.Helper()
	r, err := request.Run(t.Context(), run.Instruments{Check: true})
	if err != nil {
		t.Fatal(err)
	}
	if r.Status == machine.AsmError {
		t.Fatal(r.Log.String())
	}
	return r
}

func findings(r *result.Result) string {
	var lines []string
	for _, f := range r.Findings {
		lines = append(lines, fmt.Sprintf("%d %s: %s", f.Line, f.Rule, f.Message))
	}
	return strings.Join(lines, "\n")
}

func checkText(t *testing.T, isa, text string) *result.Result {
	t.Helper()
	src := source.New("a.s", strings.ReplaceAll(fmt.Sprintf(frames[isa], text), "|", "\n"))
	return execute(t, job.Job{
		Program: run.Program{ISA: isa, Sources: []*source.File{src}, MaxCycles: new(uint64(100_000))},
	})
}

const (
	unset   = " is read before anything has set it: give it a value first"
	slot    = " unset-stack: this reads a place on the stack before anything has set it: is the offset right?"
	scratch = ", which is free to change it: save it, or use a register that calls preserve"
	relied  = ": its caller may rely on that register"
	lost    = " lost-return-address: the return address is lost, since "
	resave  = ": save it before that call, and restore it before returning"
	exit    = "li $v0,10|syscall"
)

func TestBugs(t *testing.T) {
	for _, test := range []struct{ isa, text, want string }{
		{"m68k", "main: moveq #9,%d1|1: add.w %d1,%d0|dbra %d1,1b|rts", "2 unset-register: d0" + unset},
		{"m68k", "main: move.w #9,%d0|divu #2,%d0|rts", "2 unset-register: the upper part of d0" + unset},
		{"m68k", "main: move.b #1,%d0|lea main,%a0|tst.b (%a0,%d0.w)|rts", "3 unset-register: the upper part of d0" + unset},
		{"m68k", "main: beq 1f|nop|1: rts", "1 unset-register: the flag z" + unset},
		{"m68k", "main: link %a6,#-4|tst.w -2(%a6)|beq 1f|nop|1: unlk %a6|rts", "2" + slot},
		{"m68k", ".globl f|main: moveq #1,%d1|bsr f|addq #1,%d1|rts|f: rts", "4 scratch-across-call: d1 is read after the call on line 3" + scratch},
		{"m68k", "main: moveq #1,%d1|bsr f|addq #1,%d1|rts|f: moveq #1,%d1|rts", "3 scratch-across-call: d1 is read after the call on line 2" + scratch},
		{"m68k", ".globl f|main: bsr f|rts|f: moveq #0,%d3|rts", "5 register-not-restored: f returns without restoring d3, which was changed on line 4" + relied},
		{"m68k", "main: move.l %d0,-(%sp)|clr.l (%sp)|rts", "3" + lost + "the stack pointer is 4 bytes lower than on entry: pushes and pops must pair up"},
		{"m68k", "main: clr.l (%sp)|rts", "2" + lost + "something overwrote it on the stack"},
		{"m68k", "main: nop|.word 0x4e71|rts", "2 ran-into-data: this is data, but the program runs it after the instruction on line 1: is a jump, a return or a halt missing?"},
		{"m68k", "main: clr.w x|rts|x: nop", "1 store-into-code: this stores into the instruction on line 3: is the address wrong, or does an array overflow?"},

		{"mips", "li $t1,3|l: add $t0,$t0,$t1|addi $t1,$t1,-1|bnez $t1,l", "2 unset-register: $t0" + unset},
		{"mips", "move $a0,$t3|li $v0,1|syscall", "1 unset-register: $t3" + unset},
		{"mips", "li $v0,1|syscall", "2 unset-register: $a0" + unset},
		{"mips", "addi $sp,$sp,-8|sw $0,0($sp)|lw $t0,4($sp)|beqz $t0,e|e: nop", "3" + slot},
		{"mips", "jal f|lw $t0,-4($sp)|beqz $t0,e|e: " + exit + "|f: sw $0,-4($sp)|jr $ra", "2" + slot},
		{"mips", "li $t0,1|jal f|addi $t0,$t0,1|" + exit + "|f: jr $ra", "3 scratch-across-call: $t0 is read after the call on line 2" + scratch},
		{"mips", "jal f|" + exit + "|f: addi $sp,$sp,-4|sw $ra,($sp)|jal g|lw $ra,($sp)|addi $sp,$sp,4|jr $ra|g: li $s0,0|jr $ra",
			"11 register-not-restored: g returns without restoring $s0, which was changed on line 10" + relied},
		{"mips", "jal f|" + exit + "|f: addi $sp,$sp,-8|jr $ra", "5 stack-not-restored: f returns with $sp 8 bytes lower than it found it: give back all the stack that it takes"},
		{"mips", "jal f|" + exit + "|f: jal g|jr $ra|g: jr $ra", "5" + lost + "the call on line 4 overwrote $ra" + resave},

		{"lc3", "ADD R1,R1,#1|HALT", "2 unset-register: R1" + unset},
		{"lc3", "OUT|HALT", "2 unset-register: R0" + unset},
		{"lc3", "JSR F|HALT|F LD R0,C|OUT|RET|C .FILL x41", "6" + lost + "the call on line 5 overwrote R7" + resave},
		{"lc3", "JSR F|HALT|F AND R7,R7,#0|RET", "5" + lost + "R7 was changed on line 4"},
		{"lc3", "AND R0,R0,#0|N .FILL x1021|HALT", "3 ran-into-data: this is data, but the program runs it after the instruction on line 2: is a jump, a return or a halt missing?"},
		{"lc3", "AND R0,R0,#0|X ST R0,X|HALT", "3 store-into-code: this stores into the instruction on line 3: is the address wrong, or does an array overflow?"},

		{"lc3", "LDI R0,P|BRz E|E HALT|P .FILL xA000", "2 unset-memory: this reads the address 0xa000, which no file loaded and nothing has set: " +
			"is a file missing from the command, or is the address wrong?"},

		{"x86", "mov eax,9|mov ebx,2|div ebx|exit", "6 unset-register: edx" + unset},
		{"x86", "mov al,9|call WriteDec|exit", "5 unset-register: the upper part of eax" + unset},
		{"x86", "sub esp,4|pop eax|call WriteInt|exit", "5" + slot},
		{"x86", "call f|exit|f: push 7|ret", "7" + lost + "the stack pointer is 4 bytes lower than on entry: pushes and pops must pair up"},
	} {
		r := checkText(t, test.isa, test.text)
		if got := findings(r); got != test.want || r.Status == machine.OK {
			t.Errorf("%s: status %s\n got %s\nwant %s", test.text, r.Status, got, test.want)
		}
	}
}

func TestIdioms(t *testing.T) {
	for _, test := range [][2]string{
		{"m68k", ".globl f|main: bsr f|rts|f: movem.l %d3-%d7/%a2,-(%sp)|moveq #1,%d3|movem.l (%sp)+,%d3-%d7/%a2|rts"},
		{"m68k", "main: sub.l %a0,%a0|eor.l %d1,%d1|move.b (%sp),%d0|and.l #15,%d0|add.l %a0,%d0|add.l %d1,%d0|beq 1f|nop|1: rts"},
		{"m68k", "main: move.b #1,%d0|add.l %d0,%d0|swap %d1|clr.w %d1|swap %d1|move.w #4,%d1|divu #2,%d1|tst.b %d0|beq 1f|nop|1: rts"},
		{"m68k", "main: moveq #3,%d1|1: bsr f|add.l %d3,%d3|dbra %d1,1b|rts|f: moveq #1,%d3|rts"},
		{"m68k", "main: pea 1f|rts|1: nop|.balign 16|rts"},
		{"mips", "li $t0,1|jal f|addi $t0,$t0,1|addi $v0,$v0,1|" + exit + "|f: sw $t0,-4($sp)|sw $s0,-8($sp)|li $t0,2|li $s0,2|li $v0,2|lw $t0,-4($sp)|lw $s0,-8($sp)|jr $ra"},
		{"mips", "jal f|" + exit + "|f: move $t0,$s0|li $s0,1|move $s0,$t0|jr $ra"},
		{"mips", "li $a1,6|li $v0,42|syscall|li $v0,1|syscall|xor $t0,$t0,$t0|bnez $t0,e|e: nop"},
		{"lc3", "JSR F|HALT|F ST R1,A|ST R7,B|AND R1,R1,#0|ADD R0,R1,#10|OUT|LD R1,A|LD R7,B|RET|A .BLKW 1|B .BLKW 1"},
		{"lc3", "JSR F|.FILL 5|HALT|F LDR R0,R7,#0|ADD R7,R7,#1|RET"},
		{"lc3", "AND R0,R0,#0|STI R0,P|LDI R0,P|BRz E|E LD R0,B|BRz F|F HALT|P .FILL xA000|B .BLKW 1"},
		{"lc3", "LEA R7,X|ADD R7,R7,#1|RET|X .FILL 0|HALT"},
		{"x86", "pushad|pushfd|xor eax,eax|call WriteDec|popfd|popad|mov al,65|call WriteChar|mov dx,0|call Gotoxy|stc|sbb ecx,ecx|inc ecx|ALIGN 16|exit"},
		{"x86", "sub esp,8|INVOKE GetDateTime,esp|pop eax|call WriteHex|exit"},
	} {
		if r := checkText(t, test[0], test[1]); r.Status != machine.OK {
			t.Errorf("%s: %s: %s", test[1], r.Status, r.Error.Message)
		}
	}
}

func TestSilentOnTheBenchmarks(t *testing.T) {
	files, _ := filepath.Glob(testkit.Root("benchmarks", "*", "*", "*.[as]*"))
	if len(files) < 30 {
		t.Fatal("the benchmarks are missing: ", files)
	}
	for _, file := range files {
		if filepath.Ext(file) == ".star" {
			continue
		}
		sources, err := run.OpenFiles([]string{file})
		request := job.Job{Program: run.Program{Sources: sources, MaxCycles: new(uint64(300_000))}}
		switch folder := filepath.Dir(file); filepath.Base(folder) {
		case "remainder":
			request.Lab, err = lab.Open(folder)
		case "drawb":
			request.Lab, err = lab.Open("lc3-tic")
			request.Case = "drawb-x"
		case "win":
			request.Case = "four_corners"
		}
		if err != nil {
			t.Fatal(err)
		}
		if r := execute(t, request); len(r.Findings) > 0 || r.Instructions == 0 {
			t.Errorf("%s ran %d instructions, with\n%s", file, r.Instructions, findings(r))
		}
	}
}

// The checker and the tracer hand over to the engines part-way, and that must leave no mark on the counts.
func TestWatchingChangesNoCount(t *testing.T) {
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		for _, file := range []string{"mips/wraparound/rem.asm", "x86/wraparound/div.asm", "lc3/clear/unrolled.asm", "m68k/win/mask.s"} {
			sources, err := run.OpenFiles([]string{testkit.Root("benchmarks", file)})
			if err != nil {
				t.Fatal(err)
			}
			request := job.Job{
				Program: run.Program{Sources: sources, Engine: engine, MaxCycles: new(uint64(20_000))},
			}
			if strings.HasSuffix(file, ".s") {
				request.Case = "four_corners"
			}
			plain, err := request.Run(t.Context(), run.Instruments{})
			partly, other := request.Run(t.Context(), run.Instruments{Trace: &strings.Builder{}, TraceLines: 50})
			if err != nil || other != nil {
				t.Fatal(err, other)
			}
			for _, watched := range []*result.Result{partly, execute(t, request)} {
				if diff := cmp.Diff(counts(plain), counts(watched)); diff != "" {
					t.Errorf("%s: %s", file, diff)
				}
			}
		}
	})
}

func counts(r *result.Result) []string {
	list := []string{fmt.Sprint(r.Status, r.Work, r.Library)}
	for _, line := range r.Lines {
		list = append(list, fmt.Sprint(line.Line, line.Count, line.Cycles))
	}
	return list
}
