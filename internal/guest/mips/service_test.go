package mips

import (
	"image/color"
	"strings"
	"testing"
	"testing/fstest"

	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/testkit/guesttest"
)

const (
	printA0   = "|li $v0, 1|syscall|"
	printV0   = "|move $a0, $v0" + printA0
	printA1   = "|move $a0, $a1" + printA0
	someData  = `.data|s: .asciiz "Q"|buffer: .space 8|.text|`
	readsText = "|la $a0, buffer|li $v0, 4|syscall|"
)

func TestRuns(t *testing.T) {
	for name, test := range map[string]struct{ options, text, input, want string }{
		"a lone CR ends a line": {"", "li $v0, 5|syscall" + printV0 + "li $v0, 5|syscall" + printV0, "1\r2\r", "12"},
		"confirm":               {"", someData + "la $a0, s|li $v0, 50|syscall" + printA0, "No\n", "Q\n1"},
		"ask for an integer":    {"", someData + "la $a0, s|li $v0, 51|syscall" + printA0 + printA1, "-7\n", "Q\n-70"},
		"a bad answer":          {"", someData + "la $a0, s|li $v0, 52|syscall" + printA1, "x\n", "Q\n-1"},
		"an empty answer":       {"", someData + "la $a0, s|li $v0, 51|syscall" + printA1, "\n", "Q\n-3"},
		"ask for a double":      {"", someData + "la $a0, s|li $v0, 53|syscall|mov.d $f12, $f0|li $v0, 58|syscall", "1e7\n", "Q\nQ1.0E7\n"},
		"a long answer":         {"", someData + "la $a0, s|la $a1, buffer|li $a2, 3|li $v0, 54|syscall" + printA1 + readsText, "abc\n", "Q\n-4ab"},
		"messages":              {"", someData + "la $a0, s|li $a1, 5|li $v0, 56|syscall|move $a1, $a0|li $v0, 59|syscall", "", "Q5\nQQ\n"},
		"raw input":             {"", someData + "la $a1, buffer|li $a2, 7|li $v0, 14|syscall" + printV0 + readsText, "a\nb", "3a\nb"},
		"standard error":        {"", someData + "li $a0, 2|la $a1, s|li $a2, 1|li $v0, 15|syscall" + printV0, "", "1"},
		"a file outside":        {"", `.data|s: .asciiz "../x"|.text|la $a0, s|li $a1, 1|li $v0, 13|syscall` + printV0, "", "-1"},
		"a note takes time":     {"", "li $v0, 30|syscall|move $s0, $a0|li $a1, 250|li $v0, 33|syscall|li $v0, 30|syscall|subu $a0, $a0, $s0" + printA0, "", "250"},
		"a far branch":          {"", "b far|li $a0, 1" + printA0 + ".text 0x00500000|far: li $a0, 2" + printA0, "", "2"},
		"start at main":         {"start-at-main=true", ".globl main|li $a0, 1|main:" + printA0, "", "0"},
		"a delay slot":          {"delayed-branching=true", "jal f|li $a0, 1" + printA0 + "j e|nop|f: jr $ra|addi $a0, $a0, 2|e:", "", "3"},
		"a jump in a slot":      {"delayed-branching=true", "j a|j b|addi $a0, $a0, 1|b: addi $a0, $a0, 2|a:" + printA0, "", "1"},
		"no devices":            {"mmio=off", "lw $a0, 0xffff0008" + printA0, "", "0"},
		"polling":               {"", "lui $t0, 0xffff|k: lw $t1, 0($t0)|beqz $t1, k|lw $t2, 4($t0)|d: lw $t1, 8($t0)|beqz $t1, d|sb $t2, 12($t0)|bne $t2, '.', k", "hi.!", "hi."},
		"a busy display":        {"single-cycle mmio=on", "lui $t0, 0xffff|li $t1, '>'|sw $t1, 12($t0)|lw $a0, 8($t0)" + printA0 + "nop|nop|lw $a0, 8($t0)" + printA0, "", ">01"},
		"keyboard interrupts": {"", "li $t1, 2|sw $t1, 0xffff0000|w: bne $k0, '.', w|mfc0 $a0, $13" + printA0 +
			".ktext 0x80000180|lui $k1, 0xffff|lw $k0, 4($k1)|sw $k0, 12($k1)|eret", "ok.", "ok.256"},
		"display interrupts": {"", "lui $t0, 0xffff|li $t1, 2|sw $t1, 8($t0)|li $k0, 'a'|sw $k0, 12($t0)|w: bne $k0, $t2, w|" +
			".ktext 0x80000180|addi $k0, $k0, 1|sw $k0, 12($t0)|li $t2, 'c'|bne $k0, $t2, r|sw $zero, 8($t0)|r: eret", "", "abc"},

		// What SPIM 8.0 prints.
		"spim returns from main": {"spim", "f: jr $ra|main: li $a0, 7" + printA0 + "jr $ra", "", "7"},
		"spim's jalr $ra":        {"spim", "f: jal $ra|main: jal f|li $a0, 7" + printA0 + "li $v0, 10|syscall", "", "7"},
		"spim reads anything":    {"spim", "main: li $v0, 5|syscall" + printV0 + "li $v0, 5|syscall" + printV0 + "li $v0, 12|syscall" + printV0 + "j $ra", "abc\n12 13\n\n", "01210"},
		"spim's floats":          {"spim", "main: li.s $f12, 1.5|li $v0, 2|syscall|li.d $f12, 0.1|li $v0, 3|syscall|li.d $f12, 1.0e20|syscall|jr $ra", "", "1.500000000.1000000000000000061e+20"},
		"spim's overflow":        {"spim", "main: li $a0, 0x7fffffff|addi $a0, 1" + printA0 + "jr $ra", "", "  Exception 12  [Arithmetic overflow]  occurred and ignored\n2147483647"},
	} {
		t.Run(name, func(t *testing.T) {
			options := configure(test.options)
			if got := guesttest.AgreeOn(t, Guest{}, assemble(t, test.text, options), options, test.input, testBudget); got.Status != machine.OK || got.Output != test.want {
				t.Errorf("got %s (%s) and %q, want %q", got.Status, got.Message, got.Output, test.want)
			}
		})
	}
}

