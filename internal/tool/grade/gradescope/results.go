package gradescope

import (
	"context"
	"fmt"
	"strings"

	"perf/internal/lab"
	"perf/internal/lab/judge"
	"perf/internal/result"
	"perf/internal/tool/grade/intake"
	"perf/internal/tool/grade/submission"
	"perf/reports"
)

// Results is Gradescope's results.json.
type Results struct {
	Score        result.Points `json:"score"`
	Output       string        `json:"output"`
	OutputFormat string        `json:"output_format"`
	Tests        []test        `json:"tests"`
	Leaderboard  []entry       `json:"leaderboard,omitempty"`
	ExtraData    any           `json:"extra_data"`
}

type test struct {
	Name     string        `json:"name"`
	Score    result.Points `json:"score"`
	MaxScore result.Points `json:"max_score"`
	Status   string        `json:"status"`
	Output   string        `json:"output"`
}

type entry struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Order string  `json:"order"`
}

// Grade grades the files in a folder. Items for a person are left to Gradescope's own manual grading.
func Grade(ctx context.Context, l *lab.Lab, folder string) (*Results, error) {
	l, err := judge.Prepare(ctx, l.WithRubric())
	if err != nil {
		return nil, err
	}
	if err := judge.CheckLibrary(l); err != nil {
		return nil, err
	}
	attempt, err := intake.One(folder)
	if err != nil {
		return nil, err
	}
	graded := (&submission.Grader{Lab: l}).Grade(ctx, "", attempt)
	if graded.ToolError != "" {
		return nil, fmt.Errorf("the submission could not be graded: %s", graded.ToolError)
	}
	var summary strings.Builder
	const wide = 400 // so that no rule is cut short
	if err := reports.Summary(reports.Terminal{Writer: &summary, Width: wide}, graded.Result); err != nil {
		return nil, err
	}
	r := &Results{
		Output: fmt.Sprintf("%.60000s", strings.Join(append(graded.Doubts, summary.String()), "\n")), OutputFormat: "text", Tests: []test{},
		ExtraData: map[string]any{"submission_sha256": graded.SHA256, "compiler": graded.Compiler, "model_version": graded.Result.ModelVersion},
	}
	for _, mark := range graded.Rubric {
		if mark.Open() {
			continue
		}
		status := "failed"
		if mark.Points == mark.MaxPoints || mark.Figure != nil { // slow is not wrong
			status = "passed"
		}
		r.Score, r.Tests = r.Score+mark.Points, append(r.Tests, test{mark.Name, mark.Points, mark.MaxPoints, status, mark.Message})
	}
	if m := graded.Metric; m != nil {
		r.Leaderboard = []entry{{m.Title, m.Value, "asc"}, {"code size in bytes", float64(graded.CodeBytes), "asc"}}
	}
	return r, nil
}
