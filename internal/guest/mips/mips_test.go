package mips

import (
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/guest/mars"
	"perf/internal/guest/mips/isa"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
)

const testBudget = 50_000_000

// configure turns "multicycle multiply-latency=4 spim" into options.
func configure(words string) guest.Options {
	options := guest.Options{Settings: map[string]string{}}
	for word := range strings.FieldsSeq(words) {
		if name, value, found := strings.Cut(word, "="); found {
			options.Settings[name] = value
		} else if word == spimDialect {
			options.Dialect = word
		} else {
			options.Model = word
		}
	}
	return options
}

// assemble takes a program with "|" between its lines.
func assemble(t testing.TB, text string, options guest.Options) *asm.Program {
	t.Helper()
	return guesttest.Assemble(t, Guest{}, options, source.New("t.asm", strings.ReplaceAll(text, "|", "\n")))
}

func boot(t testing.TB, program *asm.Program, options guest.Options, engine string) *guest.System {
	t.Helper()
	system := guesttest.Boot(t, Guest{}, program, options, engine)
	t.Cleanup(func() { guesttest.Close(t, system) })
	return system
}

func TestEveryInstructionHasAMeaning(t *testing.T) {
	for _, op := range isa.Table {
		if meanings[op].lift == nil {
			t.Errorf("%s has none", op.Name)
		}
	}
	if len(meanings) != len(isa.Table) {
		t.Errorf("there are %d meanings for %d instructions", len(meanings), len(isa.Table))
	}
}

func TestRecognize(t *testing.T) {
	for line, want := range map[string]int{
		"li $v0, 10": 1, "loop: addi $8, $8, 1": 1, "\tsyscall # exit": 1, `s: .ASCIIZ "hi"`: 1, "jal f": 1,
		"\tmove.l #$a0,d0": 0, "\tmove.b $a1,d0": 0, "ADD R1, R1, #1 ; like $t0": 0, "mov eax, 4": 0, ".data": 0, "\tbeq $1000": 0,
	} {
		if got := (Guest{}).Recognize(source.New("t", line)); got != want {
			t.Errorf("%q: got %d, want %d", line, got, want)
		}
	}
}

func TestSettings(t *testing.T) {
	program := assemble(t, "nop", guest.Options{})
	for words, want := range map[string]string{
		"pipeline forwarding=on":                                    "pipeline",
		"pipeline forwarding=OFF branch-stage=mem divide-latency=8": "pipeline, forwarding=off, branch-stage=mem, divide-latency=8",
		"pipeline forwarding=no":                                    `--forwarding takes on or off, not "no"`,
		"pipeline multiply-latency=0":                               `--multiply-latency takes a number from 1 to 100, not "0"`,
		"multicycle forwarding=off":                                 "the multicycle model has no forwarding or branch settings: they belong to --model pipeline",
		"pipeline delayed-branching=true branch-stage=ex":           "one delay slot covers a branch only if it is decided in ID: leave out --branch-stage",
		"pipeline bitmap=512x512@0xffff0000":                        `--bitmap takes a display that lies in data memory, four bytes to a unit, not "512x512@0xffff0000"`,
	} {
		var got string
		if system, err := (Guest{}).Boot(program, configure(words)); err != nil {
			got = err.Error()
		} else {
			got = system.Model
			guesttest.Close(t, system)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", words, got, want)
		}
	}
}

func TestCallingASubroutine(t *testing.T) {
	program := assemble(t, "nop|sum: lw $v0, 16($sp)|add $v0, $v0, $a3|jr $ra", guest.Options{})
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		system := boot(t, program, guest.Options{}, engine)
		stack, err := system.Convention.Call(mars.TextBase+4, []guest.Argument{3: {Size: 4, Value: 30}, 4: {Size: 4, Value: 12}})
		if err != nil {
			t.Fatal(err)
		}
		// Three instructions, the fill, a load-use stall and a jump.
		got := guesttest.Run(t, system.Machine, "", testBudget)
		if !got.Returned || system.Regs[isa.V0] != 42 || system.Regs[isa.SP] != stack || got.Own.Cycles != 3+4+1+1 {
			t.Errorf("got %+v, %+v and $v0 = %d", got.Stop, got.Own, system.Regs[isa.V0])
		}
	})
}
