package author_test

import (
	"path/filepath"
	"testing"

	"perf/internal/lab"
	"perf/internal/testkit"
	"perf/internal/tool/author"
)

func TestTheExampleLabsPassTheirChecks(t *testing.T) {
	for _, shape := range []string{"subroutine", "console", "files", "picture", "macro"} {
		l, err := lab.Open(filepath.Join(testkit.Root("examples", "labs"), shape))
		if err != nil {
			t.Fatal(err)
		}
		findings, err := author.Check(t.Context(), l, 0)
		if err != nil || len(l.Solution) == 0 || len(l.Samples) == 0 {
			t.Errorf("%s needs a right and a wrong solution: %v", shape, err)
		}
		for _, finding := range findings {
			if finding.Outcome != author.Passed {
				t.Errorf("%s: %s: %s", shape, finding.Outcome, finding.Text)
			}
		}
	}
}
