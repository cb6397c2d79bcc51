package grade_test

import (
	"fmt"
	"strings"
	"testing"

	"perf/internal/lab"
	"perf/internal/testkit"
	"perf/internal/tool/grade"
)

func TestAClassOfEveryBuiltinLab(t *testing.T) {
	const asksForever = ".data\ns: .asciiz \"what? \"\n.text\nmain: la $a0,s\nli $v0,4\nsyscall\nli $v0,12\nsyscall\nj main\n"
	solution := func(path string) string { return read(testkit.Root("internal", "guest", path)) }
	tic, dots, masm := solution("lc3/testdata/tic.asm"), solution("mips/testdata/dots/plain.asm"), solution("x86/testdata/tictactoe/plain.asm")
	classes := map[string]struct {
		download files
		want     string
	}{
		"quarto": {
			files{"ada/win.s": win("fast.s"), "bo/win.s": "win: bra win", "cy/notes.pdf": "%PDF-1.4\x00"},
			"ada unmarked 90 correct; bo unmarked 5 0 of 1,380 cases pass; cy unmarked 0 there is no program; ",
		},
		"lc3-tic": {
			files{"ada/tic.asm": tic, "bo/tic.asm": strings.ReplaceAll(tic, "x7FFF", "x7FFE"), "cy/tic.asm": "AD R0"},
			"ada unmarked 90 correct; bo unmarked 80.8 34 of 45 cases pass; cy final 10 it does not assemble; ",
		},
		"mips-dots": {
			files{"ada/My Lab (1).asm.txt": dots, "bo/dots.asm": asksForever, "cy/dots.asm": "main: j main"},
			"ada final 100 correct; bo unmarked 0 a person must judge it; cy unmarked 0 0 of 20 cases pass; ",
		},
		"transpose": {
			files{"ada/transpose.asm": solution("mips/testdata/transpose/best.asm"), "bo/transpose.asm": "transpose: jr $ra"},
			"ada final 30 correct; bo final 0 0 of 6 cases pass; ",
		},
		"masm-tictactoe": {
			files{"ada/Project/main.asm": masm, "ada/Project.sln": "Visual Studio", "bo/game.asm": strings.Replace(masm, "call Randomize", "", 1)},
			"ada final 100 correct; bo unmarked 70 wrong; ",
		},
	}
	for _, name := range lab.Builtins() {
		t.Run(name, func(t *testing.T) {
			graded, got := run(t, name, grade.Request{Paths: []string{classes[name].download.folder(t)}}), ""
			for _, s := range graded.Students {
				got += fmt.Sprintf("%s %s %s %s; ", s.ID, s.Standing, s.Score, s.Verdict())
				if ranked := strings.Contains(read(graded.out, "leaderboard.html"), s.Submission.Pseudonym); ranked != (s.ID == "ada") || ranked != s.Correct {
					t.Errorf("%s: on the leaderboard: %v; correct: %v", s.ID, ranked, s.Correct)
				}
				if !strings.Contains(graded.page(s.ID), s.Verdict()) {
					t.Errorf("%s's page lacks the verdict", s.ID)
				}
			}
			if got != classes[name].want {
				t.Errorf(" got %s\nwant %s", got, classes[name].want)
			}
		})
	}
}

func TestAJudgeCannotRememberOtherStudents(t *testing.T) {
	folder := files{"lab.star": `
def counting():
    seen = []
    return lambda submission: seen.append(1) or mark(len(seen))
lab(name = "a", isa = "m68k", call = "double", cases = [case("c")], rubric = [item("order", 9, judge = counting())])`}.folder(t)
	_, err := grade.Run(t.Context(), grade.Request{Lab: must(lab.Open(folder)), Paths: []string{files{"ada.s": doubler(0)}.folder(t)}, Out: t.TempDir()})
	if !strings.HasSuffix(fmt.Sprint(err), "lab.star:4: append: cannot append to frozen list") {
		t.Errorf("got %v", err)
	}
}

func TestCodeMadeAtRunTimeHasOneSize(t *testing.T) {
	// 30 bytes, which run a move.w (4) and an rts (2) from the buffer, and then in their place a moveq (2) and an rts (2).
	const maker = `double: lea buffer,%a0
	move.l #0x303c0001,(%a0); move.w #0x4e75,4(%a0); jsr (%a0)
	move.l #0x70014e75,(%a0); jsr (%a0)
	rts
	.data
buffer: .space 8`
	folder := files{"lab.star": `lab(name = "a", isa = "m68k", call = "double", cases = [case("c")], metric = "code_bytes")`}.folder(t)
	work := run(t, folder, grade.Request{Paths: []string{files{"ada.s": maker}.folder(t)}}).byID["ada"].Submission
	if work.Metric == nil || work.Metric.Value != 30+4+2+2 {
		t.Errorf("got %v and %v, want 38 bytes", work.Metric, work.Error)
	}
}
