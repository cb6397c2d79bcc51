package rubric

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"perf/internal/core/outcome"
	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/source"
)

const (
	notAssembled  = "the program does not assemble"
	decidedUnseen = "hidden cases decided this"
)

// scorer marks one result.
type scorer struct {
	lab      *lab.Lab
	result   *result.Result
	code     lab.Code
	evidence *Evidence // nil if the program does not assemble
	reveal   bool
}

// Score fills in the rubric of a result that has all of the lab's cases, or that did not assemble and has no evidence.
// No message speaks of a hidden case unless reveal is set.
func Score(l *lab.Lab, r *result.Result, code lab.Code, evidence *Evidence, reveal bool) error {
	s := scorer{l, r, code, evidence, reveal}
	for _, it := range l.Items {
		mark, err := s.mark(it)
		if err != nil {
			return err
		}
		mark.Name, mark.MaxPoints = it.Name, it.Points
		s.citeFailure(it, &mark)
		r.Rubric = append(r.Rubric, mark)

		// Some faults show only across cases, such as a coin that always falls the same way.
		if it.HasJudge() && r.Status == outcome.OK && !mark.Open() && mark.Points < it.Points {
			r.Status = outcome.Failed
			r.Error = &result.Problem{Message: it.Name + ": " + mark.Message, Whole: true}
		}
	}
	return nil
}

func (s scorer) mark(it *lab.Item) (result.Mark, error) {
	cases := inGroups(s.result.Cases, it.Groups)
	assembled := s.evidence != nil
	switch {
	case it.ForPerson != "":
		return s.forPerson(it), nil
	case it.Named != nil:
		return byName(it, s.result.Files), nil
	case assembled && len(cases) == 0:
		return result.Mark{Later: true, Message: "it is judged on hidden cases"}, nil
	case it.HasJudge():
		return s.byJudge(it, cases)
	case !assembled:
		return result.Mark{Message: notAssembled}, nil
	case it.Demands != nil:
		return s.byCode(it), nil
	case it.Rule != nil:
		return s.byRule(it, cases)
	default:
		return byCases(it, cases, s.reveal), nil
	}
}

func byName(it *lab.Item, files []string) result.Mark {
	for _, file := range files {
		if slices.ContainsFunc(it.Named, func(pattern string) bool { return source.MatchName(pattern, filepath.Base(file)) }) {
			return result.Mark{Points: it.Points}
		}
	}
	return result.Mark{Message: "the file must be named " + strings.Join(it.Named, " or ")}
}

func byCases(it *lab.Item, cases []*result.Case, reveal bool) result.Mark {
	passed := filter(cases, func(c *result.Case) bool { return c.Passed })
	mark := result.Mark{Message: fmt.Sprintf("%s of %s cases pass", source.Grouped(len(passed)), source.Grouped(len(cases)))}
	if i := slices.IndexFunc(passed, func(c *result.Case) bool { return c.Unsure }); i >= 0 {
		if passed[i].Hidden && !reveal {
			return result.Mark{ForPerson: true, Message: "the lab could not judge a hidden case"}
		}
		return result.Mark{ForPerson: true, Message: passed[i].Name + ": " + passed[i].Message}
	}
	switch {
	case len(passed) == len(cases):
		mark.Points = it.Points
	case it.Partial:
		var earned result.Points
		for _, c := range cases {
			earned += c.Earned()
		}
		// Rounding must not turn a failure into full marks.
		mark.Points = max(0, min(it.Points.Share(int64(earned), int64(len(cases))*int64(result.Point)), it.Points-1))
		if credit := earned - result.Points(len(passed))*result.Point; credit > 0 {
			mark.Message += fmt.Sprintf(", and near misses count for %s more", credit)
		}
	case len(cases) > 1:
		mark.Message += ", and all must"
	}
	return mark
}

// byJudge asks again without the hidden cases, for a message that cannot have come from one.
func (s scorer) byJudge(it *lab.Item, cases []*result.Case) (result.Mark, error) {
	submission := lab.Submission{Files: s.result.Files, Warnings: s.result.Warnings, Code: s.code, Cases: cases}
	if s.evidence != nil {
		submission.Assembled = true
		submission.Notes = s.evidence.Notes
	}
	mark, err := it.Judge(submission)
	submission.Cases = filter(cases, func(c *result.Case) bool { return !c.Hidden })
	if err != nil || s.reveal || len(submission.Cases) == len(cases) {
		return mark, err
	}
	mark.Message = decidedUnseen
	public, err := it.Judge(submission)
	if err == nil && public.Points == mark.Points && public.ForPerson == mark.ForPerson {
		mark.Message = public.Message
	}
	return mark, nil
}
