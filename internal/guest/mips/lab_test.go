package mips_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"perf/internal/lab"
	"perf/internal/lab/judge"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/job"
)

// items are short names for the rubric's, in its order.
var items = strings.Fields("prompts start turns choice name sleep board ending marking winner again")

// solution is a file of testdata/dots with some edits.
type solution struct {
	name, file string
	edits      []string // old, new, old, new; "|" in a new text ends a line
	faults     string   // the items that it ought to lose
	left       string   // the items that the lab leaves to a person
}

const (
	readKey    = "say(ask)\n        li      $v0, 12\n        syscall"
	readAgain  = "say(again)\n        li      $v0, 12\n        syscall\n        beq     $v0, 'y', game"
	pickAgain  = "bnez    $t0, system"
	pickRandom = "system: random(12)\n        move    $s2, $a0"
	swapPlayer = "xori    $s1, $s1, 0x17"
	showBoard  = "show:   say(board)"
	theName    = "syscall                         # the name"
	thePause   = "syscall                         # the pause"
	theWinner  = "syscall                         # the winner"
	whoStarts  = "beqz    $a0, turn"
)

// sayText is code that prints a text.
func sayText(text string) string {
	return `|.data|t: .asciiz "` + text + `"|.text|say(t)|`
}

var fullSolutions = []solution{
	{name: "the handout's layout", file: "plain"},
	{name: "the handout's words, with its own seed", file: "seeded"},
	{name: "a wide board", file: "wide"},
	{name: "stars for dots", file: "wide", edits: []string{`say("+")`, `say("*")`, `say("+\n")`, `say("*\n")`}},
	{name: "Spanish", file: "plain", left: "prompts winner", edits: []string{
		"Player O, enter your move (0..b)", "Te toca, elige una línea", "Player X draws line", "La máquina traza la",
		"Player O won", "Has ganado", "Player X won", "He ganado", "New game? (y/n)", "¿Otra partida? (y/n)",
	}},
	{name: "terse", file: "plain", edits: []string{"Player O, enter your move (0..b)", "Your move", "Player X draws line ", "X:", "Player O won!", "Winner: O", "Player X won!", "Winner: X"}},
	{name: "players by number", file: "plain", left: "winner", edits: []string{"Player O won", "Player 1 won", "Player X won", "Player 2 won"}},
	{name: "the loser is named", file: "plain", left: "winner", edits: []string{"Player O won", "X loses", "Player X won", "O loses"}},
	{name: "a menu of numbers", file: "plain", edits: []string{"New game? (y/n)", "Again? (2 = no, 1 = yes)", readAgain, "say(again)|li $v0, 5|syscall|beq $v0, 1, game"}},
	{name: "a score table", file: "plain", edits: []string{"say(again)", sayText(`\nX wins: 0\nO wins: 1`) + "say(again)"}},
	{name: "an example board first", file: "plain", edits: []string{
		"game:   li", sayText(`Like so:\n .-. .\n |X|\n .-. .\n\n . . .\n`) + "game: li",
	}},
	{name: "waits for Enter", file: "plain", edits: []string{"begin:  say(hello)", "begin:" + sayText(`\nPress Enter to start`) + "li $a1, 0|li $v0, 8|syscall|say(hello)"}},
	{name: "asks for a nickname", file: "plain", edits: []string{"game:   li", sayText("What shall I call you? ") + "li $a1, 0|li $v0, 8|syscall|game: li"}},
	{name: "the board again before each prompt", file: "plain", edits: []string{"user:   say(ask)", "user: say(board)|say(ask)"}},
	{name: "the move named after the board", file: "plain", edits: []string{
		"say(tell)", "", theName, "", showBoard, "say(board)|beq $s1, 'O', shown|say(tell)|lb $a0, names($s2)|li $v0, 11|syscall|shown:",
	}},
	{name: "the winner before the board", file: "plain", edits: []string{showBoard, "bnez $s3, over|say(board)", "say(again)", "say(board)|say(again)"}},
	{name: "the prompt above the board", file: "plain", left: "prompts", edits: []string{"user:   say(ask)", "user: say(ask)|say(board)"}},
	{name: "counts on to a free line", file: "plain", edits: []string{
		pickRandom, pickRandom + "|on: addi $s2, $s2, 1|rem $s2, $s2, 12", pickAgain, "bnez $t0, on",
	}},
	{name: "the clock picks who starts", file: "plain", edits: []string{"random(2)", "li $v0, 30|syscall|andi $a0, $a0, 1"}},
	{name: "yes or no", file: "plain", edits: []string{"New game? (y/n)", "Would you like to play again? Type yes or no:"}},
	{name: "a pause after each of its moves", file: "plain", edits: []string{swapPlayer, "beq $s1, 'O', swap" + sayText("Ready?") + "li $a1, 0|li $v0, 8|syscall|swap: " + swapPlayer}},
	{name: "a pause before each of its moves", file: "plain", edits: []string{"turn:   beq     $s1, 'X', system", "turn: beq $s1, 'O', user" + sayText("Hit return so I can move") + "li $a1, 0|li $v0, 8|syscall|j system"}},
	{name: "the marks come on a second board", file: "plain", edits: []string{"li      $s3, 0", "say(board)|li $s3, 0"}},
	{name: "repeats the user's move", file: "plain", edits: []string{"j       draw", sayText(`\nPlayer O draws line `) + "lb $a0, names($s2)|li $v0, 11|syscall|j draw"}},
	{name: "one prompt for both questions", file: "plain", edits: []string{"(0..b): ", `(0..b)\n> `, "(y/n) ", `(y/n)\n> `}},
	{name: "the same words before every answer", file: "plain", edits: []string{"(0..b): ", `(0..b)\nYour choice: `, "(y/n) ", `(y/n)\nYour choice: `}},
	{name: "the loser starts later games", file: "plain", edits: []string{"random(2)", "beqz $s1, toss|" + swapPlayer + "|j turn|toss: random(2)"}},
	{name: "shows the last board again", file: "plain", edits: []string{"game:   li", "game: say(board)|li"}},
	{name: "taunts", file: "plain", left: "winner", edits: []string{"Player O won!", "I thought I won, but no. The game is yours.", "Player X won!", "Did you think you won? The game is mine."}},
	{name: "a board that the lab cannot read", file: "wide", left: "prompts start turns choice name sleep board ending marking winner again", edits: []string{`say("+")`, `say("@")`, `say("+\n")`, `say("@\n")`}},
}

