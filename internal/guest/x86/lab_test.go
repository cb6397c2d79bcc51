package x86_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/lab/judge"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/job"
)

// The rubric's items.
const (
	prompts, starter, piece, turns, board = "Prompts", "Random starter", "Choice of piece", "Turns", "Board"
	nextMove, reply, marking, full, again = "Next move", "Program's move", "Marking", "Full board", "New game"
)

// submission is a solution after some edits, each an old text and its replacement.
type submission struct {
	name, file string
	edits      []string
	broken     []string // the items that it should lose
	unseen     int      // how many of those the lab leaves to a person instead
	left       int      // how many items it leaves to a person in all
}

var fullSolutions = []submission{
	{name: "plain", file: "plain"},
	{name: "chatty", file: "chatty"},
	{name: "keys", file: "keys"},
	{name: "terse", file: "plain", edits: []string{
		"Choose your piece (X or O): ", "X/O? ", "Enter the next move (1..9): ", "Move: ", "The computer's move is ", "CPU ",
		"Continue?: (Y or N) ", "More? ", "New game?: (Y or N) ", "Again (Y/N)? ",
	}},
	{name: "lower case shown but not taken", file: "plain", edits: []string{"(Y or N)", "(y/n)", "(X or O)", "(x/o)"}},
	{name: "same question twice", file: "plain", edits: []string{"Continue?: (Y or N) ", "Y or N? ", "New game?: (Y or N) ", "Y or N? "}},
	{name: "menus of numbers", file: "plain", edits: []string{
		"Continue?: (Y or N) ", "Go on? 1 = yes, 2 = no: ", "New game?: (Y or N) ", "Enter 1 to play again or 0 to quit: ",
		"Choose your piece (X or O): ", "Your piece: X (1) or O (2)? ",
		"call Ask ;piece", "call WriteString\ncall ReadInt\ncmp eax,1\nmov al,'X'\nje @F\nmov al,'O'\n@@:",
		"call Ask ;more\n    cmp  al,'Y'", "call WriteString\ncall ReadInt\ncmp eax,1",
		"call Ask ;new\n    cmp  al,'Y'", "call WriteString\ncall ReadDec\ncmp eax,1",
	}},
	{name: "no echo", file: "plain", edits: []string{"call WriteChar\n    call Crlf", "nop"}},
	{name: "misleading words", file: "plain", edits: []string{
		"Choose your piece (X or O): ", "Before your first move, pick X or O and press Enter: ", "Enter the next move (1..9): ", "What is your next move? ",
		"The computer's move is ", "No problem! My move: ", "Continue?: (Y or N) ", "Press Y for another move or any other key to stop: ",
	}},
	{name: "both forms in a prompt", file: "plain", edits: []string{"Enter the next move (1..9): ", "Type 1-9 to place your X/O: "}},
	{name: "asks before the first move", file: "plain", edits: []string{"    jmp  turn\n", "mov edx,OFFSET askMore\ncall Ask\njmp turn\n"}},
	{name: "in French", file: "plain", edits: []string{
		"Choose your piece (X or O): ", "Votre signe: ", "Enter the next move (1..9): ", "Votre case: ", "The computer's move is ", "Je joue ",
		"Continue?: (Y or N) ", "On poursuit? ", "New game?: (Y or N) ", "Nouvelle partie? ",
	}, left: 1},
}