// Processors differ on the bits of a NaN and on a cast that overflows. These are Java's answers, which every host must give.
func TestFloatingPointAtItsEdges(t *testing.T) {
	const data = ".data|huge: .double 1e300|signalling: .word 0xff800001|.text|l.d $f2, huge|l.s $f4, signalling|"
	for operations, want := range map[string]string{
		"div.s $f0, $f6, $f6":                "0x7fc00000",
		"add.s $f0, $f4, $f6":                "0x7fc00000",
		"div.d $f0, $f6, $f6|mov.s $f0, $f1": "0x7ff80000",
		"cvt.d.s $f0, $f4|mov.s $f0, $f1":    "0x7ff80000",
		"cvt.s.d $f0, $f2":                   "0x7f800000",
		"cvt.w.s $f0, $f4":                   "0x00000000",
		"cvt.w.d $f0, $f2":                   "0x7fffffff",
		"neg.d $f2, $f2|cvt.w.d $f0, $f2":    "0x80000000",
	} {
		program := assemble(t, data+operations+"|mfc1 $a0, $f0|li $v0, 34|syscall", guest.Options{})
		if got := guesttest.AgreeOn(t, Guest{}, program, guest.Options{}, "", testBudget); got.Output != want {
			t.Errorf("%s: got %q (%s), want %s", operations, got.Output, got.Message, want)
		}
	}
}

