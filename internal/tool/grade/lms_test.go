package grade_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/sys/limits"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/grade"
	"perf/internal/tool/grade/gradebook"
)

type person struct {
	login, name, file, text string
	number                  int
	score, problem          string
}

// The scores follow from the rubric: a "win" that always says no is right on 4 of the 244 boards of the first item,
// and on every near miss. mask.s takes 21,247.5 cycles: 25 × (57,000 − 21,247.5) / 50,000 = 17.88.
func people() []person {
	return []person{
		{"a.right", "Ada Right", "win.s", win("mask.s"), 101, "82.88", ""},
		{"b_zipped", "Bo Zipped", "work.zip", files{"inner.zip": files{"p3/win.s": win("fast.s"), "__MACOSX/p3/._win.s": "\x00"}.zipped()}.zipped(), 102, "90", ""},
		{"c-renamed", "Cé Renamed", "win.s.txt", win("fast.s"), 103, "85", ""},
		{"dwrong", "Di Wrong", "win.s", "win: moveq #0,%d0; rts", 104, "15.66", "win returned false, expected true"},
		{"eendless", "Ed Endless", "win.s", "win: bra win", 105, "5", "is this an endless loop?"},
		{"fempty", "Flo Empty", "win.s", "", 106, "0", "win.s is empty"},
		{"gbinary", "Gus Binary", "win.s", "\x7fELF\x00\x00", 107, "0", "win.s is a compiled program"},
		{"hhuge", "Hal Huge", "win.s", strings.Repeat("nop\n", limits.SubmittedFileBytes/4+1), 108, "0", "win.s: it is over the limit of 4 MiB"},
		{"ibroken", "Io Broken", "work.zip", "PK\x03\x04 cut short", 109, "0", "work.zip: it is not a whole zip archive"},
		{"jtypo", "Jo Typo", "win.s", "win: mve.l %d0,%d1", 110, "5", "<code>win: mve.l %d0,%d1</code>"},
	}
}

func TestEachLMS(t *testing.T) {
	byLogin, byNumber := func(p person) string { return p.login }, func(p person) string { return fmt.Sprint(p.number) }
	for name, lms := range map[string]struct {
		add          func(f files, p person)
		id           func(person) string
		header, line string // of its gradebook; the line is given the id and the score
	}{
		"blackboard": {func(f files, p person) {
			prefix := "Program_3 Quarto_" + p.login + "_attempt_2027-05-05-14-49-07"
			f[prefix+"_"+p.file], f[strings.Replace(prefix, "05-14", "04-09", 1)+"_win.s"] = p.text, "an earlier attempt"
			f[prefix+".txt"] = fmt.Sprintf("Name: %s (%s)\r\nAssignment: Program_3 Quarto\r\n\r\nComments:\r\nFiles:\r\n\tOriginal filename: x\r\n\tFilename: %[4]s_%[3]s\r\n\r\n"+
				"Files:\r\n\tOriginal filename: %[3]s\r\n\tFilename: %[4]s_%[3]s\r\n", p.name, p.login, p.file, prefix)
		}, byLogin, "\ufeff\"Username\",\"Program 3 [Total Pts: 100 Score] |409001\"\r\n", "\"%s\",\"%s\"\r\n"},
		"canvas": {func(f files, p person) {
			late := map[bool]string{true: "LATE_"}[p.number%2 == 0]
			f[fmt.Sprintf("%s_%s%d_99%[3]d_%s", strings.ToLower(strings.ReplaceAll(p.name, " ", "")), late, p.number, strings.Replace(p.file, ".", "-1.", 1))] = p.text
		}, byNumber, "Student,ID,Section,Essay (11),Quarto (5512)\n    Points Possible,,,5,100.00\n", "\"Last, First\",%s,A,4.50,%s\n"},
		"moodle": {func(f files, p person) {
			f[fmt.Sprintf("%s_%d_assignsubmission_file%s%s", p.name, p.number, []string{"_/", "/", "_"}[p.number%3], p.file)] = p.text
		}, byNumber, "Identifier,Grade,\"Maximum Grade\",\"Last modified (grade)\"\n", "\"Participant %s\",%s,100.00,-\n"},
		"gradescope": {func(f files, p person) {
			f[fmt.Sprintf("assignment_7_export/submission_31%d/%s", p.number, p.file)] = p.text
			f["assignment_7_export/submission_metadata.yml"] += fmt.Sprintf("submission_31%d:\n  :submitters:\n  - :name: %s\n    :sid: '%[1]d'\n"+
				"    :email: x@example.edu\n  :created_at: 2027-05-05 18:49:07.123456000 Z\n  :results:\n    sid: 1\n", p.number, p.name)
		}, byNumber, "Name,SID,Grade\n", "Someone,%s,%s\n"},
		"folders": {func(f files, p person) { f["class/"+p.login+"/"+p.file] = p.text }, byLogin, "Username;Grade\n", "%s;%s\n"},
	} {
		t.Run(name, func(t *testing.T) {
			download, before, after := files{}, lms.header, lms.header
			for _, p := range people() {
				lms.add(download, p)
				before, after = before+fmt.Sprintf(lms.line, lms.id(p), ""), after+fmt.Sprintf(lms.line, lms.id(p), p.score)
			}
			if name == "folders" {
				after = strings.NewReplacer(".88", ",88", ".66", ",66").Replace(after)
			}
			stray := map[string]string{"gradescope": "assignment_7_export/", "folders": "class/"}[name] + "README.md"
			download[stray] = "hello"
			c := run(t, "quarto", grade.Request{
				Paths: []string{download.download(t)}, Gradebook: save(t, "export.csv", before), Export: gradebook.Options{Unmarked: true},
			})
			if len(c.Students) != len(people()) || len(c.Strays) != 1 || c.Strays[0].Name != stray {
				t.Fatalf("%d students, and the strays %v", len(c.Students), c.Strays)
			}
			for _, p := range people() {
				s := c.byID[lms.id(p)]
				if s.Score.String() != p.score || s.Correct != (p.problem == "") || s.Standing != result.Unmarked || len(s.Submission.Files) != 1 {
					t.Errorf("%s has %s, want %s: %+v", p.login, s.Score, p.score, s.Submission)
				}
				if !strings.Contains(c.page(s.ID), p.problem) || strings.Contains(c.page(s.ID), "Ada Right") && p.number != 101 {
					t.Errorf("the page of %s lacks %q, or names another student", p.login, p.problem)
				}
			}
			results := contents(c.out)
			if diff := cmp.Diff(after, results["gradebook.csv"]); diff != "" {
				t.Errorf("the gradebook, -want +got:\n%s", diff)
			}
			if zipped := results["feedback-canvas.zip"]; name == "canvas" != strings.Contains(zipped, "diwrong_LATE_104_99104_feedback.html") {
				t.Errorf("there are %d bytes of feedback for Canvas", len(zipped))
			}
		})
	}
}