var faultySolutions = []solution{
	{name: "no prompt", file: "plain", left: "prompts", edits: []string{"user:   say(ask)", "user:"}, faults: "prompts"},
	{name: "the user always starts", file: "plain", edits: []string{whoStarts, "j turn"}, faults: "start"},
	{name: "the program always starts", file: "wide", edits: []string{"srl     $s1, $a0, 31", "li $s1, 1"}, faults: "start"},
	{name: "starts take turns", file: "plain", left: "start", edits: []string{"random(2)", "xori $s7, $s7, 1|move $a0, $s7"}, faults: "start"},
	{name: "the program moves twice", file: "plain", left: "start choice name sleep board ending marking winner again", edits: []string{swapPlayer, "beq $s1, 'O', swap|xori $s6, $s6, 1|bnez $s6, turn|swap: " + swapPlayer}, faults: "turns"},
	{name: "the user moves twice after line 5", file: "plain", edits: []string{swapPlayer, "bne $s1, 'O', swap|beq $s2, 5, turn|swap: " + swapPlayer}, faults: "turns"},
	{name: "the turn never passes", file: "plain", left: "start choice name sleep board ending marking winner again", edits: []string{swapPlayer, ""}, faults: "turns"},
	{name: "takes drawn lines", file: "plain", left: "board marking again", edits: []string{pickAgain, ""}, faults: "choice"},
	{name: "takes drawn lines, wide", file: "wide", edits: []string{"bnez    $t0, pick", ""}, faults: "choice"},
	{name: "takes the first free line", file: "plain", edits: []string{pickRandom, "system: li $s2, -1|on: addi $s2, $s2, 1", pickAgain, "bnez $t0, on"}, faults: "choice"},
	{name: "does not name its line", file: "plain", edits: []string{theName, ""}, faults: "name"},
	{name: "misnames a and b", file: "plain", left: "name", edits: []string{"lb      $a0, names($s2)", "addi $a0, $s2, '0'"}, faults: "name"},
	{name: "does not sleep", file: "plain", edits: []string{thePause, ""}, faults: "sleep"},
	{name: "two lines change places", file: "plain", left: "turns name ending marking winner again", edits: []string{"62, 64", "64, 62"}, faults: "board"},
	{name: "line 9 is drawn off the board", file: "plain", left: "marking", edits: []string{"91, 93", "91, 95"}, faults: "board"},
	{name: "line 0 lands on a dot", file: "plain", edits: []string{".byte   6, 8", ".byte 5, 8"}, faults: "board"},
	{name: "no board after the user's move", file: "plain", edits: []string{showBoard, "bnez $s3, do|beq $s1, 'O', skip|do: say(board)|skip:"}, faults: "board"},
	{name: "earlier lines vanish", file: "plain", left: "turns choice ending marking winner again", edits: []string{showBoard, "say(board)|lb $t0, places($s2)|li $t1, ' '|sb $t1, board($t0)"}, faults: "board"},
	{name: "plays on after a box", file: "plain", left: "turns board marking winner again", edits: []string{"bnez    $s3, over", "addi $s6, $s6, 1|rem $t0, $s6, 12|beqz $t0, over"}, faults: "ending winner"},
	{name: "three sides win", file: "plain", edits: []string{"0, 2, 3, 5, 34", "0, 2, 3, 3, 34"}, faults: "ending marking"},
	{name: "the last box is never checked", file: "plain", edits: []string{"boxes+20", "boxes+15"}, faults: "ending marking"},
	{name: "marks nothing", file: "plain", edits: []string{"sb      $s1, board($t1)", ""}, faults: "marking"},
	{name: "always marks X", file: "plain", edits: []string{"sb      $s1, board($t1)", "li $t4, 'X'|sb $t4, board($t1)"}, faults: "marking"},
	{name: "marks one box of two", file: "plain", edits: []string{"li      $s3, 1", "li $s3, 1|j show"}, faults: "marking"},
	{name: "the wrong winner", file: "plain", edits: []string{"beq     $s1, 'O', praise", "bne $s1, 'O', praise"}, faults: "winner"},
	{name: "you always win", file: "wide", edits: []string{"beqz    $s1, lost", ""}, faults: "winner"},
	{name: "no winner", file: "plain", edits: []string{theWinner, ""}, faults: "winner"},
	{name: "no new game", file: "plain", edits: []string{"say(again)", "j quit"}, faults: "again"},
	{name: "y exits", file: "plain", edits: []string{"beq     $v0, 'y', game", ""}, faults: "again"},
	{name: "n plays again", file: "plain", edits: []string{"beq     $v0, 'y', game", "j game"}, faults: "again"},
	{name: "the board is not cleared", file: "plain", edits: []string{"'y', game", "'y', begin"}, faults: "again"},
	{name: "drawn lines are not forgotten", file: "plain", left: "turns board ending marking again", edits: []string{"sb      $zero, taken($t0)", "nop"}, faults: "again"},
	{name: "jr $ra for an exit", file: "plain", left: "again", edits: []string{"quit:   li", "quit: jr $ra|li"}, faults: "again"},
	{name: "reads moves as numbers", file: "plain", left: "turns choice board marking", edits: []string{readKey, "say(ask)|li $v0, 5|syscall|lb $v0, names($v0)"}, faults: "board"},
}

