package debug

import (
	"context"
	"math/rand/v2"
	"os"
	"regexp"
	runtimedebug "runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"

	"perf/internal/run"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
)

// sweep rewrites 3 MiB over and over, so that no two checkpoints share a page.
const sweep = `	.eqv ROUNDS, 1
main:	li $s7, ROUNDS
	li $t2, 0x10310000
round:	li $t0, 0x10010000
word:	sw $s7, ($t0)
	addiu $t0, $t0, 4
	bne $t0, $t2, word
	addiu $s7, $s7, -1
	bnez $s7, round
	li $v0, 10
	syscall
`

// BenchmarkBillion runs a billion instructions to a breakpoint on the last line, and then steps back from all over the run.
func BenchmarkBillion(b *testing.B) {
	defer runtimedebug.SetGCPercent(runtimedebug.SetGCPercent(GCPercent))
	kernel := func(name string) string { return read(b, testkit.Root("benchmarks", "mips", "kernels", name+".asm")) }
	for _, program := range [][2]string{{"sieve", kernel("sieve")}, {"fib", kernel("fib")}, {"sweep", sweep}} {
		b.Run(program[0], func(b *testing.B) {
			once := start(b, jobOf("t.asm", program[1]), Options{}, Recording{})
			once.Continue(b.Context())
			rounds := strconv.FormatUint(1e9/once.Totals().Own.Instructions+1, 10)
			text := guesttest.Edit(b, program[1], "ROUNDS, 1", "ROUNDS, "+rounds)
			for b.Loop() {
				benchmarkSession(b, text)
			}
		})
	}
}

func benchmarkSession(b *testing.B, text string) {
	ctx, j := b.Context(), jobOf("t.asm", text)
	j.MaxCycles = new(uint64)
	plain := timed(ctx, func(ctx context.Context) {
		_, err := j.Run(ctx, run.Instruments{})
		must(b, err)
	})
	s := start(b, j, Options{}, Recording{})
	lines := strings.Split(text[:strings.LastIndex(text, "syscall")], "\n")
	s.SetBreakpoints([]Place{{"t.asm", len(lines)}})
	continued := timed(ctx, s.Continue)
	if s.Why.Kind != AtBreakpoint || s.Totals().Own.Instructions < 1e9 {
		b.Fatalf("it stopped after %+v, with %+v", s.Totals(), s.Why)
	}
	const places = 40
	var worstJump, worstStep time.Duration
	random := rand.New(rand.NewPCG(1, 1))
	for range places {
		worstJump = max(worstJump, timed(ctx, func(ctx context.Context) { s.Seek(ctx, random.Uint64N(s.Frontier().Cycle)) }))
		worstStep = max(worstStep, timed(ctx, s.StepBack))
	}
	b.ReportMetric(plain.Seconds(), "plain-s")
	b.ReportMetric(continued.Seconds()/plain.Seconds(), "continue/plain")
	b.ReportMetric(float64(worstJump.Milliseconds()), "worst-jump-ms")
	b.ReportMetric(float64(worstStep.Milliseconds()), "worst-step-back-ms")
	status, _ := os.ReadFile("/proc/self/status") // only Linux has it
	if peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status); peak != nil {
		kib, _ := strconv.Atoi(string(peak[1]))
		b.ReportMetric(float64(kib>>10), "peak-MiB")
	}
	s.dropCheckpoints(1)
}

func timed(ctx context.Context, do func(context.Context)) time.Duration {
	started := time.Now()
	do(ctx)
	return time.Since(started)
}
