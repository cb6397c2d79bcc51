package debug

import (
	"context"
	"strings"
	"testing"
	"time"

	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/sys/limits"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
)

const adder = `main:	li $s0, 0
more:	li $v0, 5
	syscall # read
	beqz $v0, end
	addu $s0, $s0, $v0 # add
	sw $s0, sum
	b more
end:	lw $a0, sum
	li $v0, 1
	syscall # print
	li $v0, 10
	syscall
	.data
sum:	.word 0
unused:	.word 7
`

func typeText(t *testing.T, s *Session, text string) {
	t.Helper()
	must(t, s.Give(t.Context(), Input{Text: text}))
}

func expectScreen(t *testing.T, s *Session, want string) {
	t.Helper()
	if got := s.Screen.String(); got != want {
		t.Fatalf("the screen shows %q, and should show %q", got, want)
	}
}

func TestInputIsReplayedUntilSomeoneTakesOver(t *testing.T) {
	s, ctx := start(t, jobOf("t.asm", adder), Options{}, Recording{}), t.Context()
	s.Continue(ctx)
	typeText(t, s, "19\b2")
	s.Continue(ctx)
	if !s.Waiting() || s.Draft() != "12" {
		t.Fatalf("half a line should leave it waiting, but the draft is %q and the reason %+v", s.Draft(), s.Why)
	}
	typeText(t, s, "\n30\n0\n")
	s.Continue(ctx)
	expectScreen(t, s, "12\n30\n0\n42")

	s.Seek(ctx, 0)
	expectScreen(t, s, "")
	s.Continue(ctx)
	expectScreen(t, s, "12\n30\n0\n42")

	s.SetBreakpoints([]Place{lineWith(t, s, "# add")})
	s.ContinueBack(ctx)
	s.ContinueBack(ctx)
	expectScreen(t, s, "12\n")
	typeText(t, s, "5\n0\n")
	s.SetBreakpoints(nil)
	s.Continue(ctx)
	expectScreen(t, s, "12\n5\n0\n17")
}

func TestAPromptIsNotRepeatedByAWait(t *testing.T) {
	s := start(t, jobOf("t.asm", "INCLUDE Irvine32.inc\n.code\nmain PROC\ncall WaitMsg\nexit\nmain ENDP\nEND main"), Options{}, Recording{})
	const prompt = "Press any key to continue..."
	s.Continue(t.Context())
	s.Continue(t.Context())
	expectAt(t, s, Stopped, "WaitMsg")
	expectScreen(t, s, prompt)
	typeText(t, s, "x")
	if lines := s.Recent(t.Context(), 5); !s.Waiting() || len(lines) != 1 || lines[0].Instruction != "call WaitMsg" {
		t.Fatalf("looking at the trace, which is %+v, has moved it to %+v", lines, s.Now())
	}
	s.Continue(t.Context())
	expectScreen(t, s, prompt)
	if !s.Over() {
		t.Errorf("it has not ended: %+v", s.Why)
	}
}

func TestAValueThatIsSetIsReplayed(t *testing.T) {
	s, ctx := start(t, jobOf("t.asm", adder), Options{}, Typed([]byte("1\n2\n0\n"))), t.Context()
	s.Continue(ctx)
	expectScreen(t, s, "1\n2\n0\n3")
	if s.Set(ctx, register(t, s, "s0"), 1) == nil {
		t.Error("a value was set after the end")
	}
	s.Seek(ctx, 0)
	s.RunTo(ctx, lineWith(t, s, "# add"))
	must(t, s.Set(ctx, register(t, s, "s0"), 100))
	for range 2 {
		s.Continue(ctx)
		expectScreen(t, s, "1\n2\n0\n103")
		s.Seek(ctx, 0)
	}
	// An earlier change drops the later one.
	s.StepIn(ctx)
	must(t, s.Set(ctx, register(t, s, "s0"), 50))
	s.dropCheckpoints(1) // so that the change must be made again
	s.Seek(ctx, 0)
	s.Continue(ctx)
	expectScreen(t, s, "1\n2\n0\n53")
}

