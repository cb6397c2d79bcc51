package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"perf/internal/lab/judge"
	"perf/internal/result"
	"perf/internal/tool/job"
)

func marked(t *testing.T, files map[string]string, name, text string) *result.Result {
	t.Helper()
	return execute(t, job.Job{Exam: judge.Exam{Lab: load(t, files)}}, name, text)
}

func script(text string) map[string]string { return map[string]string{"lab.star": text} }

// fills stores 1, 2, 0, 4 in an array of zeros, and prints two lines.
const fills = `.data
array: .word 0:4
said: .asciiz "one\ntwo\n"
.text
li $t0,1
sw $t0,array
li $t0,2
sw $t0,array+4
li $t0,4
sw $t0,array+12
la $a0,said
li $v0,4
syscall`

func TestPartialCredit(t *testing.T) {
	const memory = `memory = {"array": u32([1, 2, 3, 4])}, `
	for fields, want := range map[string]string{
		`expect = expect(` + memory + `)`:                                                            "0: 0 of 1 cases pass; a: array[2] is 0, expected 3",
		`expect = expect(` + memory + `near_miss = 0.8)`:                                             "6: 0 of 1 cases pass, and near misses count for 0.6 more; a: array[2]",
		`expect = expect(` + memory + `output = "one\n2\n", near_miss = 0.8)`:                        "4: ",
		`expect = expect(` + memory + `returns = 9, near_miss = 0.8)`:                                "0: ",
		`expect = expect(` + memory + `near_miss = 1), max_cycles = 12`:                              "0: ",
		`expect = expect(` + memory + `near_miss = 1), check = lambda run: "no"`:                     "0: ",
		`expect = expect(output = text("ONE\ntwo", ["case", "spacing"]))`:                            "10: 1 of 1 cases pass",
		`expect = expect(output = one_of("1", [contains("two"), lacks("three")]))`:                   "10: ",
		`expect = expect(screen = canvas(2, 2, 0).paste(0, 0, 2, [1, 2, 3, 4]), near_miss = 0.8)`:    "6: ",
		`check = lambda run: verdict(False, "nearly", credit = 0.25)`:                                "2.5: ",
		`check = lambda run: verdict(False, "nearly", credit = 1)`:                                   "9.9: ",
		`check = lambda run: verdict(False, credit = closeness(run.printed, "one\nx\n"))`:            "5: ",
		`check = lambda run: verdict(False, credit = closeness(run.read("array", 4), [1, 2, 3, 4]))`: "7.5: ",
	} {
		r := marked(t, script(`lab("a", "mips", [case("a", `+fields+`)], settings = {"bitmap": "2x2"}, rubric = [item("i", 10)])`), "t.asm", fills)
		if got := fmt.Sprintf("%s: %s", r.Rubric[0].Points, r.Rubric[0].Message); !strings.HasPrefix(got, want) {
			t.Errorf("%s\n got: %s\nwant: %s", fields, got, want)
		}
	}
}

func TestTheHaltBannerIsNotTheStudents(t *testing.T) {
	const hi = ".ORIG x3000\nLEA R0,HI\nPUTS\nHALT\nHI .STRINGZ \"hi\\n\"\n.END"
	for fields, passes := range map[string]bool{
		`expect = expect(output = "hi\n")`:                                  true,
		`expect = expect(output = "hi\n\n\n--- Halting the LC-3 ---\n\n")`:  true,
		`expect = expect(output = numbers([]))`:                             true,
		`expect = expect(output = contains("Halting"))`:                     false,
		`check = lambda run: verdict(run.printed + "\n" == run.output[:4])`: true,
	} {
		r := marked(t, script(`lab("a", "lc3", [case("a", `+fields+`)], dialect = "lc3tools")`), "t.asm", hi)
		if r.Cases[0].Passed != passes {
			t.Errorf("%s: %+v", fields, r.Cases[0])
		}
	}
}

func TestArgumentsAreNoStrayWrites(t *testing.T) {
	r := marked(t, script(`lab("a", "mips", [case("a", args = ["x", -12], expect = expect(output = "-12", writes_only = {}))])`),
		"t.asm", "lw $a0,4($a1)\nli $v0,4\nsyscall")
	if !r.Cases[0].Passed {
		t.Error(r.Cases[0].Message)
	}
}