func TestGradesNeverVary(t *testing.T) {
	download := files{}
	for _, p := range people() {
		download[p.login+"/"+p.file] = p.text
	}
	want := contents(run(t, "quarto", grade.Request{Paths: []string{download.download(t)}, Seed: new(uint64(7)), Workers: 1}).out)
	for _, engine := range guesttest.Engines() {
		got := contents(run(t, "quarto", grade.Request{Paths: []string{download.folder(t)}, Seed: new(uint64(7)), Workers: 5, Engine: engine}).out)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("on %s:\n%.2000s", engine, diff)
		}
	}
}

func TestStudentsTextStaysText(t *testing.T) {
	const formula, markup = "=cmd|' calc'!A1", `<img src=x onerror=alert(1)>`
	nested := files{"double.s": doubler(0)}.zipped()
	for range limits.ArchiveDepth {
		nested = files{"a.zip": nested}.zipped()
	}
	outside := save(t, "outside.s", "secret_word")
	folder := files{
		formula + "/double.s": doubler(0), "con/double.s": doubler(1), "Con/" + markup + ".s": doubler(2) + "| " + markup,
		"climber/a.zip":   files{"../../con/double.s": "wrong", `..\..\x.s`: "x"}.zipped(),
		"nested/a.zip":    nested,
		"bomb/a.zip":      files{"b.zip": strings.Repeat("\x00", limits.SubmissionBytes+1)}.zipped(),
		"reader/double.s": `.include "` + outside + `"`, "neighbour/double.s": `.include "../con/double.s"`,
		"includer/double.s": `.include "lib/rest.s"`, "includer/lib/rest.s": doubler(3),
		"linker/notes.rar": "Rar!",
	}
	if runtime.GOOS != "linux" {
		t.Skip("these names need a file system that takes anything")
	}
	class := folder.folder(t)
	must(0, os.Symlink(outside, filepath.Join(class, "linker", "double.s")))
	c := run(t, doubling(t, ""), grade.Request{Paths: []string{class}})
	for id, want := range map[string]string{
		formula: "", "con": "", "Con": "", "includer": "", "climber": "wrong", "nested": "nested deeper than the limit", "bomb": "over the limit of 64 MiB",
		"reader": "outside", "neighbour": "outside", "linker": "double.s: it cannot be read: it is a link",
	} {
		if s := c.byID[id]; s.Correct != (want == "") || want != "" && !strings.Contains(s.Submission.Error.Message, want) {
			t.Errorf("%s: %+v, want %q", id, s.Submission.Error, want)
		}
	}
	for name, text := range contents(c.out) {
		isPage, isSheet := strings.HasSuffix(name, ".html"), strings.HasSuffix(name, ".csv")
		if strings.Contains(text, "secret_word") || isPage && strings.Contains(text, markup) || isSheet && strings.Contains(text, "\n=") ||
			strings.ContainsAny(name, `<>|`) || strings.Contains(name, "/con.") {
			t.Errorf("%s lets a student's text out", name)
		}
	}
	if !strings.Contains(read(c.out, "grades.csv"), `"'`+formula+`"`) || c.byID["con"].Page == c.byID["Con"].Page {
		t.Error("the formula is missing from grades.csv, or two students share a page")
	}
}