func TestWatchesAndWriters(t *testing.T) {
	s, ctx := start(t, jobOf("t.asm", adder), Options{}, Typed([]byte("1\n2\n0\n"))), t.Context()
	must(t, s.SetWatches([]Spot{variable(t, s, "sum")}))
	s.Continue(ctx)
	expectAt(t, s, AtChange, "b more")
	s.ContinueBack(ctx)
	expectAt(t, s, AtChange, "sw $s0")
	must(t, s.SetWatches([]Spot{register(t, s, "s0")}))
	s.Continue(ctx)
	expectAt(t, s, AtChange, "sw $s0")
	if got := s.read(register(t, s, "s0")); got != 3 {
		t.Errorf("the second change made %d", got)
	}
	must(t, s.SetWatches(nil))

	s.RunTo(ctx, lineWith(t, s, "end:"))
	must(t, s.FindWriter(ctx, register(t, s, "v0")))
	expectAt(t, s, AtWriter, "# read")
	s.RunTo(ctx, lineWith(t, s, "li $v0, 10"))
	must(t, s.FindWriter(ctx, register(t, s, "v0"))) // printing may write it for all that the helper says, but does not
	expectAt(t, s, AtWriter, "li $v0, 1\n")
	must(t, s.FindWriter(ctx, variable(t, s, "unused")))
	expectAt(t, s, NoWriter, "li $v0, 1\n")
	if s.FindWriter(ctx, Spot{Kind: Cell, Address: 4, Size: 4}) == nil || s.SetWatches([]Spot{{Kind: Register, Reg: 200}}) == nil {
		t.Error("a spot that does not exist was taken")
	}
}

func TestWhoDrewAPixelOfACanvas(t *testing.T) {
	text := guesttest.Edit(t, read(t, "testdata/paint.X68"), "FRAMES  DC.L    0", "FRAMES  DC.L    3", "TRAP    #15\n        RTS", "TRAP    #15 draw\n        RTS")
	s := start(t, jobOf("t.X68", text), Options{}, Recording{})
	s.Continue(t.Context())
	must(t, s.FindWriter(t.Context(), Spot{Kind: Pixel, X: 30, Y: 120}))
	expectAt(t, s, AtWriter, "#15 draw")
	if frames := s.read(variable(t, s, "FRAMES")); frames != 1 {
		t.Errorf("it went back to the frame that has %d left, and not to the last", frames)
	}
}

func TestAFaultLeavesTheWayOpen(t *testing.T) {
	s, ctx := start(t, jobOf("t.asm", "main: li $t0, 2 # wrong\nnop\nlw $a0, ($t0)\nli $v0, 10\nsyscall"), Options{}, Recording{}), t.Context()
	s.Continue(ctx)
	expectAt(t, s, Stopped, "lw $a0")
	if s.Why.Stop.Status != machine.Fault || s.Why.Problem.Line != 3 {
		t.Fatalf("it stopped with %+v", s.Why)
	}
	must(t, s.FindWriter(ctx, register(t, s, "t0")))
	expectAt(t, s, AtWriter, "# wrong")
	s.Seek(ctx, s.Frontier().Cycle)
	expectAt(t, s, Stopped, "lw $a0")
	must(t, s.Set(ctx, register(t, s, "t0"), 0x10010000))
	s.Continue(ctx)
	if s.Why.Stop.Status != machine.OK {
		t.Errorf("mended, it stopped with %+v", s.Why.Stop)
	}
}

func TestAFindingStopsAtItsLine(t *testing.T) {
	const text = "main: li $t1, 1\nmove $a0, $t3 # unset\nnop\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall # end"
	s, ctx := start(t, jobOf("t.asm", text), Options{Check: true}, Recording{}), t.Context()
	for _, to := range []func(context.Context){s.Continue, s.ContinueBack} {
		to(ctx)
		expectAt(t, s, AtNote, "# unset")
		if !strings.Contains(s.Why.Problem.Message, "$t3 is read before anything has set it") {
			t.Errorf("the finding is %q", s.Why.Problem.Message)
		}
		s.Continue(ctx)
		expectAt(t, s, Stopped, "# end")
	}
	s.Seek(ctx, 0)
	s.StepIn(ctx)
	must(t, s.Set(ctx, register(t, s, "t1"), 5))
	if len(s.Notes) > 0 {
		t.Errorf("the finding has outlived its future: %+v", s.Notes[0])
	}
	s.Continue(ctx)
	expectAt(t, s, AtNote, "# unset")
}

