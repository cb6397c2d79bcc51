package lc3_test

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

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
)

// edited returns the right solution after some edits.
func edited(t *testing.T, edits ...string) string {
	t.Helper()
	return guesttest.Edit(t, guesttest.Open(t, "testdata", "tic.asm")[0].Text, edits...)
}

func openLab(t *testing.T) *lab.Lab {
	t.Helper()
	l, err := lab.OpenBuiltin("lc3-tic")
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func grade(t *testing.T, l *lab.Lab, engine, name, text string) *result.Result {
	t.Helper()
	r, err := job.Job{
		Program: run.Program{Sources: []*source.File{source.New(name, text)}, Engine: engine},
		Exam:    judge.Exam{Lab: l},
	}.Run(t.Context(), run.Instruments{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// copyWith returns a copy of the lab, with STRICT set and more settings added.
func copyWith(t *testing.T, strict, more string) *lab.Lab {
	t.Helper()
	folder := fstest.MapFS{}
	for _, name := range []string{"lab.star", "settings.star", "screen.star", "subroutines.star", "games.star", "credit.star"} {
		text, err := os.ReadFile(testkit.Root("labs", "lc3-tic", name))
		if err != nil {
			t.Fatal(err)
		}
		folder[name] = &fstest.MapFile{Data: text}
	}
	settings := guesttest.Edit(t, string(folder["settings.star"].Data), "STRICT = False", "STRICT = "+strict)
	folder["settings.star"].Data = []byte(settings + more)
	l, err := lab.Load(folder, "copy")
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// deductions leaves out what is left to a person.
func deductions(r *result.Result) map[string]int {
	lost := map[string]int{}
	for _, mark := range r.Rubric {
		if !mark.ForPerson && mark.Points < mark.MaxPoints {
			lost[mark.Name] = int((mark.MaxPoints - mark.Points) / result.Point)
		}
	}
	return lost
}

func TestRightSolution(t *testing.T) {
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		r := grade(t, openLab(t), engine, "tic.asm", edited(t))
		var earned, left result.Points
		for _, mark := range r.Rubric {
			if mark.ForPerson {
				left += mark.MaxPoints
			} else {
				earned += mark.Points
			}
		}
		if r.Status != machine.OK || earned != 90*result.Point || left != 10*result.Point {
			t.Errorf("%s with %s points and %s left to a person, want 90 and 10: %+v", r.Status, earned, left, r.Error)
		}
		// In PennSim CLEAR takes 365,121 cycles. The JSR to it adds 6, and 41 come after its last store.
		if len(r.Figures) != 2 || r.Figures[1].Cycles != 365_121+6-41 || r.Figures[1].PerUnit != r.Figures[1].Cycles/15872 {
			t.Errorf("the figures are %+v", r.Figures)
		}
	})
}

const (
	board     = "the board"
	alternate = "players alternate"
	squares   = "marks in the right squares"
	illegal   = "an illegal move repeats the turn"
	quit      = "q quits"
	occupied  = "an occupied square repeats the turn"
)

var mistakes = []struct {
	name    string
	edits   []string
	lost    map[string]int
	message string // of the first case that fails
	picture bool
}{
	{
		"a line of 92 pixels", []string{"H_SIZE  .FILL #90", "H_SIZE .FILL #92"},
		map[string]int{"DRAWH": 10, board: 5},
		"instead it drew 92 pixels, from (0, 30) to (91, 30), in x7FFF, so it is wrong in 2 pixels", true,
	},
	{
		"DRAWV knows only the board's columns", []string{
			"        ADD R0, R0, R1\n        LD R1, V_WHITE",
			"ADD R2, R0, #-15\nADD R2, R2, #-15\nBRz V_30\nADD R1, R1, #15\nADD R1, R1, #15\nV_30 ADD R0, R1, #15\nADD R0, R0, #15\nLD R1, V_WHITE",
		},
		map[string]int{"DRAWV": 6},
		"with R0 = 0, DRAWV should make (0, 0) to (0, 89) white; instead it drew 90 pixels, from (60, 0) to (60, 89)", true,
	},
	{
		"DRAWB skips zeros", []string{"BRz B_STORE", "BRz B_NEXT", "B_STORE STR R5, R0, #0\n", "STR R5, R0, #0\nB_NEXT\n"},
		map[string]int{"DRAWB": 8}, // one pattern has no zeros
		"it left 288 pixels as they were where the pattern is zero", true,
	},
	{
		"DRAWB takes negative words for zero", []string{"BRz B_STORE", "BRp B_COLOR\nAND R5, R5, #0\nBR B_STORE\nB_COLOR"},
		map[string]int{"DRAWB": 2},
		"black where the pattern is not zero", true,
	},
	{
		"DRAWB ignores R2", []string{"        ADD R5, R2, #0\n", "LD R5, H_WHITE\n"},
		map[string]int{"DRAWB": 10, squares: 5},
		"it used the colour x7FFF, not the one in R2", true,
	},
	{
		"DRAWV relies on the main program's registers", []string{"        LD R3, V_ROW\n", "", "        JSR CLEAR\n", "JSR CLEAR\nLD R3, V_ROW\n"},
		map[string]int{"DRAWV": 10},
		"with R0 = 30, DRAWV should make (30, 0) to (30, 89) white; instead it drew", true,
	},
	{
		"DRAWH also writes through a null pointer", []string{"        ADD R1, R1, #7\n", "STR R0, R1, #0\nADD R1, R1, #7\n"},
		map[string]int{"DRAWH": 10},
		"the picture is right, but it wrote to memory that is not its own, at x0000", false,
	},
	{
		"GETMOV does not echo", []string{"G_REST  GETC\n        OUT\n", "G_REST GETC\n"},
		map[string]int{"GETMOV": 9}, // the empty line is echoed by the first OUT
		`given "0\n", GETMOV should echo just that, but it printed "0"`, false,
	},
	{
		"9 quits", []string{"ADD R2, R0, #-8", "ADD R2, R0, #-9"},
		map[string]int{"GETMOV": 1, illegal: 5},
		`given "9\n", GETMOV should return -1 in R0, but it returned 9`, false,
	},
	{
		"11 is taken as 1", []string{"        AND R1, R1, #0          ; a second character spoils the move\n        ADD R1, R1, #-1\n", ""},
		map[string]int{"GETMOV": 2, illegal: 5},
		`given "11\n", GETMOV should return -1 in R0, but it returned 1`, false,
	},
	{
		"GETMOV loses R7", []string{"        LD R7, G_R7\n", ""},
		map[string]int{"GETMOV": 10, alternate: 5, squares: 5, illegal: 5, quit: 5, occupied: 5},
		"waiting for input", false,
	},
	{
		"the screen is not all cleared", []string{"#15872", "#15620"},
		map[string]int{board: 5},
		"before every pixel had been written", false,
	},
	{
		"X keeps the turn", []string{"        LDR R5, R5, #3\n", ""},
		map[string]int{alternate: 5},
		`" the prompt should be "O move: ", but the program printed "X move: "`, false,
	},
	{
		"the centre is one pixel off", []string{"xD1A3", "xD1A4"},
		map[string]int{squares: 5},
		`square 4 should show`, true,
	},
	{
		"q does not quit", []string{"BRz QUIT", "BRz TURN"},
		map[string]int{quit: 5},
		`after "q" the program should halt, but it waited for more input`, false,
	},
	{
		"a square can be taken twice", []string{"        STR R5, R1, #0\n        LEA", "LEA"},
		map[string]int{occupied: 5},
		`after "4", "4" the program should just ask again with "O move: ", but it printed "X move: "`, false,
	},
	{
		"an illegal move crashes", []string{"BRn TURN", "BRn ASK_X"},
		map[string]int{illegal: 5},
		"the program ran into data", false,
	},
}

func TestSeededMistakesUnderStrictMarking(t *testing.T) {
	testkit.Slow(t)
	l := copyWith(t, "True", "")
	for _, mistake := range mistakes {
		t.Run(mistake.name, func(t *testing.T) {
			t.Parallel()
			guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
				r := grade(t, l, engine, "tic.asm", edited(t, mistake.edits...))
				if diff := cmp.Diff(mistake.lost, deductions(r)); diff != "" || r.Status == machine.AsmError {
					t.Fatalf("deductions (-want +got):\n%s%+v", diff, r.Error)
				}
				first := r.Failures()[0]
				if !strings.Contains(first.Message, mistake.message) || (first.Pictures != nil) != mistake.picture {
					t.Errorf("%s: %q (pictures: %v), want %q", first.Name, first.Message, first.Pictures != nil, mistake.message)
				}
				for _, figure := range r.Figures {
					if figure.Name == "DRAWB" && mistake.lost["DRAWB"] > 0 || figure.Name != "DRAWB" && first.Name == "clear" {
						t.Errorf("a wrong answer has a figure: %+v", figure)
					}
				}
			})
		})
	}
}

func TestItemsAboutTheFile(t *testing.T) {
	testkit.Slow(t)
	l := openLab(t)
	for _, c := range []struct {
		name, text string
		want       map[string]int
	}{
		{"game.asm", edited(t), map[string]int{"a plain text file named tic.asm": 10}},
		{"tic.asm", edited(t, "JSR CLEAR", "JSR\u00a0CLEAR"), map[string]int{"assembles in PennSim": 10}},
		{"tic.asm", edited(t, "#15872", "#15,872"), map[string]int{
			"assembles in PennSim": 10, "style": 10, "DRAWH": 10, "DRAWV": 10, "DRAWB": 10, "GETMOV": 10,
			board: 5, alternate: 5, squares: 5, illegal: 5, quit: 5, occupied: 5,
		}},
	} {
		if diff := cmp.Diff(c.want, deductions(grade(t, l, "", c.name, c.text))); diff != "" {
			t.Errorf("deductions (-want +got):\n%s", diff)
		}
	}
}

func TestTolerances(t *testing.T) {
	testkit.Slow(t)
	const longLine = "H_SIZE .FILL #92"
	for _, c := range []struct {
		settings string
		edits    []string
		want     map[string]int
	}{
		{"LINE_TOLERANCE = 2", []string{"H_SIZE  .FILL #90", longLine}, map[string]int{board: 5}},
		{"LINE_TOLERANCE, BOARD_TOLERANCE = 1, 4", []string{"H_SIZE  .FILL #90", longLine}, map[string]int{"DRAWH": 10}},
		{"", []string{`"X move: "`, `"\nX move:"`}, map[string]int{}},
		{`CONSOLE = "exact"`, []string{`"X move: "`, `"\nX move:"`}, map[string]int{alternate: 5}},
		{`CONSOLE = "exact"`, nil, map[string]int{}},
		{"", []string{`"X move: "`, `"Player X? "`}, map[string]int{alternate: 5}},
		{`CONSOLE = "player"`, []string{`"X move: "`, `"Player X? "`}, map[string]int{}},
	} {
		l := copyWith(t, "True", c.settings)
		if diff := cmp.Diff(c.want, deductions(grade(t, l, "", "tic.asm", edited(t, c.edits...)))); diff != "" {
			t.Errorf("with %q, deductions (-want +got):\n%s", c.settings, diff)
		}
	}
}

func TestOneMistakeCostsOnce(t *testing.T) {
	testkit.Slow(t)
	l := openLab(t)
	for _, c := range []struct {
		name  string
		edits []string
		item  string  // the only one that loses points
		least float64 // the range of what it keeps
		most  float64
	}{
		{"a line of 92 pixels", []string{"H_SIZE  .FILL #90", "H_SIZE .FILL #92"}, "DRAWH", 8.5, 9},
		{"the wipe misses two rows", []string{"#15872", "#15616"}, board, 4, 4.5},
		{"DRAWB has the wrong stride", []string{"#108", "#128"}, "DRAWB", 0, 2},
		{"DRAWB ignores R2", []string{"        ADD R5, R2, #0\n", "LD R5, H_WHITE\n"}, "DRAWB", 5, 7},
		{"9 quits", []string{"ADD R2, R0, #-8", "ADD R2, R0, #-9"}, "GETMOV", 9, 9},
		{"the centre is one pixel off", []string{"xD1A3", "xD1A4"}, squares, 4, 4.9},
		{"X keeps the turn", []string{"        LDR R5, R5, #3\n", ""}, alternate, 0, 0},
		{"square 7 is never taken", []string{"        STR R5, R1, #0\n        LEA", "ADD R2, R0, #-7\nBRz LOST\nSTR R5, R1, #0\nLOST LEA"}, occupied, 4.44, 4.44},
		{"players 1 and 2 may take a square twice", []string{
			`"X move: "`, `"Player 1: "`, `"O move: "`, `"Player 2: "`, "        STR R5, R1, #0\n        LEA", "LEA",
		}, occupied, 0, 0},
		{"the prompts are reworded", []string{`"X move: "`, `"Player X, your move: "`}, "", 0, 0},
	} {
		for _, mark := range grade(t, l, "", "tic.asm", edited(t, c.edits...)).Rubric {
			inRange := mark.Points >= result.PointsOf(c.least) && mark.Points <= result.PointsOf(c.most)
			if mark.Name == c.item && (!inRange || mark.Case == "") || mark.Name != c.item && !mark.Open() && mark.Points < mark.MaxPoints {
				t.Errorf("%s: %+v", c.name, mark)
			}
		}
	}
}

func TestAPrivateSeedDrawsNewGames(t *testing.T) {
	testkit.Slow(t)
	r, err := job.Job{
		Program: run.Program{Sources: []*source.File{source.New("tic.asm", edited(t))}},
		Exam:    judge.Exam{Lab: openLab(t).WithSeed(5), Reveal: true},
	}.Run(t.Context(), run.Instruments{})
	if err != nil {
		t.Fatal(err)
	}
	games := map[string]string{}
	for _, c := range r.Cases {
		games[c.Name] = c.Transcript
	}
	if r.Status != machine.OK || games["private-squares-1"] == "" || games["private-squares-1"] == games["squares-1"] {
		t.Errorf("%s, after the games %q and %q", r.Status, games["squares-1"], games["private-squares-1"])
	}
}