func TestEndings(t *testing.T) {
	for text, want := range map[string]string{
		"li $t0, 0x7fffffff|addi $t0, $t0, 1":         "fault: arithmetic overflow: 2147483647 + 1 does not fit in 32 bits (addu and addiu wrap around instead)",
		"li $t0, 5|lw $t1, 3($t0)":                    "fault: lw cannot read address 0x00000008 ($t0 is 0x00000005): there is no memory there; is this a value where an address was meant, or was la left out?",
		"sw $t1, 2($gp)":                              "fault: sw cannot write address 0x10008002 ($gp is 0x10008000): it must be a multiple of 4; scale an index by 4, and put .align 2 before a .space",
		"swl $t1, 0x20000001":                         "fault: swl cannot write address 0x20000001: there is no memory there",
		"l.d $f0, ($sp)":                              "fault: ldc1 cannot read address 0x7fffeffc ($sp is 0x7fffeffc): a double's address must be a multiple of 8",
		"f: lw $t0, f":                                "fault: lw cannot read address 0x00400000: that is code, which a program may touch only with MARS's setting Self-modifying code: use --self-modifying",
		"f: addi $sp, $sp, -4096|sw $ra, ($sp)|jal f": "fault: sw cannot write address 0x7fbffffc ($sp is 0x7fbffffc): the stack has overflowed its 4 MiB; does the recursion end, and is $sp restored?",
		"li $v0, 4|syscall":                           "fault: service 4 cannot read address 0x00000000: there is no memory there; is this a value where an address was meant, or was la left out?",
		"rem $t0, $t1, $t2":                           "fault: division by zero: $t2 is 0",
		"li $t0, 65536|mulo $t0, $t0, $t0":            "fault: arithmetic overflow: the product does not fit in 32 bits",
		"break 3":                                     "fault: the program reached a break 3 instruction",
		"teq $t0, $t1":                                "fault: trap: the condition of teq $t0, $t1 holds",
		"add.d $f0, $f1, $f2":                         "fault: a double needs an even register, and $f1 is odd",
		"jr $ra":                                      "fault: jump to address 0: MARS does not call main, so jr $ra cannot end a program; end it with li $v0, 10 and syscall, or use --dialect spim",
		"jr $gp":                                      "fault: jump to address 0x10008000, where there is no code",
		"syscall":                                     "fault: there is no service 0: put the service's number in $v0 before syscall",
		"li $v0, 42|syscall":                          "fault: service 42 needs an upper bound of at least 1 in $a1, not 0",
		"li $a0, 0x400000|li $v0, 9|syscall":          "fault: service 9 cannot allocate 4194304 bytes: only 3932156 are left on the heap",
		"li $v0, 5|syscall":                           "no-input: the program is waiting for input, but there is no more",
		"w: lw $t0, 0xffff0000|beqz $t0, w":           "no-input: the program is waiting for input, but there is no more",
	} {
		got := guesttest.AgreeOn(t, Guest{}, assemble(t, text, guest.Options{}), guest.Options{}, "", testBudget)
		if ending := string(got.Status) + ": " + got.Message; ending != want {
			t.Errorf("%s:\ngot  %s\nwant %s", text, ending, want)
		}
	}
}

func TestSeedDecidesChanceAndTime(t *testing.T) {
	const space = "li $a0, ' '|li $v0, 11|syscall|"
	program := assemble(t, "li $v0, 41|syscall"+printA0+space+"li $v0, 30|syscall"+printA0+space+"li $v0, 9|syscall"+printV0, guest.Options{})
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		system := boot(t, program, guest.Options{}, engine)
		system.Snapshot()
		run := func(seed uint64) []string {
			system.Reset()
			system.Seed(seed)
			return strings.Fields(guesttest.Run(t, system.Machine, "", testBudget).Output)
		}
		first, other, again := run(1), run(2), run(1)
		if strings.Join(first, " ") != strings.Join(again, " ") || first[0] == other[0] || first[1] == other[1] || first[2] != other[2] {
			t.Errorf("seeds 1, 2 and 1 gave the number, time and heap address %v, %v and %v", first, other, again)
		}
	})
}

func TestFilesBesideTheProgram(t *testing.T) {
	program := assemble(t, someData+"la $a0, s|li $v0, 13|syscall|move $a0, $v0|la $a1, buffer|li $a2, 7|li $v0, 14|syscall"+readsText, guest.Options{})
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		system := boot(t, program, guest.Options{}, engine)
		system.Files.Folder = fstest.MapFS{"Q": {Data: []byte("contents")}}
		if got := guesttest.Run(t, system.Machine, "", testBudget).Output; got != "content" {
			t.Errorf("got %q", got)
		}
	})
}

func TestBitmapInPlaceOfTheTerminal(t *testing.T) {
	options := configure("mmio=on bitmap=512x256/8x4@0xffff0000")
	program := assemble(t, "li $t0, 0x123456|sw $t0, 0xffff000c", options)
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		system := boot(t, program, options, engine)
		output, d := guesttest.Run(t, system.Machine, "", testBudget).Output, system.Display
		pixel := d.Color(system.Decode(system.Peek(d.Address+12, 4)))
		if output != "" || d.Width != 64 || d.Height != 64 || pixel != (color.RGBA{0x12, 0x34, 0x56, 0xff}) {
			t.Errorf("got output %q and the pixel %v on %+v", output, pixel, d)
		}
	})
}
