package grade_test

import (
	"fmt"
	"strings"
	"testing"

	"perf/internal/lab"
	"perf/internal/tool/author"
	"perf/internal/tool/grade"
)

func TestACaseThatEveryoneFailsIsFlagged(t *testing.T) {
	folder := files{"lab.star": `lab(name = "double", isa = "m68k", call = "double", cases = [
	case("sound", registers = {"d0": 1}, expect = expect(returns = 2)), case("slip", registers = {"d0": 2}, expect = expect(returns = 5))])`}.folder(t)
	c := run(t, folder, grade.Request{Paths: []string{files{"a.s": doubler(0), "b.s": doubler(1), "c.s": wrongDoubler}.folder(t)}})
	if got := strings.Count(c.flags(), "nearly the whole class fails slip: is the lab right?"); got != 3 || !strings.Contains(read(c.out, "index.html"), "fails slip") {
		t.Error(c.flags())
	}
}

func TestTheMedianOfTwoLiesBetweenThem(t *testing.T) {
	c := run(t, doubling(t, ""), grade.Request{Paths: []string{files{"a.s": doubler(0), "b.s": wrongDoubler}.folder(t)}})
	if page := read(c.out, "index.html"); !strings.Contains(page, "<dd>50") {
		t.Error(page)
	}
}

func TestASlipInTheLibraryStopsTheRun(t *testing.T) {
	for _, each := range []struct{ isa, file, library, want string }{
		{"mips", "lib.asm", ".globl helper\nhelper: addd $v0,$v0,$v0\n", "lib.asm:2: the lab's library does not assemble"},
		{"m68k", "lib.s", "\nhelper: mve.l %d0,%d1\n", "lib.s:2: the lab's library does not assemble"},

		// A library may call what the student is to write.
		{"mips", "lib.asm", ".globl helper\nhelper: jal theirs\n", ""},
		{"m68k", "lib.s", "helper: jsr theirs\n", ""},
		{"x86", "lib.asm", ".386\n.model flat,stdcall\ntheirs PROTO\n.code\nhelper PROC\ncall theirs\nret\nhelper ENDP\nEND\n", ""},
		{"lc3", "lib.asm", ".ORIG x4000\nHELPER RET\n.END\n", ""},
	} {
		script := fmt.Sprintf(`lab(name = "a", isa = %q, call = "theirs", library = [%q], cases = [case("c")])`, each.isa, each.file)
		l := must(lab.Open(files{"lab.star": script, each.file: each.library}.folder(t)))
		_, checked := author.Check(t.Context(), l, 0)
		_, graded := grade.Run(t.Context(), grade.Request{Lab: l, Out: t.TempDir(), Paths: []string{files{"ada.s": "nop"}.folder(t)}})
		for _, err := range []error{checked, graded} {
			if (err == nil) != (each.want == "") || !strings.Contains(fmt.Sprint(err), each.want) {
				t.Errorf("%s: got %v, want %q", each.isa, err, each.want)
			}
		}
	}
}

func TestSlowIsToldFromEndless(t *testing.T) {
	// By the manual: 12 for the move, 18 for each of 200,000 rounds but 16 for the last, and 24 for the rest.
	slow := "double: move.l #199999,%d1; 1: subq.l #1,%d1; bpl.s 1b; add.l %d0,%d0; rts"
	c := run(t, doubling(t, ""), grade.Request{Paths: []string{files{"slow.s": slow, "endless.s": "double: bra double"}.folder(t)}})
	for id, want := range map[string][2]string{
		"slow":    {"it does end, after 3600034, with the right result", "is slow, not endless"},
		"endless": {"is this an endless loop?", "was stopped at a limit"},
	} {
		if s := c.byID[id]; !strings.Contains(s.Submission.Error.Message, want[0]) || !strings.Contains(fmt.Sprint(s.Flags), want[1]) {
			t.Errorf("%s: %s; %q", id, s.Submission.Error.Message, s.Flags)
		}
	}
}

func TestAFloodCostsOnlyItsOwnCases(t *testing.T) {
	folder := files{"lab.star": `lab(name = "two", isa = "mips", max_cycles = 20000000,
	cases = [case("a", call = "flood"), case("b", call = "flood"), case("c", call = "greet", expect = expect(output = "7"))])`}.folder(t)
	program := ".data\nb: .byte 65:1000000\n.text\nflood: li $a0,2\nla $a1,b\nli $a2,1000000\nli $v0,15\nsyscall\nj flood\n" +
		"greet: li $a0,7\nli $v0,1\nsyscall\njr $ra\n"
	s := run(t, folder, grade.Request{Paths: []string{files{"ada.asm": program}.folder(t)}}).byID["ada"]
	if work := s.Submission; work.Passed != 1 || !strings.Contains(work.Error.Message, "the limit on the work") || len(s.Flags) != 1 {
		t.Errorf("%d cases pass; %s; %q", work.Passed, work.Error.Message, s.Flags)
	}
}

func TestASubmissionsSizeIsBounded(t *testing.T) {
	c := run(t, doubling(t, ""), grade.Request{Paths: []string{files{
		"long.s": doubler(16_000), "lines.s": strings.Repeat("\n", 150_001) + doubler(0), "expands.s": doubler(0) + ".rept 150001\nx = 1\n.endr\n",
	}.folder(t)}})
	for id, want := range map[string]string{"long": "16000 instructions", "lines": "150000 lines", "expands": "150000 lines"} {
		if problem := c.byID[id].Submission.Error; problem == nil || !strings.Contains(problem.Message, want) {
			t.Errorf("%s: %+v", id, problem)
		}
	}
}

func TestAMarkDependsOnNoClassmate(t *testing.T) {
	folder := files{"lab.star": `
def check(run):
    return None if len(["a" * 2048 for i in range(10000)]) else "short"
lab(name = "double", isa = "m68k", call = "double", cases = [case("one", check = check)])`}.folder(t)
	class := files{}
	for i := range 16 { // together, their checks hold more than one may
		class[fmt.Sprint(i, ".s")] = doubler(i)
	}
	download := []string{class.folder(t)}
	alone, together := run(t, folder, grade.Request{Paths: download, Workers: 1}), run(t, folder, grade.Request{Paths: download, Workers: 16})
	if read(alone.out, "grades.json") != read(together.out, "grades.json") || !together.byID["0"].Correct {
		t.Error(together.flags())
	}
}
