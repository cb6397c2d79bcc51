package judge_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"perf/internal/lab"
	"perf/internal/lab/judge"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/run/engine"
	"perf/internal/source"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/job"
)

func load(t *testing.T, files map[string]string) *lab.Lab {
	t.Helper()
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	l, err := lab.Load(folder, "mine")
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func execute(t *testing.T, request job.Job, name, text string) *result.Result {
	t.Helper()
	request.Sources = []*source.File{source.New(name, text)}
	r, err := request.Run(t.Context(), run.Instruments{Detailed: request.Engine != engine.Interp})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// count goes round its loop d0 + 1 times. From the manual: 12 + 12 + 16 around it, and 4 + 10 a round, with 4 more for the last.
// So the cases of 0, 1 and 5 take 58, 72 and 128 cycles, in 5, 7 and 15 instructions.
const count = `count: move.l %d2,-(%sp)
1:	addq.w #1,%d2
	dbra %d0,1b
	move.l (%sp)+,%d2
	rts`

const countCases = `[case(str(n), registers = {"d0": n}, group = "big" if n > 1 else "small") for n in (0, 1, 5)] +
	[case("wrong", registers = {"d0": 0}, expect = expect(returns = 7), group = "wrong")]`

func TestEfficiency(t *testing.T) {
	const right = `groups = ["small", "big"], `
	for item, want := range map[string]string{
		right + `rule = linear(80, 100)`:                                       "7: 86 mean cycles, library included, over 3 cases; full marks up to 80, none from 100: 10 × (100 − 86) / (100 − 80) = 7",
		right + `rule = linear(86, 87)`:                                        "10: 86 ",
		right + `rule = linear(0.1, 86)`:                                       "0: 86 ",
		right + `rule = ratio(43, within = 1.1)`:                               "5.5: 86 mean cycles, library included, over 3 cases; full marks up to 47.3, which is 1.1 × the reference's 43",
		right + `rule = tiers({50: 10, 86: 6, 99: 2})`:                         "6: 86 ",
		right + `rule = tiers({50: 10})`:                                       "0: 86 ",
		right + `rule = rank(least = 4)`:                                       "0: 86 mean cycles, library included, over 3 cases; by rank in the class, from 10 for the best to 4",
		`groups = ["small"], rule = ratio(13)`:                                 "2: 65 ",
		right + `rule = ratio(64), metric = "worst_cycles"`:                    "5: 128 most cycles",
		right + `rule = ratio(86), metric = "total_own_cycles"`:                "3.33: 258 total cycles, library excluded",
		right + `rule = ratio(6), metric = "mean_instructions"`:                "6.67: 9 mean instructions",
		right + `rule = ratio(9), metric = "code_bytes"`:                       "7.5: 12 bytes of code;",
		right + `rule = ratio(1), metric = "stack_bytes"`:                      "2.5: 4 bytes of stack",
		right + `rule = ratio(1), metric = "registers"`:                        "5: 2 registers used;",
		right + `rule = ratio(1), needs = ["wrong"]`:                           "0: efficiency counts only where the program is right, and 1 of the 4 cases",
		right + `rule = ratio(1), needs = ["name"]`:                            `0: efficiency counts only where the program is right, and it lost points on "name"`,
		`groups = ["big"], rule = ratio(12), metric = "weighted_instructions"`: "5: 24 mean weighted instructions",
	} {
		l := load(t, map[string]string{"lab.star": fmt.Sprintf(`lab(name = "a", isa = "m68k", call = "count", cases = %s, weights = {"branch": 2.5},
			rubric = [item("name", 1, named = "other.s"), item("e", 10, %s)])`, countCases, item)})
		for _, engine := range guesttest.Engines() {
			mark := execute(t, job.Job{
				Program: run.Program{Engine: engine},
				Exam:    judge.Exam{Lab: l},
			}, "t.s", count).Rubric[1]
			if got := fmt.Sprintf("%s: %s", mark.Points, mark.Message); !strings.HasPrefix(got, want) || mark.Later != strings.Contains(item, "rank") {
				t.Errorf("%s on %s\n got: %s\nwant: %s", item, engine, got, want)
			}
		}
	}
}

func TestCycleTables(t *testing.T) {
	for _, c := range []struct {
		isa, table, source string
		want               uint64
	}{
		{"m68k", "addq,2\ndbra,7,1\ndbf,7,1", "main: moveq #2,%d0\n1: addq.w #1,%d2; dbra %d0,1b; rts", 4 + 3*2 + 1 + 1 + 7 + 16},
		{"m68k", "class multiply,50\nmuls.w,9\ndefault,1", "main: mulu %d1,%d0; muls %d1,%d0; rts", 50 + 9 + 1},
		{"mips", "lw,5\ndefault,1", "lw $t0,0($gp)\nadd $t1,$t0,$t0\nli $v0,10\nsyscall", 5 + 3},
		{"lc3", "LD,3\ndefault,2", ".ORIG x3000\nLD R0,X\nADD R0,R0,R0\nHALT\nX .FILL 1\n.END", 3 + 2 + 2},
		{"x86", "imul,30\ndefault,1", ".386\n.model flat\n.code\nmain PROC\nimul eax,ebx\nret\nmain ENDP\nEND main", 30 + 1},
	} {
		l := load(t, map[string]string{
			"cycles.csv": "format,1\ninstruction,cycles,taken\n" + c.table,
			"lab.star":   fmt.Sprintf(`lab(name = "a", isa = %q, cases = [case("c")], cycle_table = "cycles.csv")`, c.isa),
		})
		for _, engine := range guesttest.Engines() {
			if r := execute(t, job.Job{Program: run.Program{Engine: engine}, Exam: judge.Exam{Lab: l}}, "t.asm", c.source); r.Cycles != c.want || !strings.Contains(r.Model, "with the table") {
				t.Errorf("%s on %s: %d cycles under %q, want %d: %+v", c.table, engine, r.Cycles, r.Model, c.want, r.Error)
			}
		}
	}
}

func TestDemands(t *testing.T) {
	const (
		m68k = "main: bsr.s help\n mulu %d0,%d0\n .word 0x4e71\n rts\nhelp: rts"
		mips = "li $v0,1\nsyscall\nli $v0,10\nsyscall"
		lc3  = ".ORIG x4000\nLEA R0,S\nPUTS\nHALT\nS .STRINGZ \"a\"\n.END"
		x86  = "INCLUDE Irvine32.inc\n.code\nmain PROC\ncall Crlf\nexit\nmain ENDP\nEND main"
		c    = "/* no asm { */\nstatic int twice(int x) { return 2 * x; }\nint main(void) {\n __asm__(\"nop\");\n return twice(2); }"
	)
	for _, d := range []struct{ isa, source, code, want string }{
		{"m68k", m68k, `forbid(helpers = True)`, "t.asm:1: the helper function help is not allowed"},
		{"m68k", m68k, `require(helpers = ["help"], instructions = ["MULU"]), forbid(instructions = ["divu"], inline_assembly = True)`, ""},
		{"m68k", m68k, `forbid(instructions = ["mulu", "nop"])`, "t.asm:2: the instruction mulu is not allowed; t.asm:3: the instruction nop is not allowed"},
		{"m68k", "main: rts", `require(helpers = True)`, "the program must use a helper function"},
		{"mips", mips, `forbid(services = [1, 4])`, "t.asm:2: the service 1 is not allowed"},
		{"mips", mips, `require(services = [10, 5])`, "the program must use the service 5"},
		{"lc3", lc3, `require(start = 0x3000)`, "t.asm:2: the program must start at 0x3000"},
		{"lc3", lc3, `require(start = 0x4000), forbid(services = ["PUTS", "GETC"], helpers = True)`, "t.asm:3: the service PUTS is not allowed"},
		{"x86", x86, `forbid(services = ["crlf"], helpers = True)`, "t.asm:4: the service Crlf is not allowed"},
		{"m68k", c, `forbid(helpers = True, inline_assembly = True)`, "t.asm:2: the helper function twice is not allowed; t.asm:4: inline assembly is not allowed"},
	} {
		t.Run(d.code, func(t *testing.T) {
			if d.source == c {
				testkit.Program(t, "m68k-linux-gnu-gcc")
			}
			l := load(t, map[string]string{"lab.star": fmt.Sprintf(`lab(name = "a", isa = %q, cases = [case("c")], rubric = [item("i", 1, code = [%s])])`, d.isa, d.code)})
			for _, engine := range guesttest.Engines() {
				if mark := execute(t, job.Job{Program: run.Program{Engine: engine}, Exam: judge.Exam{Lab: l}}, "t.asm", d.source).Rubric[0]; mark.Message != d.want || mark.Points > 0 != (d.want == "") {
					t.Errorf("on %s: %+v\nwant: %s", engine, mark, d.want)
				}
			}
		})
	}
}

func TestHiddenCasesLeaveNoTrace(t *testing.T) {
	saved := func(hidden int, reveal bool) string {
		l := load(t, map[string]string{
			"lab.star": `
def counting(n, want): return case("n%d" % n, registers = {"d0": n}, expect = expect(returns = u16(want)), about = "it is %d" % n)
def last(s): return mark(1 if s.cases[-1].passed else 0, s.cases[-1].name)
lab(name = "a", isa = "m68k", call = "count", cases = [counting(1, -1)], rubric = [item("all", 1), item("last", 1, judge = last)])`,
			"private/staff.star": fmt.Sprintf(`load("lab.star", "counting")
staff(cases = [counting(%d, %[1]d)])`, hidden),
		})
		var text strings.Builder
		r := execute(t, job.Job{Exam: judge.Exam{Lab: l, Reveal: reveal}}, "t.s", count)
		if err := result.WriteJSON(&text, r); err != nil || r.Error == nil {
			t.Fatal("the hidden case did not fail: ", err)
		}
		return fmt.Sprint(text.String(), r.Cases[1].Shown, r.Cases[1].Error, r.StackBytes)
	}
	if one, other := saved(4321, false), saved(77, false); one != other {
		t.Errorf("the result depends on a hidden input:\n%s\n%s", one, other)
	}
	if revealed := saved(4321, true); !strings.Contains(revealed, "it is 4321") {
		t.Errorf("nothing is revealed:\n%s", revealed)
	}
}

func TestAPinnedCompiler(t *testing.T) {
	l := load(t, map[string]string{"lab.star": `lab(name = "a", isa = "m68k", cases = [case("c")], compiler = "12.2")`})
	for used, want := range map[string]bool{"": true, "gcc (Debian 12.2.0-13) 12.2.0 -O2": true, "gcc 12.20.1 -O2": false, "gcc 11.12.2 -O2": false} {
		if err := l.CheckCompiler(used); err == nil != want {
			t.Errorf("%q: %v", used, err)
		}
	}
}