func (s solution) source(t *testing.T) *source.File {
	t.Helper()
	edits := slices.Clone(s.edits)
	for edit := range slices.Chunk(edits, 2) {
		edit[1] = breakLines(edit[1])
	}
	original := guesttest.Open(t, "testdata/dots", s.file+".asm")[0]
	return source.New(original.Name, guesttest.Edit(t, original.Text, edits...))
}

// breakLines turns each "|" outside a string into the end of a line.
func breakLines(text string) string {
	parts := strings.Split(text, `"`)
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.ReplaceAll(parts[i], "|", "\n")
	}
	return strings.Join(parts, `"`)
}

func (s solution) grade(t *testing.T, dots *lab.Lab, engine string) {
	t.Helper()
	result, err := job.Job{
		Program: run.Program{Sources: []*source.File{s.source(t)}, Engine: engine},
		Exam:    judge.Exam{Lab: dots},
	}.Run(t.Context(), run.Instruments{})
	if err != nil || len(result.Rubric) != len(items) || len(result.Cases) == 0 {
		t.Fatalf("it was not graded: %v", err)
	}
	for i, mark := range result.Rubric {
		got, want := "given", "given"
		if mark.ForPerson {
			got = "left"
		} else if mark.Points < mark.MaxPoints {
			got = "taken"
		}
		if slices.Contains(strings.Fields(s.left), items[i]) {
			want = "left"
		} else if slices.Contains(strings.Fields(s.faults), items[i]) {
			want = "taken"
		}
		if got != want {
			t.Errorf("%s is %s, not %s: %s", items[i], got, want, mark.Message)
		}
	}
}

func TestDotsLab(t *testing.T) {
	testkit.Slow(t)
	dots, err := lab.OpenBuiltin("mips-dots")
	if err != nil {
		t.Fatal(err)
	}
	for i, s := range append(fullSolutions, faultySolutions...) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			for j, engine := range guesttest.Engines() {
				if s.edits == nil || i%2 == j { // the edited ones test the script, so one engine each will do
					s.grade(t, dots, engine)
				}
			}
		})
	}
}

// Whatever a program does, the lab's script must reach a verdict.
func TestDotsLabOnDamagedSolutions(t *testing.T) {
	testkit.Slow(t)
	dots, err := lab.OpenBuiltin("mips-dots")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(15) {
		chance := rand.New(rand.NewPCG(seed, 0))
		lines := slices.Clone(fullSolutions[seed%3].source(t).Lines())
		for range 1 + seed%2 {
			lines[chance.IntN(len(lines))] = lines[chance.IntN(len(lines))]
		}
		src := source.New("damaged.asm", strings.Join(lines, "\n"))
		result, err := job.Job{
			Program: run.Program{Sources: []*source.File{src}, Engine: guesttest.Engines()[seed%2]},
			Exam:    judge.Exam{Lab: dots},
		}.Run(t.Context(), run.Instruments{})
		if err != nil || len(result.Rubric) != len(items) {
			t.Errorf("seed %d was not graded: %v", seed, err)
		}
	}
}
