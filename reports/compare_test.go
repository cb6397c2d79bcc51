package reports

import (
	"testing"

	"perf/internal/core/outcome"
	"perf/internal/result"
)

func TestAProgramThatOnlyAJudgeFailsHasAReason(t *testing.T) {
	r := result.New()
	r.Status = outcome.Failed
	r.Error = &result.Problem{Message: "a fair coin: it always falls the same way", Whole: true}
	r.Cases = []*result.Case{{Name: "toss", Passed: true}}
	if got := (standing{Result: r}).Reason(); got != r.Error.Message {
		t.Errorf("got %q, want %q", got, r.Error.Message)
	}
}