var faultySolutions = []submission{
	{name: "no prompt for a move", edits: []string{"call WriteString ;prompt", ""}, broken: []string{prompts}},
	{name: "no prompts at all", edits: []string{"call WriteString ;prompt", "", "call WriteString\n    call ReadChar", "call ReadChar"}, broken: []string{prompts}},
	{name: "the user always starts", edits: []string{"users,eax ;starter", "users,1"}, broken: []string{starter}, left: 1},
	{name: "the program always starts", edits: []string{"users,eax ;starter", "users,0"}, broken: []string{starter}, left: 1},
	{name: "no Randomize", edits: []string{"call Randomize", ""}, broken: []string{starter, reply}, left: 1},
	{name: "the choice of piece is ignored", edits: []string{"mov  piece,al", "mov piece,'X'"}, broken: []string{piece}},
	{name: "no choice of piece", edits: []string{"call Ask ;piece", "mov al,'X'"}, broken: []string{piece}},
	{name: "the program always takes X", edits: []string{"test eax,eax ;coin", "xor eax,eax"}, broken: []string{piece}},
	{name: "turns never change", edits: []string{"xor  users,1", ""}, broken: []string{turns}},
	{name: "the user keeps the turn", edits: []string{"xor  users,1", "mov users,1"}, broken: []string{turns}, left: 1},
	{name: "no key", edits: []string{"1|2|3", "     ", "4|5|6", "     ", "7|8|9", "     "}, broken: []string{board}},
	{name: "a wrong key", edits: []string{"7|8|9", "7|9|8"}, broken: []string{board}},
	{name: "no dashes", edits: []string{"-----", "     "}, broken: []string{board}},
	{name: "never asks to go on", edits: []string{"call Ask ;more", "mov al,'Y'"}, broken: []string{nextMove}, left: 1},
	{name: "asks only before the user's move", edits: []string{"call Ask ;more", "cmp users,0\nje turn\ncall Ask"}, broken: []string{nextMove}},
	{name: "N is ignored", edits: []string{"je   turn ;yes", "jmp turn"}, broken: []string{nextMove}, left: 1},
	{name: "Y is ignored", edits: []string{"je   turn ;yes", ""}, broken: []string{nextMove}, left: 4},
	{name: "its move is not printed", edits: []string{"call WriteDec ;announce", ""}, broken: []string{reply}},
	{name: "the wrong move is printed", edits: []string{"call WriteDec ;announce", "dec eax\ncall WriteDec\ninc eax"}, broken: []string{reply}, unseen: 1, left: 1},
	{name: "it takes the first free cell", edits: []string{"call RandomRange ;cell", "mov eax,esi\ninc esi"}, broken: []string{reply}},
	{name: "it takes any cell", edits: []string{"jne  try", ""}, broken: []string{reply}, left: 1},
	{name: "rows are swapped", edits: []string{"50,52,54, 94,96,98", "94,96,98, 50,52,54"}, broken: []string{marking}, left: 5},
	{name: "a mark lands on a bar", edits: []string{"mov  board[ebx],al", "mov board[ebx+1],al"}, broken: []string{marking}, left: 6},
	{name: "one piece for both", edits: []string{"xor  piece,'X' XOR 'O'", ""}, broken: []string{marking}},
	{name: "the board is not shown again", edits: []string{"call Show ;after", ""}, broken: []string{marking}, left: 7},
	{name: "exits when full", edits: []string{"newGame ;full", "done"}, broken: []string{full}},
	{name: "asks when full", edits: []string{"newGame ;full", "stopped"}, broken: []string{full}},
	{name: "never full", edits: []string{"je   newGame ;full", ""}, broken: []string{full}, left: 1},
	{name: "full too soon", edits: []string{"cmp  moves,9", "cmp moves,8"}, broken: []string{full}},
	{name: "never cleared", edits: []string{"call Clear ;clear", "mov moves,0"}, broken: []string{full, again}},
	{name: "N exits unasked", edits: []string{"call Ask ;new", "mov al,'N'"}, broken: []string{again}},
	{name: "N restarts unasked", edits: []string{"call Ask ;new", "mov al,'Y'"}, broken: []string{again}, left: 1},
	{name: "no way out", edits: []string{"je   newGame ;again", "jmp newGame"}, broken: []string{again}},
	{name: "no second game", edits: []string{"je   newGame ;again", ""}, broken: []string{again}},
	{name: "chatty, N is ignored", file: "chatty", edits: []string{".IF al != 'y'", ".IF 0"}, broken: []string{nextMove}, left: 1},
	{name: "chatty, one piece", file: "chatty", edits: []string{"xor  mark,'X' XOR 'O'", ""}, broken: []string{marking}},
	{name: "keys, any cell", file: "keys", edits: []string{"jne  think", ""}, broken: []string{reply}, left: 2},
	{name: "keys, no second game", file: "keys", edits: []string{"jne  restart", ""}, broken: []string{again}},
}

func (s submission) check(t *testing.T, engine string) {
	t.Helper()
	text := guesttest.Open(t, "testdata/tictactoe", cmp.Or(s.file, "plain")+".asm")[0].Text
	for edit := range slices.Chunk(s.edits, 2) {
		if !strings.Contains(text, edit[0]) {
			t.Fatalf("there is no %q to edit", edit[0])
		}
		text = strings.ReplaceAll(text, edit[0], edit[1])
	}
	tictactoe, err := lab.OpenBuiltin("masm-tictactoe")
	if err != nil {
		t.Fatal(err)
	}
	r, err := job.Job{
		Program: run.Program{Sources: []*source.File{source.New("game.asm", text)}, Engine: engine},
		Exam:    judge.Exam{Lab: tictactoe},
	}.Run(t.Context(), run.Instruments{})
	if err != nil || r.Status == machine.AsmError {
		t.Fatal(err, r)
	}
	var report strings.Builder
	var unseen, left, wrong int
	for _, mark := range r.Rubric {
		switch broken := slices.Contains(s.broken, mark.Name); {
		case mark.ForPerson && broken:
			unseen++
			fallthrough
		case mark.ForPerson:
			left++
		case (mark.Points == 0) != broken:
			wrong++
		}
		if mark.Points == 0 || slices.Contains(s.broken, mark.Name) {
			fmt.Fprintf(&report, "%s: %s, for a person %v: %s\n", mark.Name, mark.Points, mark.ForPerson, mark.Message)
		}
	}
	if wrong > 0 || unseen != s.unseen || left != s.left || len(r.Rubric) != 10 || s.broken == nil && r.Status != machine.OK {
		t.Errorf("%s; %d wrong, %d unseen, %d left\n%s", r.Status, wrong, unseen, left, &report)
	}
}

func TestLabGivesFullSolutionsFullMarks(t *testing.T) {
	testkit.Slow(t)
	for _, s := range fullSolutions {
		t.Run(s.name, func(t *testing.T) { guesttest.OnEachEngine(t, s.check) })
	}
}

func TestLabDeductsOnlyWhatIsBroken(t *testing.T) {
	testkit.Slow(t)
	for _, s := range faultySolutions {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s.check(t, "")
		})
	}
}
