//go:build unix

package peers_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"perf/internal/testkit"
)

// class saves a download in which the students hand in some files by turns. A comment makes each one's different.
func class(b *testing.B, students int, comment, name string, files ...string) (folder string) {
	b.Helper()
	folder = b.TempDir()
	for i := range students {
		own := filepath.Join(folder, fmt.Sprint("student", i))
		must(b, os.Mkdir(own, 0o700))
		save(b, filepath.Join(own, name), fmt.Sprintf("%s\n%s %d\n", open(b, files[i%len(files)]).Text, comment, i))
	}
	return folder
}

// share reports the median of one command's processor time as a share of another's in the same turn.
func share(b *testing.B, command, baseline []string) {
	b.Helper()
	var shares, times, sizes []float64
	for b.Loop() {
		theirs, _ := usage(b, baseline...)
		ours, mebibytes := usage(b, command...)
		shares = append(shares, ours/theirs)
		times = append(times, ours)
		sizes = append(sizes, mebibytes)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(shares), "share")
	b.ReportMetric(median(times), "ms")
	b.ReportMetric(median(sizes), "MiB")
}

func coursework(name string) string { return testkit.Root("benchmarks", "coursework", name) }

// BenchmarkBaseline sets everyday commands against another build of perf, which PERF_BASELINE names.
func BenchmarkBaseline(b *testing.B) {
	baseline := os.Getenv("PERF_BASELINE")
	if baseline == "" {
		b.Skip("PERF_BASELINE names no build to compare with")
	}
	perf := build(b)
	wins, err := filepath.Glob(testkit.Root("benchmarks", "m68k", "win", "*.s"))
	must(b, err)
	dots := testkit.Root("internal", "guest", "mips", "testdata", "dots", "plain.asm")
	game := testkit.Root("internal", "guest", "x86", "testdata", "tictactoe", "plain.asm")
	written := func(name, text string) string { return save(b, filepath.Join(b.TempDir(), name), text) }
	for _, work := range []struct {
		name      string
		arguments []string
	}{
		{"grade/quarto-200", []string{"grade", "quarto", class(b, 200, "|", "win.s", wins...), "--out", "graded"}},
		{"grade/mips-dots-5", []string{"grade", "mips-dots", class(b, 5, "#", "dots.asm", dots), "--out", "graded"}},
		{"grade/masm-tictactoe-10", []string{"grade", "masm-tictactoe", class(b, 10, ";", "game.asm", game), "--out", "graded"}},
		{"trivial/m68k", []string{"run", written("t.s", "main: moveq #0,%d0\n\trts\n")}},
		{"trivial/lc3", []string{"run", written("t.asm", ".ORIG x3000\nHALT\n.END\n")}},
		{"trivial/mips", []string{"run", written("t.asm", "main: li $v0, 10\nsyscall\n")}},
		{"trivial/x86", []string{"run", written("t.asm", "INCLUDE Irvine32.inc\n.code\nmain PROC\nexit\nmain ENDP\nEND main\n")}},
		{"services/m68k-print", []string{"run", coursework("m68k-easy-print.x68")}},
		{"services/lc3-traps", []string{"run", coursework("lc3-traps.asm")}},
		{"services/mips-print", []string{"run", coursework("mips-print.asm")}},
		{"services/mips-dice", []string{"run", coursework("mips-dice.asm")}},
		{"services/x86-irvine", []string{"run", coursework("x86-irvine.asm")}},
		{"check", []string{"run", withRounds(b, "mips", "sort", 3), "--check"}},
	} {
		b.Run(work.name, func(b *testing.B) {
			share(b, append([]string{perf}, work.arguments...), append([]string{baseline}, work.arguments...))
		})
	}
}

// BenchmarkDrawing sets a run with a report, which counts the writes to each pixel, against a plain one.
func BenchmarkDrawing(b *testing.B) {
	perf := build(b)
	for name, plain := range map[string][]string{
		"lc3":  {perf, "run", coursework("lc3-screen.asm"), "--max-cycles=0"},
		"mips": {perf, "run", coursework("mips-bitmap.asm"), "--max-cycles=0", "--call", "bench", "--bitmap", "512x256"},
	} {
		b.Run(name, func(b *testing.B) { share(b, append(plain, "--report=report.html"), plain) })
	}
}
