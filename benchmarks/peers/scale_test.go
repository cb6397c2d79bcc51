//go:build unix

package peers_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"perf/internal/testkit"
)

// usage runs a command in a folder of its own, and returns its milliseconds of processor time and its most memory in MiB, as Linux counts it.
func usage(b *testing.B, words ...string) (milliseconds, mebibytes float64) {
	b.Helper()
	command := exec.CommandContext(b.Context(), words[0], words[1:]...) //nolint:gosec // whoever runs the benchmark names the baseline
	command.Dir = b.TempDir()
	must(b, command.Run())
	used, _ := command.ProcessState.SysUsage().(*syscall.Rusage)
	return 1000 * (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), float64(used.Maxrss) / 1024
}

// BenchmarkScale times whole processes: a short run, a student's report, and ten times the program or the run.
func BenchmarkScale(b *testing.B) {
	perf := build(b)
	program := func(lines, rounds int) string {
		body := strings.Repeat("move.l %d0,-(%sp)\nadd.l (%sp)+,%d0\nbcc.s 2f\naddq.l #1,%d0\n2:\n", lines/4)
		text := fmt.Sprintf("main: move.l #%d,%%d1\n1: %ssubq.l #1,%%d1\njne 1b\nrts\n", rounds, body)
		return save(b, filepath.Join(b.TempDir(), "program.s"), text)
	}
	short := program(40, 100)
	for _, run := range []struct {
		name      string
		arguments []string
	}{
		{"short/interp", []string{short, "--engine", "interp"}},
		{"short/auto", []string{short}},
		{"report", []string{testkit.Root("benchmarks", "m68k", "win", "divide.s"), "--report"}},
		{"2000-lines/10000-rounds", []string{program(2000, 10000), "--max-cycles=0"}},
		{"20000-lines/10000-rounds", []string{program(20000, 10000), "--max-cycles=0"}},
		{"2000-lines/100000-rounds", []string{program(2000, 100000), "--max-cycles=0"}},
	} {
		b.Run(run.name, func(b *testing.B) {
			var times, sizes []float64
			for b.Loop() {
				milliseconds, mebibytes := usage(b, append([]string{perf, "run"}, run.arguments...)...)
				times, sizes = append(times, milliseconds), append(sizes, mebibytes)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times), "ms")
			b.ReportMetric(median(sizes), "MiB")
		})
	}
}
