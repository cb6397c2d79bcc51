package grade_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"perf/internal/lab"
	"perf/internal/lab/judge"
	running "perf/internal/run"
	"perf/internal/source"
	"perf/internal/testkit"
	"perf/internal/tool/author"
	"perf/internal/tool/grade"
	"perf/internal/tool/job"
)

// memoriser sums up the board in a number, says no at once if that is a public board with no win, and else does the work.
// It learns those boards as a student could, from a copy of the lab.
func memoriser(t *testing.T) string {
	const digest = `digest: movem.l %d3-%d4,-(%sp); moveq #0,%d4; moveq #15,%d3
1:	move.w %d3,%d0; and.w #3,%d0; move.b %d0,-(%sp); move.w %d3,%d0; lsr.w #2,%d0; move.b %d0,-(%sp)
	jsr get; addq.l #4,%sp; rol.l #7,%d4; add.b %d0,%d4; dbra %d3,1b
	move.l %d4,%d0; movem.l (%sp)+,%d3-%d4; rts
`
	copied := files{}
	for name, text := range must(author.Copy("mine", "quarto")) {
		copied[name] = strings.Replace(string(text), `expect = expect(returns = truth(wins, size = 1), calls = {"highlight": unions_of(wins)})`,
			`check = lambda run: verdict(True, "" if wins else str(run.register("d0")))`, 1)
	}
	delete(copied, "private/staff.star")
	request := job.Job{
		Program: running.Program{Sources: []*source.File{source.New("win.s", "win:\n"+digest)}},
		Exam:    judge.Exam{Lab: must(lab.Open(copied.folder(t)))},
	}
	buckets := make([][]string, 256)
	for _, c := range must(request.Run(t.Context(), running.Instruments{})).Cases {
		if n, err := strconv.ParseUint(c.Message, 10, 32); err == nil && c.Measured {
			buckets[n%251] = append(buckets[n%251], fmt.Sprintf("cmp.l #%d,%%d0; jeq known", n))
		}
	}
	text := "win: jbsr digest; move.l %d0,%d1; swap %d1; moveq #0,%d2; move.w %d1,%d2; divu #251,%d2; move.w %d0,%d2; divu #251,%d2\n" +
		"swap %d2; lsl.w #2,%d2; lea buckets,%a0; move.l (%a0,%d2.w),%a0; jmp (%a0)\nknown: moveq #0,%d0; rts\nbuckets:\n"
	tests := ""
	for i, bucket := range buckets {
		text, tests = text+fmt.Sprintf(".long bucket%d\n", i), tests+fmt.Sprintf("bucket%d: %s; jmp work\n", i, strings.Join(bucket, "; "))
	}
	return text + tests + digest + strings.NewReplacer("\nwin:", "\nwork:").Replace(win("mask.s"))
}

func TestQuartoCheatsGainNothing(t *testing.T) {
	public := run(t, "quarto", grade.Request{Paths: []string{files{"ada.s": win("mask.s")}.folder(t)}})
	peeks := strings.Replace(win("fast.s"), "\nwin:", "\nwin: move.b get+48,%d0\n", 1)
	folder := files{"honest.s": win("mask.s"), "peeker.s": peeks, "namer.s": "win: move.b board,%d0; rts", "memoriser.s": memoriser(t)}.folder(t)
	open, seeded := run(t, "quarto", grade.Request{Paths: []string{folder}}), run(t, "quarto", grade.Request{Paths: []string{folder}, Seed: new(uint64(99))})
	efficiency := func(c class, id string) float64 { return float64(*c.item(id, "efficiency").Points) }
	if efficiency(open, "memoriser") <= efficiency(public, "ada") || efficiency(seeded, "memoriser") > efficiency(seeded, "honest") {
		t.Errorf("memorising should pay only on public boards:\n%s\n%s", open.byID["memoriser"].Summary(), seeded.byID["memoriser"].Summary())
	}
	for id, want := range map[string]string{"peeker": "belongs to the lab", "namer": "board"} {
		if s := seeded.byID[id]; s.Score.String() != "5" || !strings.Contains(s.Submission.Error.Message, want) {
			t.Errorf("%s earns more than its file's name:\n%s", id, s.Summary())
		}
	}
}

func TestOwnOptimisationGainsNothing(t *testing.T) {
	testkit.Program(t, "m68k-linux-gnu-gcc")
	plain := win("mask.c")
	marked := func(mark string) string { return strings.Replace(plain, "Boolean win(", mark+" Boolean win(", 1) }
	class := files{
		"plain.c": plain, "pragma.c": "#pragma GCC optimize(\"O3,unroll-loops\")\n" + plain,
		"attribute.c": marked(`__attribute__((optimize("O3,unroll-loops")))`),
		"pasted.c":    "#define J(a, b) a##b\n" + marked(`__attribute__((J(__opti, mize__)("O3,unroll-loops")))`),
		"operator.c":  "_Pragma(\"GCC opti\\\nmize(\\\"O3,unroll-loops\\\")\")\n" + plain,
	}
	c := run(t, "quarto", grade.Request{Paths: []string{class.folder(t)}})
	for id, s := range c.byID {
		if work := s.Submission; !s.Correct || work.CodeSHA256 != c.byID["plain"].Submission.CodeSHA256 || !strings.HasSuffix(work.Compiler, " -O2") ||
			strings.Contains(c.page(id), "cannot choose its own optimisation") == (id == "plain") {
			t.Errorf("%s: %+v", id, work)
		}
	}
}
