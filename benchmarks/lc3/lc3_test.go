// Package lc3 holds ways to clear the LC-3's screen and to write DRAWB, as students write them.
package lc3

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/guest/lc3"
	"perf/internal/lab"
	"perf/internal/lab/judge"
	"perf/internal/run"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/job"
)

var (
	styles = []string{"multiply", "pointer", "unrolled"}
	tasks  = []struct{ folder, figure string }{{"clear", "clearing the screen"}, {"drawb", "DRAWB"}}
)

// TestFigures has the lab check each program, which gives a figure only to a right one, and holds the manual to it.
func TestFigures(t *testing.T) {
	manual, err := os.ReadFile(testkit.Root("docs", "reference", "built-in-labs.md"))
	if err != nil {
		t.Fatal(err)
	}
	l, err := lab.OpenBuiltin("lc3-tic")
	if err != nil {
		t.Fatal(err)
	}
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		for _, task := range tasks {
			for _, style := range styles {
				file := task.folder + "/" + style + ".asm"
				budget := uint64(0)
				request := job.Job{
					Program: run.Program{Sources: guesttest.Open(t, ".", file), Engine: engine},
					Exam:    judge.Exam{Lab: l, Case: "clear"},
				}
				if task.folder == "drawb" {
					budget = 200_000 // it is no game, and the lab's games need not take long to find that out
					request.Case, request.MaxCycles = "", &budget
				}
				r, err := request.Run(t.Context(), run.Instruments{})
				if err != nil || len(r.Figures) != 1 || r.Figures[0].Name != task.figure {
					t.Fatalf("%s is not right: %v %+v", file, err, r)
				}
				row := fmt.Sprintf("| `%s` | %.0f | %.1f |", file, r.Figures[0].Cycles, r.Figures[0].PerUnit)
				if !strings.Contains(strings.ReplaceAll(string(manual), ",", ""), row) {
					t.Errorf("docs/reference/built-in-labs.md lacks the row %s", row)
				}
			}
		}
	})
}

// BenchmarkLoops reports millions of guest instructions a second, with all counting on.
func BenchmarkLoops(b *testing.B) {
	for _, task := range tasks {
		for _, style := range styles {
			for _, engine := range guesttest.Engines() {
				b.Run(task.folder+"/"+style+"/"+engine, func(b *testing.B) { repeat(b, task.folder+"/"+style+".asm", engine) })
			}
		}
	}
}

func repeat(b *testing.B, file, engine string) {
	b.Helper()
	const corner, pattern, yellow = 0xc285, 0xa000, 0x7fed
	program := guesttest.Assemble(b, lc3.Guest{}, guest.Options{}, guesttest.Open(b, ".", file)...)
	system := guesttest.Boot(b, lc3.Guest{}, program, guest.Options{}, engine)
	defer guesttest.Close(b, system)
	for row := range uint32(20) { // an X
		for _, column := range []uint32{row, 19 - row} {
			if err := system.Store(2*(pattern+20*row+column), 2, 1); err != nil {
				b.Fatal(err)
			}
		}
	}
	arguments := []guest.Argument{{Size: 2, Value: corner}, {Size: 2, Value: pattern}, {Size: 2, Value: yellow}}
	for b.Loop() {
		if _, err := system.Convention.Call(program.Entry, arguments); err != nil {
			b.Fatal(err)
		}
		if stop, err := system.Run(b.Context(), 0); err != nil || stop.Status != machine.OK {
			b.Fatal(stop, err)
		}
	}
	b.ReportMetric(float64(system.Totals().Own.Instructions)/b.Elapsed().Seconds()/1e6, "Minstr/s")
}
