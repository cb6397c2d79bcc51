package mips

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/guest/guesttest"
	"perf/internal/guest/mips/isa"
	"perf/internal/machine"
	"perf/internal/testenv"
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
	return guesttest.Assemble(t, Guest{}, options, asm.NewSource("t.asm", strings.ReplaceAll(text, "|", "\n")))
}

func boot(t testing.TB, program *asm.Program, options guest.Options, engine string) *guest.System {
	t.Helper()
	system := guesttest.Boot(t, Guest{}, program, options, engine)
	t.Cleanup(func() { guesttest.Close(t, system) })
	return system
}

// agree runs a program on every engine.
func agree(t testing.TB, program *asm.Program, options guest.Options, input string, budget uint64) guesttest.Outcome {
	t.Helper()
	return guesttest.Agree(t, input, budget, func() *machine.Machine {
		return guesttest.Boot(t, Guest{}, program, options, guesttest.SlowPath).Machine
	})
}

type recordedCase struct {
	Name, Stdin, Stdout string
	Files               []string
	Status              machine.Status
	Instructions        uint64
	Line                int
}

func TestRecordedCases(t *testing.T) {
	folder := testenv.Shared(t, "conformance", "mips")
	read := func(name string) string {
		if name == "" {
			return ""
		}
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	var cases []recordedCase
	if err := json.Unmarshal([]byte(read("cases.json")), &cases); err != nil || len(cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			var log asm.Log
			program, _ := Guest{}.Assemble(guesttest.Open(t, folder, c.Files...), guest.Options{}, &log)
			if program == nil {
				if c.Status != machine.AsmError || log.Errors[0].Pos.Line != c.Line {
					t.Fatalf("want %s at line %d, got\n%s", c.Status, c.Line, &log)
				}
				return
			}
			got := agree(t, program, guest.Options{}, read(c.Stdin), testBudget)
			span, _ := program.SpanAt(got.At)
			if got.Status != c.Status || c.Status == machine.OK && got.Own.Instructions != c.Instructions || c.Line > 0 && span.Pos.Line != c.Line {
				t.Errorf("got %s (%s) at line %d after %d instructions, want %+v", got.Status, got.Message, span.Pos.Line, got.Own.Instructions, c)
			}
			if want := read(c.Stdout); got.Output != want {
				t.Errorf("printed %q, want %q", got.Output, want)
			}
		})
	}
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
		if got := (Guest{}).Recognize(asm.NewSource("t", line)); got != want {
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
		stack, err := system.Convention.Call(isa.TextBase+4, []guest.Argument{3: {Size: 4, Value: 30}, 4: {Size: 4, Value: 12}})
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
