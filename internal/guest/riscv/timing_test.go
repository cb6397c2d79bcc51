package riscv

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"perf/internal/core/timing"
	"perf/internal/guest"
	"perf/internal/guest/riscv/assembler"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
)

var (
	fromMIPS = strings.NewReplacer("addiu", "addi", "addu", "add", "subu", "sub", "$v0", "a6", "$v1", "a7", "$t7", "s9", "$t8", "s10", "$t9", "s11", "$", "")
	shift    = regexp.MustCompile(`\b(sll|srl|sra)(v?)\b`)
)

// The pipeline's cases are written for MIPS. Those that decide branches in MEM were translated and confirmed on QtRvSim.
func TestRecordedPipelineCases(t *testing.T) {
	read := func(name string) []byte {
		text, err := os.ReadFile(testkit.Recorded("conformance", "pipeline", name))
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	var cases []struct {
		Name, Oracle         string
		Differs              any
		Files                []string
		Forwarding           bool
		Stage                string `json:"branch_stage"`
		Instructions, Cycles uint64
	}
	if err := json.Unmarshal(read("cases.json"), &cases); err != nil {
		t.Fatal(err)
	}
	tested := 0
	for _, c := range cases {
		if c.Stage != "mem" || c.Differs != nil || !strings.Contains(c.Oracle, "QtRvSim") {
			continue
		}
		text := shift.ReplaceAllStringFunc(fromMIPS.Replace(string(read(c.Files[0]))), func(name string) string {
			return strings.TrimSuffix(name+"i", "vi")
		})
		options := guest.Options{Settings: map[string]string{"branch-stage": c.Stage}}
		if !c.Forwarding {
			options.Settings["forwarding"] = "off"
		}
		tested++
		t.Run(c.Name, func(t *testing.T) {
			got := guesttest.AgreeOn(t, Guest{}, assemble(t, text, assembler.RARS), options, "", guesttest.Budget)
			if got.Own.Instructions != c.Instructions || got.Own.Cycles != c.Cycles {
				t.Errorf("got %+v (%s), want %d instructions and %d cycles", got.Own, got.Message, c.Instructions, c.Cycles)
			}
		})
	}
	if tested < 20 {
		t.Errorf("only %d cases were tested", tested)
	}
}

// These are worked out from the models' rules.
func TestCycles(t *testing.T) {
	const fill = 4
	for _, test := range []struct {
		model, text string
		cycles      uint64
	}{
		{timing.Pipeline, "mul t0, t1, t1|add t0, t0, t0", 2 + fill + 11},
		{timing.Pipeline, "fld f0, (gp)|fadd.d f1, f0, f0|fsd f1, (gp)", 3 + fill + 1 + 1},
		{timing.Pipeline, "call f|f: nop", 3 + fill + 1 + 1}, // jalr waits for auipc, and loses a fetch
		{timing.Multicycle, "lw t0, (gp)|sw t0, (gp)|add t0, t0, t0|beqz t0, on|on:", 5 + 4 + 4 + 3},
		{timing.SingleCycle, "li t0, 4096|div t0, t0, t0", 3},
	} {
		got := guesttest.AgreeOn(t, Guest{}, assemble(t, test.text, assembler.RARS), guest.Options{Model: test.model}, "", guesttest.Budget)
		if got.Own.Cycles != test.cycles {
			t.Errorf("%s: %d cycles in the %s model, want %d", test.text, got.Own.Cycles, test.model, test.cycles)
		}
	}
}
