package search_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/lab/judge"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/job"
	"perf/internal/tool/search"
)

func request(t *testing.T, labName, file string, edits ...string) job.Job {
	t.Helper()
	text, err := os.ReadFile(testkit.Root(file))
	if err != nil {
		t.Fatal(err)
	}
	edited := strings.NewReplacer(edits...).Replace(string(text))
	if len(edits) > 0 && edited == string(text) {
		t.Fatal("the bug was not planted")
	}
	l, err := lab.OpenBuiltin(labName)
	if err != nil {
		t.Fatal(err)
	}
	return job.Job{
		Program: run.Program{Sources: []*source.File{source.New(file, edited)}},
		Exam:    judge.Exam{Lab: l},
	}
}

func explore(t *testing.T, request job.Job, options search.Options) *result.Search {
	t.Helper()
	r, found, err := search.Run(t.Context(), request, options)
	if err != nil || found == nil {
		t.Fatal(err, r)
	}
	return found
}

func execute(t *testing.T, request job.Job, literal string) *result.Result {
	t.Helper()
	request.Case = literal
	r, err := request.Run(t.Context(), run.Instruments{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// The planted bug claims a win on any board with these pieces on these squares: about one random full board in 58 million.
var planted = [][2]int{{1, 27}, {2, 16}, {4, 21}, {7, 30}, {9, 18}, {12, 25}, {14, 23}}

const plantedBoard = "board:0,27,16,0,21,0,0,30,0,18,0,0,25,0,23,0"

func plantedChain() string {
	text := "win:\n"
	for _, p := range planted {
		text += fmt.Sprintf("move.b #%d,-(%%sp)\nmove.b #%d,-(%%sp)\nbsr get\naddq.l #4,%%sp\ncmp.b #%d,%%d0\nbne honest\n", p[0]%4, p[0]/4, p[1])
	}
	return text + "moveq #1,%d0\nrts\nhonest:"
}

// plantedLoop is harder: the same two branches test all seven.
func plantedLoop() string {
	text := "secret:\n"
	for _, p := range planted {
		text += fmt.Sprintf(".byte %d,%d,%d\n", p[0]%4, p[0]/4, p[1])
	}
	return text + `.byte -1
win: move.l %a2,-(%sp)
 lea secret,%a2
match: move.b (%a2)+,-(%sp)
 move.b (%a2)+,-(%sp)
 bsr get
 addq.l #4,%sp
 cmp.b (%a2)+,%d0
 bne differs
 tst.b (%a2)
 bpl match
 move.l (%sp)+,%a2
 moveq #1,%d0
 rts
differs: move.l (%sp)+,%a2
`
}

func TestFindsSevenPiecesOnSevenSquares(t *testing.T) {
	testkit.Slow(t)
	for name, bug := range map[string]string{"chain": plantedChain(), "loop": plantedLoop()} {
		t.Run(name, func(t *testing.T) {
			buggy := request(t, "quarto", "benchmarks/m68k/win/mask.s", "win:\t", bug+"\t")
			if r := execute(t, buggy, ""); r.Status != machine.OK {
				t.Fatalf("the lab's own cases find the bug: %+v", r.Error)
			}
			wrong := explore(t, buggy, search.Options{Seed: 1, Effort: search.DefaultEffort / 5.0}).Spaces[0].Wrong
			if wrong == nil || wrong.Case != plantedBoard {
				t.Fatalf("found %+v, want %s", wrong, plantedBoard)
			}
			if r := execute(t, buggy, wrong.Case); r.Status != machine.Failed || r.Error.Message != wrong.Message {
				t.Errorf("the replay gives %s, %+v", r.Status, r.Error)
			}
		})
	}
}

func TestFindsBugsInSubroutines(t *testing.T) {
	const solution = "internal/guest/lc3/testdata/tic.asm"
	getmov := request(t, "lc3-tic", solution)
	getmov.Sources[0] = source.New("tic.asm", ` .ORIG x3000
GETMOV ST R7,BACK
 AND R1,R1,#0
 AND R2,R2,#0
KEY GETC
 OUT
 ADD R3,R0,#-10
 BRz LINE
 ADD R1,R0,#0
 ADD R2,R2,#1
 BRnzp KEY
LINE ADD R2,R2,#-1
 BRnp BAD
 LD R0,NOTQ
 ADD R0,R0,R1
 BRnp DIGIT
 ADD R0,R0,#9
 BRnzp DONE
DIGIT LD R0,NOTZERO
 ADD R0,R0,R1
 BRn BAD
 ADD R3,R0,#-9
 BRn DONE
 ADD R3,R3,#-1
 BRz DONE ; the bug: a colon is taken for a move
BAD AND R0,R0,#0
 ADD R0,R0,#-1
DONE LD R7,BACK
 RET
BACK .BLKW 1
NOTQ .FILL #-113
NOTZERO .FILL #-48
 .END
`)
	found := explore(t, getmov, search.Options{Seed: 1, Effort: 0.5})
	if len(found.Spaces) != 1 || len(found.Notes) != 1 || found.Spaces[0].Wrong == nil || !strings.Contains(found.Spaces[0].Wrong.Message, `":\n"`) {
		t.Errorf("GETMOV: found %+v", found.Spaces[0].Wrong)
	}

	drawb := request(t, "lc3-tic", "benchmarks/lc3/drawb/pointer.asm", "ADD R5, R2, #0\n", "BRp LIT\n AND R5,R5,#0\n BRnzp STORE\nLIT ADD R5,R2,#0\n")
	wrong := explore(t, drawb, search.Options{Seed: 1, Effort: 0.2}).Spaces[0].Wrong
	if wrong == nil || strings.Count(wrong.Case, "32768") != 1 || strings.Count(wrong.Case, ",") > 7 {
		t.Errorf("DRAWB: found %+v, want a pattern with one negative word", wrong)
	}
}

func TestRightProgramsAreTheSameOnEveryEngine(t *testing.T) {
	for labName, file := range map[string]string{"quarto": "benchmarks/m68k/win/fast.s", "lc3-tic": "internal/guest/lc3/testdata/tic.asm"} {
		var first *result.Search
		guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
			right := request(t, labName, file)
			right.Engine = engine
			found := explore(t, right, search.Options{Seed: 7, Effort: 0.15})
			if found.FoundWrong() {
				t.Errorf("%s is right, but: %+v", file, found.Spaces[0].Wrong)
			}
			if first == nil {
				first = found
			} else if diff := cmp.Diff(first, found); diff != "" {
				t.Error(diff)
			}
			for _, space := range found.Spaces {
				if cycles := execute(t, right, space.Dearest.Case).Cases[0].AllCycles(); cycles != space.Dearest.Cycles {
					t.Errorf("%s replays in %d cycles, not %d", space.Dearest.Case, cycles, space.Dearest.Cycles)
				}
			}
		})
	}
}

func TestFindsAnInputAsDearAsAnyOfTheLabs(t *testing.T) {
	right := request(t, "quarto", "benchmarks/m68k/win/mask.s")
	dearest := explore(t, right, search.Options{Seed: 1, Effort: 1}).Spaces[0].Dearest
	for _, c := range execute(t, right, "").Cases {
		if c.AllCycles() > dearest.Cycles {
			t.Fatalf("%s takes %d cycles, and the search found only %d", c.Name, c.AllCycles(), dearest.Cycles)
		}
	}
}
