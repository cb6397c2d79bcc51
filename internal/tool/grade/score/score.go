// Package score makes a grade of what the lab found, the course's rules and people's marks. It uses only whole numbers.
package score

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/core/machine"
	"perf/internal/result"
	"perf/internal/tool/grade/course"
	"perf/internal/tool/grade/marks"
)

// Settle works out everything of a student's grade afresh, from their submission.
func Settle(s *result.Student, rubric []result.Mark, c *course.Course, ledger marks.Ledger) {
	t := &tally{Student: s, ledger: ledger.Of(s.ID), consulted: map[string]bool{}}
	work := s.Submission
	s.Standing, s.Score, s.MaxScore, s.Items, s.Flags = result.Final, nil, 0, nil, nil
	s.Correct = work != nil && work.Status == machine.OK && !work.Undecided
	for _, mark := range rubric {
		s.MaxScore += mark.MaxPoints
	}
	if _, enrolled := c.Roster[s.ID]; !enrolled && len(c.Roster) > 0 {
		t.flag("is not on the roster")
	}
	switch {
	case work == nil:
		s.Standing = result.Missing
	case work.ToolError != "":
		s.Standing = result.ToolError
		t.flag("could not be graded: " + work.ToolError)
	default:
		s.Flags = append(s.Flags, work.Doubts...)
		t.addWork(work, c.Judge(s.ID, work.When))
	}
	t.addIfGiven(result.Item{Name: result.CommentItem})
	if total := t.given(result.Item{Name: result.TotalItem, MaxPoints: s.MaxScore}); total.Points != nil {
		s.Standing, s.Score, s.Items = result.Final, total.Points, append(s.Items, total)
	}
	if slices.Contains(c.Excused, s.ID) {
		s.Standing, s.Score = result.Excused, nil
	}
	for _, e := range t.ledger {
		if e.Points != nil && !t.consulted[e.Item] {
			t.flag(fmt.Sprintf("the mark of %s for %q counts for nothing: this student has no such item now", e.Points, e.Item))
		}
	}
}

type tally struct {
	*result.Student
	ledger    marks.Ledger
	consulted map[string]bool
	sum       result.Points
}

func (t *tally) flag(text string) { t.Flags = append(t.Flags, text) }

// given returns an item with what a person has said of it, unless they said it of another file.
func (t *tally) given(it result.Item) result.Item {
	t.consulted[it.Name] = true
	switch e := t.ledger.Find(t.ID, it.Name); {
	case e == nil:
	case e.Stale(t.Submission):
		t.flag(fmt.Sprintf("%q was marked on a file that has since changed, and that mark is set aside", it.Name))
	case e.Points == nil:
		it.Comment = e.Comment
	default:
		if it.Points != nil {
			it.Message = strings.TrimSuffix(fmt.Sprintf("changed from %s; %s", it.Points, it.Message), "; ")
		}
		it.Points, it.Comment, it.ByPerson = e.Points, e.Comment, true
	}
	return it
}

func (t *tally) add(it result.Item) {
	if t.Items = append(t.Items, it); it.Points == nil {
		t.Standing = result.Unmarked
	} else {
		t.sum += *it.Points
	}
}

func (t *tally) addIfGiven(it result.Item) {
	if it = t.given(it); it.Points != nil {
		t.add(it)
	} else if it.Comment != "" {
		t.Items = append(t.Items, result.Item{Name: result.CommentItem, Comment: it.Comment})
	}
}

func (t *tally) addWork(work *result.Submission, late course.Lateness) {
	for _, mark := range work.Rubric {
		it := result.Item{Name: mark.Name, MaxPoints: mark.MaxPoints, Message: mark.Message}
		if !mark.Open() {
			it.Points = &mark.Points
		}
		t.add(t.given(it))
	}
	if work.Patch != "" {
		t.add(t.given(result.Item{Name: result.PatchItem, Message: "the deduction for grading a corrected copy"}))
	}
	switch it := (result.Item{Name: result.LateItem, Message: late.Reason}); {
	case late.Open:
		it.Message = "the deduction for late work"
		t.add(t.given(it))
	case late.Reason != "":
		it.Points = new(-max(t.sum, 0).Share(int64(late.Percent), int64(100*result.Point)))
		it.Message += fmt.Sprintf(": %s%% of %s", late.Percent, max(t.sum, 0))
		t.add(t.given(it))
	default:
		t.addIfGiven(it)
	}
	if late.Doubt != "" && !slices.ContainsFunc(t.Items, func(it result.Item) bool { return it.Name == result.LateItem && it.ByPerson }) {
		t.flag(late.Doubt)
	}
	t.addIfGiven(result.Item{Name: result.AdjustmentItem})
	t.Score = new(max(t.sum, 0))
}