func TestAnInterruptedRunChangesNothing(t *testing.T) {
	folder := doubling(t, "")
	c := run(t, folder, grade.Request{Paths: []string{files{"ada.s": doubler(0), "bo.s": doubler(1)}.folder(t)}})
	before := contents(c.out)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := grade.Run(ctx, grade.Request{
		Lab: must(lab.Open(folder)), Out: c.out, Paths: []string{files{"ada.s": "x", "bo.s": "y"}.folder(t)}, Progress: func(int, int) { interrupt() },
	})
	if diff := cmp.Diff(before, contents(c.out)); err == nil || diff != "" {
		t.Errorf("the error is %v, and the results changed by:\n%.2000s", err, diff)
	}
}

func TestGradesAreWrittenAsOtherJSONIs(t *testing.T) {
	c := run(t, doubling(t, ""), grade.Request{Paths: []string{files{"ada.s": doubler(0), "bo.s": "<\n"}.folder(t)}})
	var whole strings.Builder
	if err := result.WriteJSON(&whole, c.Book); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(whole.String(), read(c.out, "grades.json")); diff != "" {
		t.Error(diff)
	}
}

func TestOurFailureIsNotAZero(t *testing.T) {
	fragile := `item("a", 10, judge = lambda s: mark(10 + 0 // (s.cases[0].cycles - 28) if s.cases else 0))`
	c := run(t, doubling(t, fragile), grade.Request{Paths: []string{files{"ada.s": doubler(0), "bo.s": doubler(1)}.folder(t)}})
	if ada, bo := c.byID["ada"], c.byID["bo"]; ada.Score.String() != "10" || bo.Standing != result.ToolError || bo.Score != nil ||
		!strings.Contains(bo.Submission.ToolError, "lab.star:4: floored division by zero") {
		t.Errorf("%+v\n%+v", ada, bo.Submission)
	}
}

// distinct makes different programs of the three ways to write win: each gets its own instruction, and one in ten a mistake.
func distinct(count int, extension string) files {
	download, random := files{}, rand.New(rand.NewPCG(1, 2))
	texts := []string{win("divide" + extension), win("mask" + extension), win("fast" + extension)}
	for i := range count {
		text := strings.Replace(texts[i%3], "\nwin:", fmt.Sprintf("\nwin: move.l #%d,%%d1\n%s", 1000+i, strings.Repeat("nop\n", random.IntN(20))), 1)
		if extension == ".c" {
			text = strings.Replace(text, "win(void)\n{", fmt.Sprintf("win(void)\n{ volatile long mine = %d;", 1000+i), 1)
		}
		if i%10 == 9 {
			text = strings.NewReplacer("#15,", "#7,", "& 15", "& 7").Replace(text)
		}
		download[fmt.Sprintf("student%[1]d_%[1]d_9%[1]d_win%s", 10000+i, extension)] = text
	}
	return download
}

// BenchmarkClass grades a Canvas download on the whole quarto lab, with every page. peak-MiB is that of the process,
// so run one size at a time.
func BenchmarkClass(b *testing.B) {
	for _, size := range []struct {
		count     int
		extension string
	}{{300, ".c"}, {1000, ".s"}, {10000, ".s"}} {
		b.Run(fmt.Sprint(size.count, size.extension), func(b *testing.B) {
			download := distinct(size.count, size.extension).download(b)
			for b.Loop() {
				codes := map[string]bool{}
				for _, s := range run(b, "quarto", grade.Request{Paths: []string{download}}).Students {
					codes[s.Submission.CodeSHA256] = true
				}
				if len(codes) != size.count {
					b.Fatalf("only %d of the programs differ", len(codes))
				}
			}
			status, _ := os.ReadFile("/proc/self/status") // other systems get no figure
			var kib float64
			if _, after, ok := strings.Cut(string(status), "VmHWM:"); ok && must(fmt.Sscan(after, &kib)) == 1 {
				b.ReportMetric(kib/1024, "peak-MiB")
			}
		})
	}
}
