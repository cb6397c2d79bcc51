package reports_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/advise"
	"perf/internal/tool/job"
	"perf/reports"
)

func onLab(t *testing.T, name string, sources ...*source.File) (j job.Job) {
	t.Helper()
	var err error
	j.Sources = sources
	if j.Lab, err = lab.Open(name); err != nil {
		t.Fatal(err)
	}
	return j
}

func mustRun(t *testing.T, j job.Job) *result.Result {
	t.Helper()
	r, err := j.Run(t.Context(), run.Instruments{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTheMeasuredPartIsThoseCasesAlone(t *testing.T) {
	j := onLab(t, "quarto", guesttest.Open(t, testkit.Root("benchmarks", "m68k", "win"), "divide.s")...)
	part := mustRun(t, j).Measured.Profile
	cases, err := j.Lab.Cases()
	if err != nil {
		t.Fatal(err)
	}
	j.Only = slices.DeleteFunc(slices.Clone(cases), func(c *lab.Case) bool { return !c.Measured })
	alone := mustRun(t, j)
	asJSON := func(values ...any) string {
		var text strings.Builder
		if err := result.WriteJSON(&text, values); err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	want := asJSON(alone.Lines, alone.Functions, alone.Loops, alone.Causes)
	if diff := cmp.Diff(want, asJSON(part.Lines, part.Functions, part.Loops, part.Causes)); diff != "" {
		t.Error(diff)
	}
}

// Advice leaves out the cases that fail, and the metric of the rest is not the lab's figure.
func TestAReportGivesTheLabsFigureOnce(t *testing.T) {
	right := guesttest.Open(t, testkit.Root("benchmarks", "lc3", "drawb"), "pointer.asm")[0]
	clears := "CLEAR LD R1, VIDEO\n LD R2, PIXELS\n AND R0, R0, #0\nL STR R0, R1, #0\n ADD R1, R1, #1\n ADD R2, R2, #-1\n BRp L\n HALT\n" +
		"VIDEO .FILL xC000\nPIXELS .FILL #15872\nDRAWB "
	j := onLab(t, "lc3-tic", right.Edited(strings.NewReplacer("DRAWB   ", clears, "#108", "#107").Replace(right.Text)))
	r := mustRun(t, j)
	if err := advise.Annotate(t.Context(), j, r, advise.Options{Trials: advise.BriefTrials}); err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := reports.Page(&page, r); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`(?s)id="failures".*id="metric".*id="screen".*id="advice"`).MatchString(page.String()) {
		t.Error("the page does not go from the failures to the cost, the screen and the advice")
	}
	if strings.Contains(page.String(), "s figure (") {
		t.Error("the advice gives a figure of its own as the lab's")
	}
}