func TestALabOpensItsFirstFailingCase(t *testing.T) {
	j := jobOf("win.s", "win: moveq #0,%d0\nrts")
	var err error
	j.Lab, err = lab.Open("quarto")
	must(t, err)
	s := start(t, j, Options{}, Recording{})
	if c := s.Target.Case; c.Name != s.Target.Failing[0] || c.Message != "win returned false, expected true" || c.Shown == "" {
		t.Errorf("the case is %+v", c.Case)
	}
	expectAt(t, s, AtStart, "moveq")
}

func TestADialogueIsReplayedWithoutItsScript(t *testing.T) {
	j := jobOf("plain.asm", read(t, testkit.Root("internal", "guest", "mips", "testdata", "dots", "plain.asm")))
	var err error
	j.Lab, err = lab.Open("mips-dots")
	must(t, err)
	j.Case = "seed-7"
	s := start(t, j, Options{}, Recording{})
	for range 2 {
		s.Continue(t.Context())
		if c := s.Target.Case; !s.Over() || s.Totals().Own != c.Work || len(c.Tape.Takes) == 0 {
			t.Fatalf("the lab counted %+v and the session %+v, which ended with %+v", c.Work, s.Totals().Own, s.Why)
		}
		s.Seek(t.Context(), 0)
	}
}

func TestCIsSteppedByLine(t *testing.T) {
	testkit.Program(t, "m68k-linux-gnu-gcc")
	const text = "int total;\nint twice(int n) {\nreturn 2 * n;\n}\nint main(void) {\ntotal = twice(4);\ntotal += twice(total);\nreturn total;\n}\n"
	s, ctx := start(t, jobOf("t.c", text, "optimize=0"), Options{}, Recording{}), t.Context()
	s.RunTo(ctx, lineWith(t, s, "total = "))
	s.StepOver(ctx)
	expectAt(t, s, Arrived, "total += ")
	s.StepIn(ctx)
	expectAt(t, s, Arrived, "int twice")
	s.StepBackOut(ctx)
	expectAt(t, s, Arrived, "total += ")
	if total := s.read(variable(t, s, "total")); total != 8 {
		t.Errorf("total is %d", total)
	}
}

func TestAnEndlessLoopPausesAndKeepsItsHistoryBounded(t *testing.T) {
	const text = "main: la $t0, table\nfill: sw $t1, ($t0)\naddiu $t0, $t0, 512\naddiu $t1, $t1, 1\nblt $t0, 0x10300000, fill\nb main\n.data\ntable:"
	s := start(t, jobOf("t.asm", text), Options{}, Recording{})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	s.Continue(ctx)
	if s.Why.Kind != Paused {
		t.Fatalf("it ended with %+v", s.Why)
	}
	const lap, laps = 50_000, 60 // each changes 3 MiB
	for range laps {
		s.reach(t.Context(), Moment{Cycle: s.Cycles() + lap})
		s.remember()
	}
	if bytes := s.HistoryBytes(); bytes > limits.CheckpointBytes || bytes < limits.CheckpointBytes/2 {
		t.Errorf("%d checkpoints take %d bytes", len(s.checkpoints), bytes)
	}
	count := s.read(register(t, s, "t1"))
	must(t, s.FindWriter(t.Context(), register(t, s, "t1")))
	if before := s.read(register(t, s, "t1")); before != count-1 {
		t.Errorf("the count was %d before it became %d", before, count)
	}
}

func TestAKeyThatIsOnlyWatchedDoesNotPileUpAsText(t *testing.T) {
	var k keys
	for _, action := range []machine.Action{machine.Press, machine.Release} {
		if action == machine.Press {
			k.text = append(k.text, 'w')
		}
		k.add(machine.Event{Action: action, Key: 'W'})
		if events, _ := k.Events(); len(events) != 1 {
			t.Fatalf("the events are %v", events)
		}
	}
	if text, err := k.More(machine.WantKey); err == nil {
		t.Errorf("a later prompt got %q", text)
	}
}
