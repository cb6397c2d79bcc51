package profile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perf"
	"perf/internal/testkit"
)

func runMIPS(t *testing.T, file string, settings map[string]string) *perf.Result {
	t.Helper()
	r, err := perf.Run(t.Context(), perf.Request{Files: []string{file}, ISA: "mips", Settings: settings})
	if err != nil || r.Status != perf.OK {
		t.Fatal(err, r)
	}
	return r
}

// Each row is the cycles of IF, ID, EX, MEM and WB, and then each forward as {from, cycle}.
// The first two are the textbook's load-use hazard, with forwarding and without.
func TestPipelineDiagrams(t *testing.T) {
	const hazard = "lw $2, 20($gp)|and $4, $2, $5|or $8, $2, $6|add $9, $4, $2"
	for _, c := range []struct {
		lines, setting, value string
		want                  []string
	}{
		{hazard, "forwarding", "on", []string{"1 2 3 4 5 []", "2 3 5 6 7 [{0 5}]", "3 5 6 7 8 []", "5 6 7 8 9 [{1 7}]"}},
		{hazard, "forwarding", "off", []string{"1 2 3 4 5 []", "2 5 6 7 8 []", "3 6 7 8 9 []", "6 8 9 10 11 []"}},
		{"addi $1, $0, 0|beq $1, $0, on|nop|on: nop", "branch-stage", "id", []string{"1 2 3 4 5 []", "2 4 5 6 7 [{0 4}]", "5 6 7 8 9 []"}},
		{"beq $1, $0, on|nop|on: nop", "branch-stage", "mem", []string{"1 2 3 4 5 []", "5 6 7 8 9 []"}},
		{"mul $1, $2, $3|add $4, $1, $1", "multiply-latency", "3", []string{"1 2 3 6 7 []", "2 3 6 7 8 [{0 6}]"}},
	} {
		file := filepath.Join(t.TempDir(), "t.asm")
		if err := os.WriteFile(file, []byte(strings.ReplaceAll(c.lines, "|", "\n")), 0o666); err != nil {
			t.Fatal(err)
		}
		r := runMIPS(t, file, map[string]string{c.setting: c.value})
		var got []string
		for _, p := range r.Profile.Pipeline(r.Files[0], 1, 9).Passages {
			got = append(got, fmt.Sprint(p.Fetch, p.Decode, p.Execute, p.Memory, p.WriteBack, p.Forwards))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s with %s=%s:\n got %q\nwant %q", c.lines, c.setting, c.value, got, c.want)
		}
	}
}

// These loops go round a thousand times, so the few cycles outside their rounds vanish in the mean.
func TestARoundCostsWhatWasCounted(t *testing.T) {
	for _, file := range []string{"schedule/stalls.asm", "schedule/scheduled.asm", "wraparound/rem.asm", "multiply/mul.asm"} {
		for _, settings := range []map[string]string{nil, {"forwarding": "off", "branch-stage": "mem"}, {"predictor": "2-bit-saturating"}} {
			r := runMIPS(t, testkit.Root("benchmarks", "mips", file), settings)
			loop := r.Loops[0]
			d := r.Profile.Pipeline(loop.File, loop.FirstLine, loop.LastLine)
			counted := int((loop.Cycles + loop.Iterations/2) / loop.Iterations)
			drawn := d.Passages[len(d.Passages)-1].Execute - d.Passages[0].Execute
			if !d.Loops || d.Cycles != counted || drawn != counted {
				t.Errorf("%s with %v: a round is said to take %d cycles and drawn with %d, and %d were counted", file, settings, d.Cycles, drawn, counted)
			}
		}
	}
}