// Each driver has two instructions of its own around a student's macro of one, on line 2.
func TestADriverLeavesTheStudentTheirLines(t *testing.T) {
	for _, c := range []struct{ guest, name, student, driver string }{
		{
			`"mips"`, "m.asm", ".macro twice(%r)\naddu %r,%r,%r\n.end_macro",
			".include \"m.asm\"\ntry: li $v0,21\ntwice($v0)\njr $ra",
		},
		{
			`"m68k"`, "m.s", ".macro twice r\nadd.l \\r,\\r\n.endm",
			".include \"m.s\"\ntry: moveq #21,%d0\ntwice %d0\nrts",
		},
		{
			`"m68k", dialect = "easy68k"`, "m.X68", "twice MACRO\n add.l \\1,\\1\n ENDM",
			" INCLUDE 'm.X68'\n ORG $1000\ntry moveq #21,d0\n twice d0\n rts\n END try",
		},
		{
			`"x86"`, "m.inc", "twice MACRO r\nadd r,r\nENDM",
			"INCLUDE Irvine32.inc\nINCLUDE m.inc\n.code\ntry PROC\nmov eax,21\ntwice eax\nret\ntry ENDP\nEND",
		},
	} {
		r := marked(t, map[string]string{
			"driver": c.driver,
			c.name:   "the staff's own, which must not be used",
			"lab.star": fmt.Sprintf(`lab("a", isa = %s, cases = [case("a", expect = expect(returns = 42))], call = "try", submit = [%q], driver = "driver")`,
				c.guest, c.name),
		}, "misnamed-"+c.name, c.student)
		if r.Error != nil || r.Instructions != 1 || r.Library.Instructions != 2 || r.Lines[0].File != "misnamed-"+c.name || r.Lines[0].Line != 2 {
			t.Errorf("%s: %+v, with %d instructions and the library's %d", c.guest, r.Error, r.Instructions, r.Library.Instructions)
		}
	}
}

func TestTheSourceCanBeJudged(t *testing.T) {
	const program = "# Name: Ada\n.macro done\nli $v0,10\nsyscall\n.end_macro\nmain: li $t0,  5 # five\nmul $t0,$t0,$t0\ndone"
	for way, want := range map[string]string{
		`code = [require(macros = ["done"], labels = ["main"], header = ["Name: \\w"], statements = ["^li \\$t0, 5$"])]`: "1 ",
		`code = [require(macros = ["start"])]`:                                 "0 the program must have the macro start",
		`code = [forbid(macros = True)]`:                                       "0 t.asm:2: the macro done is not allowed",
		`code = [require(header = {"a number": "five"})]`:                      "0 the program must have a header comment with a number",
		`code = [forbid(comments = ["five"], text = ["sysc"])]`:                "0 t.asm:4: text that matches sysc is not allowed; t.asm:6: a comment that matches five is not allowed",
		`code = [forbid(statements = ["five"])]`:                               "1 ",
		`code = [forbid(statements = {"mul": "^mul "})], for_person = "style"`: "0 t.asm:7: a statement with mul is not allowed. To judge: style",
		`named = "?.a*"`:    "1 ",
		`named = "[t].asm"`: "0 the file must be named [t].asm",
		`judge = lambda s: mark(1, str([(f.name, f.header, f.macros, len(f.comments), len(f.text)) for f in s.sources()]))`: fmt.Sprintf(
			`1 [("t.asm", "# Name: Ada", ["done"], 2, %d)]`, len(program)),
		`judge = lambda s: mark(1, str([(x.line, x.kind, x.labels, x.operands, x.comment) for x in s.sources()[0].statements if x.labels]))`: `1 [(6, "instruction", ["main"], ["$t0", "5"], "# five")]`,
	} {
		mark := marked(t, script(`lab("a", "mips", [case("a")], rubric = [item("i", 1, `+way+`)])`), "t.asm", program).Rubric[0]
		if got := fmt.Sprint(mark.Points, " ", mark.Message); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", way, got, want)
		}
	}
}

func TestAJudgeSeesTheTextOfWhatDoesNotAssemble(t *testing.T) {
	r := marked(t, script(`lab("a", "mips", [case("a")], rubric = [item("i", 1, judge = lambda s: mark(1, s.sources()[0].text))])`), "t.asm", "nonsense 1")
	if r.Rubric[0].Message != "nonsense 1" {
		t.Errorf("%+v", r.Rubric)
	}
}

func TestADialogueKnowsWhatIsRead(t *testing.T) {
	r := marked(t, script(`lab("a", "mips", [case("a", dialogue = lambda turn: "1\n" if turn.number else "y\n")])`),
		"t.asm", "li $v0,5\nsyscall\nli $v0,12\nsyscall")
	if r.Cases[0].Transcript != "1\ny\n" {
		t.Errorf("%+v", r.Cases[0])
	}
}
