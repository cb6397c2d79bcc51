package mips

import (
	"testing"

	"perf/internal/core/machine"
	"perf/internal/testkit/guesttest"
)

// The outputs and counts under MARS are those of its command line with ic, and with smc or mc.
// With text at 0 it says 17, since it never counts an instruction at address 0.
func TestMemorySettings(t *testing.T) {
	const show = "li $v0, 1|syscall|"
	const labels = ".data|.word 1|v: .word 7|.text|lw $a0, v|" + show + "la $a0, v|" + show + "lw $a0, v + 0|" + show +
		"li $v0, 9|li $a0, 4|syscall|move $a0, $v0|" + show + "li $v0, 10|syscall"
	for _, c := range []struct {
		options, text, output string
		instructions          uint64
	}{
		{"memory-map=data-at-zero", labels, "7478192", 18},
		{"memory-map=text-at-zero", labels, "78196712288", 18},
		{"self-modifying=true", "li $t1, 3|l: li $a0, 1|" + show + "lw $t0, l|addi $t0, $t0, 1|sw $t0, l|addi $t1, $t1, -1|bnez $t1, l", "123", 0},
		{"self-modifying=true", ".data|f: .word 0x24040009, 0x03e00008|.text|la $t0, f|jalr $t0|" + show, "9", 0},
		{"spim", "A = 6|B = (A+2)*3-A/2|.data|t: .word B*2, -1, A - 1|.space 4*A|e: .text|main: li$a0, B|" + show +
			"lw $a0, t|" + show + "lw $a0, t+4|" + show + "lw $a0, t+8|" + show + "jr $ra", "2142-15", 0},
	} {
		options := configure(c.options)
		program := assemble(t, c.text, options)
		guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
			system := boot(t, program, options, engine)
			got := guesttest.Run(t, system.Machine, "", testBudget)
			count := system.Totals().Own.Instructions
			if got.Status != machine.OK || got.Output != c.output || c.instructions != 0 && count != c.instructions {
				t.Errorf("%s: %s, %q, %d instructions", c.options, got.Message, got.Output, count)
			}
		})
	}
}
