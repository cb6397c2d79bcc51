package grade_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/tool/grade"
	"perf/internal/tool/grade/gradebook"
	"perf/internal/tool/grade/lecture"
)

const withStyle = `item("cases", 90), item("style", 10, for_person = "read it")`

func TestWhoIsWho(t *testing.T) {
	folder, right := doubling(t, ""), doubler(0)
	for want, download := range map[string]files{
		"ada.example bo cy":            {"ada.example.s": right, "bo.s.txt": right, "cy.zip": files{"a/Double (2).S": right}.zipped(), "grades.csv": "x"},
		"lab_3_2027_ada lab_3_2027_bo": {"lab_3_2027_ada.s": right, "lab_3_2027_bo.s": right},
		"Xk3Qp Zq9":                    {"anon_Xk3Qp_991_double.s": right, "LATE_anon_Zq9_992_double-2.s": right},
		"a_b c.d":                      {"P_1_a_b_attempt_2027-05-05-14-49-07_double.s": right, "P_1_c.d_attempt_2027-05-05-14-49-07_notes.txt": right},
		"1 2":                          {"a_1_91_double.s": right, "b_2_92_double.s": right, "b_2_93_x_7_assignsubmission_file_a": "", "b_2_94_x_7_assignsubmission_file_b": ""},
		"ada":                          {"ada/double.s": right, "ada/old/double.s": "broken"},
		"download":                     {"double.s": right, "notes/x_1_2_y.txt": "hello"},
		"7 ada@example.edu submission_2": {
			"submission_1/double.s": right, "submission_2/double.s": right,
			"submission_metadata.yml": "---\nsubmission_1:\n  :submitters:\n  - :name: Ada\n    :sid: \n    :email: ada@example.edu\n  - :name: Bo\n    :sid: '7'\n",
		},
	} {
		var ids []string
		for _, s := range run(t, folder, grade.Request{Paths: []string{download.download(t)}}).Students {
			if ids = append(ids, s.ID); !s.Correct {
				t.Errorf("%s: %+v", s.ID, s.Submission)
			}
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("the students are %s, want %s", got, want)
		}
	}
}

func TestMarksSurviveSpreadsheetsAndReruns(t *testing.T) {
	folder := doubling(t, withStyle)
	class := files{"0042.s": doubler(0), "123456789012345.s": doubler(1), "zoë.s": doubler(2)}
	c := run(t, folder, grade.Request{Paths: []string{class.folder(t)}})
	own := filepath.Join(c.out, "staff", "marks.csv")
	asExcelSavesIt := strings.NewReplacer(
		"\ufeff", "", "0042,,style,,10,,", "42;;style;7,5;10;'=good;", "123456789012345,,style,,10,,", "1,23457E+14;;style;8;10;;",
		"zoë,,style,,10,,", "zo\xeb;;style;;10;\"see\nme\";", ",", ";", "\n", "\r\n").Replace(read(own))
	must(0, os.WriteFile(own, []byte(asExcelSavesIt), 0o600))
	again := func(request grade.Request) string {
		request.Out = c.out
		c = run(t, folder, request)
		var got []string
		for _, s := range c.Students {
			got = append(got, fmt.Sprint(s.Standing, " ", s.Score))
		}
		return strings.Join(got, ", ")
	}
	sheet := func(rows string) grade.Request {
		return grade.Request{Sheets: []string{save(t, "m.csv", "id,item,points,comment\n"+rows)}}
	}
	for i, step := range []struct {
		request grade.Request
		want    string
	}{
		{grade.Request{Paths: []string{class.folder(t)}}, "final 97.5, final 98, unmarked 90"},
		{grade.Request{Paths: []string{files{"zoë.s": doubler(2)}.folder(t)}}, "missing <nil>, missing <nil>, unmarked 90"},
		{grade.Request{Paths: []string{class.folder(t)}}, "final 97.5, final 98, unmarked 90"},
		{sheet("0042,style,,better than I said\nzoë,total,0,copied"), "final 97.5, final 98, final 0"},
		{sheet("0042,cases,80,uses a table\n0042,adjustment,+1.25,bonus\nzoë,total,none,"), "final 88.75, final 98, unmarked 90"},
		{sheet("zoë,total,0,copied"), "final 88.75, final 98, unmarked 90"},
	} {
		if got := again(step.request); got != step.want {
			t.Fatalf("after step %d the grades are %s, want %s", i+1, got, step.want)
		}
	}
	if len(c.Notes) != 1 || !strings.Contains(c.Notes[0], "m.csv:2: this mark of zoë's was replaced later") || c.item("zoë", "style").Comment != "see\nme" {
		t.Errorf("the notes are %q, and the items %v", c.Notes, c.byID["zoë"].Summary())
	}
	kept := must(filepath.Glob(filepath.Join(c.out, "staff", "earlier-sheets", "*")))
	if len(kept) != 1 || read(kept[0]) != asExcelSavesIt || !strings.Contains(read(c.out, "grades.json"), `"=good"`) {
		t.Errorf("what was typed has not been kept: %v", kept)
	}
	for rows, want := range map[string]string{
		"0042,style,11,":    `m.csv:2: "style" is worth from 0 to 10, not 11`,
		"0042,styles,1,":    `m.csv:2: there is no item "styles"; there are cases, style, total`,
		"0043,style,1,":     `m.csv:2: there is no student "0043"`,
		"0042,style,8-Oct,": `m.csv:2: points: "8-Oct" is not a number`,
		"0042,,3,nice":      `m.csv:2: these points are for no item`,
	} {
		request := sheet(rows)
		request.Lab, request.Out = must(lab.Open(folder)), c.out
		if _, err := grade.Run(t.Context(), request); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s\n got: %v\nwant: %s", rows, err, want)
		}
	}
}

