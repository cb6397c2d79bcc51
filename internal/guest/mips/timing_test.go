package mips

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest/mars"
	"perf/internal/testkit/guesttest"
)

func eachCount(m *machine.Machine, visit func(site *ir.Site, count *machine.Count)) {
	for _, context := range m.Contexts() {
		for site, count := range context.Counts() {
			visit(site, count)
		}
	}
}

func TestPipelineAgainstSimulation(t *testing.T) {
	for i, words := range pipelines {
		t.Run(words, func(t *testing.T) {
			options := configure(words)
			for seed := uint64(1000 * i); seed < uint64(1000*i+30); seed++ {
				g := randomProgram(seed)
				program := assemble(t, g.text.String(), options)
				traced := guesttest.Boot(t, Guest{}, program, options, guesttest.SlowPath)
				var order []int
				for index := range g.code {
					traced.Probe(mars.TextBase+4*uint32(index), func() error { order = append(order, index); return nil })
				}
				if outcome := guesttest.Run(t, traced.Machine, "", testBudget); outcome.Status != machine.OK {
					t.Fatalf("seed %d: %s", seed, outcome.Message)
				}
				guesttest.Close(t, traced)

				want := simulate(g.code, order, options.Settings)
				for _, engine := range guesttest.Engines() {
					system, got := guesttest.Boot(t, Guest{}, program, options, engine), map[int]uint64{}
					guesttest.Run(t, system.Machine, "", testBudget)
					eachCount(system.Machine, func(site *ir.Site, count *machine.Count) { got[int(site.Address-mars.TextBase)/4] += count.Cycles })
					guesttest.Close(t, system)
					if diff := cmp.Diff(want, got); diff != "" {
						t.Fatalf("seed %d: cycles by instruction, simulated (-) and counted on %s (+):\n%s\n%s", seed, engine, diff, &g.text)
					}
				}
			}
		})
	}
}

// harrisMix is Harris and Harris's 25% loads, 10% stores, 11% branches, 2% jumps and 52% others,
// in 400 instructions. Of the loads 40% are used at once, and of the branches 25% are taken.
func harrisMix() string {
	text := strings.Repeat("lw $t0, 0($gp)|addu $t1, $t0, $t0|", 40) + strings.Repeat("lw $t2, 0($gp)|", 60) +
		strings.Repeat("sw $zero, 0($gp)|", 40) + strings.Repeat("bne $zero, $zero, end|", 33) + strings.Repeat("nop|", 168)
	return ".macro taken|beq $zero, $zero, on|on:|.end_macro|.macro jump|j on|on:|.end_macro|" +
		text + strings.Repeat("taken|", 11) + strings.Repeat("jump|", 8) + "end:"
}

func TestWorkedExamples(t *testing.T) {
	const (
		unscheduled = "lw $t1, 0($gp)|lw $t2, 4($gp)|add $t3, $t1, $t2|sw $t3, 12($gp)|lw $t4, 8($gp)|add $t5, $t1, $t4|sw $t5, 16($gp)"
		scheduled   = "lw $t1, 0($gp)|lw $t2, 4($gp)|lw $t4, 8($gp)|add $t3, $t1, $t2|sw $t3, 12($gp)|add $t5, $t1, $t4|sw $t5, 16($gp)"
		loop        = "li $t0, 3|l: lw $t1, 0($gp)|add $s0, $s0, $t1|addi $t0, $t0, -1|bnez $t0, l"
	)
	type causes = map[string]uint64
	for _, test := range []struct {
		model, text string
		cycles      uint64
		causes      causes // beyond the base and the fill
	}{
		{"pipeline", unscheduled, 13, causes{"load-use stall": 2}},
		{"pipeline", scheduled, 11, causes{}},
		{"pipeline", "addu $t0, $t1, $t1|bnez $t0, e|e:", 7, causes{"branch waiting for its operand": 1}},
		{"pipeline", "lw $t0, 0($gp)|nop|bnez $t0, e|e:", 8, causes{"load-use stall": 1}},
		{"pipeline", "lw $t0, 0($gp)|bnez $t0, e|e:", 8, causes{"load-use stall": 2}},
		{"pipeline", "mult $t0, $t1|mflo $t2", 17, causes{"waiting for HI/LO": 11}},
		{"pipeline", "div $t0, $t1|mflo $t2", 40, causes{"waiting for HI/LO": 34}},
		{"pipeline", "mul $t0, $t1, $t1|mul $t2, $t1, $t1|move $t3, $t2", 29, causes{"waiting for the multiplier": 11, "waiting for a product": 11}},
		{"pipeline", "jal f|mflo $t0|j e|f: div $t0, $t1|jr $ra|e:", 44, causes{"jump": 3, "waiting for HI/LO": 32}},
		{"pipeline", loop, 25, causes{"load-use stall": 3, "branch waiting for its operand": 3, "taken branch": 2}},
		{"pipeline", harrisMix(), 4 + 459, causes{"load-use stall": 40, "taken branch": 11, "jump": 8}}, // CPI 1.1475
		{"pipeline forwarding=off", "addu $t0, $t1, $t1|addu $t2, $t0, $t0", 8, causes{"data-hazard stall": 2}},
		{"multicycle", harrisMix(), 4 * 412, causes{}},
		{"multicycle", loop, 52, causes{}},
		{"multicycle", "mult $t0, $t1|div $t0, $t1|li $v0, 10|syscall", 15 + 38 + 4 + 4, causes{"multiply": 11, "divide": 34}},
		{"single-cycle", loop, 13, causes{}},
	} {
		options := configure(test.model)
		program := assemble(t, test.text, options)
		for _, engine := range guesttest.Engines() {
			system, got := boot(t, program, options, engine), causes{}
			cycles := guesttest.Run(t, system.Machine, "", testBudget).Own.Cycles
			eachCount(system.Machine, func(_ *ir.Site, count *machine.Count) {
				for _, spent := range count.Spent {
					got[spent.Cause.Name] += spent.Cycles
				}
			})
			delete(got, ir.Work.Cause("base").Name)
			delete(got, "pipeline fill")
			if cycles != test.cycles || !cmp.Equal(got, test.causes) {
				t.Errorf("%.70s under %s on %s: got %d %v, want %d %v", test.text, test.model, engine, cycles, got, test.cycles, test.causes)
			}
		}
	}
}
