package grade_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perf/internal/lab"
	"perf/internal/tool/author"
	"perf/internal/tool/grade"
)

func rewrite(path string, pairs ...string) {
	must(0, os.WriteFile(path, []byte(strings.NewReplacer(pairs...).Replace(read(path))), 0o600))
}

func refusal(t *testing.T, labName string, request grade.Request) string {
	t.Helper()
	request.Lab = must(lab.Open(labName))
	_, err := grade.Run(t.Context(), request)
	if err == nil {
		t.Fatal("it was not refused")
	}
	return err.Error()
}

func TestGradesOutliveAModelAndALab(t *testing.T) {
	const rubric = `item("right", 8), item("style", 2, for_person = "look")`
	for change, way := range map[string]string{"model": "use the perf that graded it", "lab": "kept in", "lab, with no copy": "put that back"} {
		folder := doubling(t, rubric)
		paths := []string{files{"ada/double.s": doubler(0), "bo/double.s": "double: rts"}.folder(t)}
		out := run(t, folder, grade.Request{Paths: paths}).out
		if change == "model" {
			rewrite(filepath.Join(out, "grades.json"), `"model_version": `, `"model_version": 9`)
		} else {
			rewrite(filepath.Join(folder, "lab.star"), `"right", 8`, `"works", 18`)
		}
		if change == "lab, with no copy" {
			must(0, os.RemoveAll(filepath.Join(out, "staff", "lab")))
		}
		before := must(grade.ReadBook(filepath.Join(out, "grades.json"))).Setup

		merged := run(t, folder, grade.Request{Out: out, Sheets: []string{save(t, "m.csv", "id,item,points\nada,style,1\n")}})
		if ada := merged.byID["ada"]; ada.Score.String() != "9" || ada.MaxScore.String() != "10" || merged.Setup != before ||
			!strings.Contains(strings.Join(merged.Notes, ""), "stay as they were graded") {
			t.Errorf("%s: after a merge ada has %s of %s, under %+v: %q", change, ada.Score, ada.MaxScore, merged.Setup, merged.Notes)
		}
		if got := refusal(t, folder, grade.Request{Out: out, Paths: paths, Only: []string{"bo"}}); !strings.Contains(got, way) {
			t.Errorf("%s: %s", change, got)
		}
		moved := run(t, folder, grade.Request{Out: out, Paths: paths})
		if moved.Setup.LabSHA256 == before.LabSHA256 && moved.Setup.ModelVersion == before.ModelVersion || moved.item("ada", "style").Shown() != "1" {
			t.Errorf("%s: a full regrade gives %+v and %+v", change, moved.Setup, moved.byID["ada"].Items)
		}
	}
}

// An older built-in lab is a copy under the same name.
func TestANewBuiltinLabLeavesOnlyWorking(t *testing.T) {
	older := filepath.Join(t.TempDir(), "quarto")
	copied := must(author.Copy(older, "quarto"))
	delete(copied, "private/staff.star")
	must(0, copied.Write(older))
	rewrite(filepath.Join(older, "lab.star"), "PLAYED_POSITIONS = 1000", "PLAYED_POSITIONS = 10")
	paths := []string{files{"ada/win.s": win("mask.s"), "bo/win.s": win("mask.s")}.folder(t)}
	first := run(t, older, grade.Request{Paths: paths})

	again := run(t, "quarto", grade.Request{Out: first.out, Paths: paths, Only: []string{"bo"}})
	if bo := again.byID["bo"].Submission; again.Graded != 1 || bo.Cases != first.byID["ada"].Submission.Cases || len(again.Changes) > 0 {
		t.Errorf("bo ran %d cases, and the changes are %v", bo.Cases, again.Changes)
	}
}

func TestACopyRegradesTheOriginalsFolder(t *testing.T) {
	paths := []string{files{"ada/win.s": "win: oops"}.folder(t)}
	out := run(t, "quarto", grade.Request{Paths: paths, Seed: new(uint64(77))}).out
	run(t, "quarto", grade.Request{
		Out: out, Paths: paths, Patches: map[string][]string{"ada": {save(t, "win.s", win("mask.s"))}},
		Sheets: []string{save(t, "m.csv", "id,item,points\nada,documentation,7\n")},
	})
	mine := filepath.Join(t.TempDir(), "mine")
	must(0, must(author.Copy(mine, "quarto")).Write(mine))
	rewrite(filepath.Join(mine, "lab.star"), "PLAYED_POSITIONS = 1000", "PLAYED_POSITIONS = 10")
	for range 2 {
		c := run(t, mine, grade.Request{Out: out, Paths: paths})
		if c.Setup.Lab.Name != "mine" || c.Setup.Seed != 77 || !c.byID["ada"].Correct || c.item("ada", "documentation").Shown() != "7" {
			t.Errorf("%+v gives %+v", c.Setup, c.byID["ada"].Items)
		}
	}
	if got := refusal(t, doubling(t, `item("right", 1)`), grade.Request{Out: out, Paths: paths}); !strings.Contains(got, "holds the grades of the lab mine") {
		t.Error(got)
	}
}