func TestAPatchBelongsToOneFile(t *testing.T) {
	folder, broken := doubling(t, ""), files{"ada.s": "duble add"}.folder(t)
	c := run(t, folder, grade.Request{Paths: []string{broken}, Patches: map[string][]string{"ada": {save(t, "fixed.s", doubler(0))}}})
	c = run(t, folder, grade.Request{Paths: []string{broken}, Out: c.out})
	if s := c.byID["ada"]; !s.Correct || s.Standing != result.Unmarked || !strings.Contains(s.Submission.Patch, "\n-duble add") {
		t.Errorf("a rerun loses the patch, or does not wait for its deduction: %+v", s)
	}
	c = run(t, folder, grade.Request{Paths: []string{files{"ada.s": "double: rts"}.folder(t)}, Out: c.out})
	if s := c.byID["ada"]; s.Correct || fmt.Sprint(s.Flags) != "[the file has changed since it was patched, so the patch is not used]" {
		t.Errorf("the patch was applied to another file: %+v", s)
	}
}

func TestGradebooks(t *testing.T) {
	folder := doubling(t, "")
	term := files{"course.star": `course(roster = "roster.csv", excused = [8])`, "roster.csv": "ID,Name\n7,Ada\n8,Bo\n9,Cy\n"}.folder(t)
	c := run(t, folder, grade.Request{Paths: []string{files{"7.s": doubler(0)}.folder(t)}, CourseFile: filepath.Join(term, "course.star")})
	const canvas, moodle = "Student,ID,Section,A (1),B (2)\nPoints Possible,,,20,5\n", "Identifier,Grade,Maximum Grade,Feedback comments\n"
	for _, each := range []struct {
		before, column string
		scale          bool
		want           string
	}{
		{canvas + "A,7,,,\nB,8,,,\nC,9,,3,", "A", true, canvas + "A,7,,20,\nB,8,,EX,\nC,9,,3,"},
		{canvas + "A,7,,,", "B (", false, "the column is out of 5 and the lab out of 100"},
		{canvas + "A,7,,,", "", false, `g.csv:1: say which column to fill with --column: one of "A (1)", "B (2)"`},
		{canvas + "A,70,,,", "A", false, `g.csv:1: no column has any student's id, such as "7"`},
		{moodle + "Participant 7,,50,", "", false, moodle + `Participant 7,50,50,"Score: 100 of 100<br>cases: 100 of 100 (4 of 4 cases pass)"`},
		{moodle + "Participant 7,,100,Well done", "", false, moodle + "Participant 7,100,100,Well done"},
		{"ID,Bewertung,Status\nTeilnehmer/in7,,x", "Bewertung", false, "Teilnehmer/in7,100,x"},
	} {
		outcome, err := grade.Run(t.Context(), grade.Request{
			Lab: must(lab.Open(folder)), Out: c.out, Gradebook: save(t, "g.csv", each.before), Column: each.column, Export: gradebook.Options{Scale: each.scale},
		})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(read(c.out, "gradebook.csv"), outcome.Notes)
		}
		if !strings.Contains(got, each.want) {
			t.Errorf(" got: %s\nwant: %s", got, each.want)
		}
	}
	if _, err := grade.Run(t.Context(), grade.Request{Lab: must(lab.Open(folder)), Paths: []string{term}, Out: files{"grades.csv": "mine"}.folder(t)}); err == nil {
		t.Error("someone's own grades.csv was overwritten")
	}
}

func TestExamplesNameNobody(t *testing.T) {
	for _, each := range []struct{ isa, text string }{
		{"m68k", "# Quill\nmain: /* by\nQuill */ bra.w quill_end | Quill\n.ascii \"a|b#Long\"\nquill_end: rts\n.long 1"},
		{"mips", ".data\n.asciiz \"a|b# by Quill\" # Quill\n.text\nli $v0,10\nsyscall"},
		{"lc3", ".ORIG x3000 ; Quill\nHALT\n.STRINGZ \"a|b# Quill\"\n.END\n; Ada's notes"},
		{"x86", "TITLE Ada's\nCOMMENT !\nAda's notes\n!\n.386\n.model flat\n.code\nmain PROC ; Ada's\nret\nmain ENDP\nBYTE 'a|b#;'\nEND main"},
	} {
		folder := files{"lab.star": fmt.Sprintf(`lab(name = "a", isa = %q, cases = [case("c")])`, each.isa)}.folder(t)
		c := run(t, folder, grade.Request{Paths: []string{files{"Quill Long_7_assignsubmission_file_/quill.asm": each.text}.download(t)}})
		if !c.byID["7"].Correct {
			t.Fatalf("%s: %+v", each.isa, c.byID["7"].Submission.Error)
		}
		source := must(lecture.Pick(&c.Class, c.out, "best", must(lab.Open(folder))))[0]
		if text := strings.ToLower(source.Name + source.Text); strings.Contains(text, "quill") || strings.Contains(text, "ada") || !strings.Contains(text, "a|b#") {
			t.Errorf("%s is:\n%s", source.Name, source.Text)
		}
	}
}
