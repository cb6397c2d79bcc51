package output

import (
	"errors"
	"io"
	"slices"
	"strings"

	"perf/internal/result"
	"perf/internal/sys/sheet"
	"perf/internal/tool/grade/score"
	"perf/reports"
)

// WriteClass writes every page and table. It returns what earlier results may hold that these do not.
func (f *Folder) WriteClass(class *result.Class, rubric []result.Mark, changes []score.Change) (obsolete []string, err error) {
	for _, s := range class.Students {
		if s.Page == "" {
			continue
		}
		if err := f.writePage(&class.Setup, s); err != nil {
			return nil, err
		}
	}
	for _, z := range feedbackZips {
		if students := z.recipients(class); len(students) > 0 {
			err = errors.Join(err, f.Write(z.name, func(w io.Writer) error { return f.writeFeedbackZip(w, z, students) }))
		} else {
			obsolete = append(obsolete, z.name)
		}
	}
	changed := [][]any{{"id", "from", "to", "why"}}
	for _, c := range changes {
		changed = append(changed, []any{c.ID, c.From, c.To, c.Why})
	}
	return obsolete, errors.Join(err,
		f.Write(gradesTable, func(w io.Writer) error { return sheet.Write(w, table(class, rubric)) }),
		f.Write(ChangeList, func(w io.Writer) error { return sheet.Write(w, changed) }),
		f.Write(Index, func(w io.Writer) error { return reports.ClassPage(w, class) }),
		f.Write(leaderboard, func(w io.Writer) error { return reports.Leaderboard(w, class) }),
		f.Write("staff/identical.html", func(w io.Writer) error { return reports.Identical(w, class) }))
}

// table leaves a cell empty where there is no number: it never stands for one with a zero.
func table(class *result.Class, rubric []result.Mark) [][]any {
	number := func(p *result.Points) any {
		if p == nil {
			return nil
		}
		return *p
	}
	var items []string
	for _, mark := range rubric {
		items = append(items, mark.Name)
	}
	items = append(items, result.PatchItem, result.LateItem, result.AdjustmentItem)
	header := []any{"id", "name", "standing", "score", "max_score", "correct"}
	for _, name := range items {
		header = append(header, name)
	}
	rows := [][]any{append(header, "metric", "code_bytes", "problem", "flags")}
	for _, s := range class.Students {
		row := []any{s.ID, s.Name, string(s.Standing), number(s.Score), s.MaxScore, s.Correct}
		for _, name := range items {
			var points any
			if i := slices.IndexFunc(s.Items, func(it result.Item) bool { return it.Name == name }); i >= 0 {
				points = number(s.Items[i].Points)
			}
			row = append(row, points)
		}
		var metric, size, problem any
		if work := s.Submission; work != nil && work.Metric != nil {
			metric, size = work.Metric.Value, work.CodeBytes
		} else if work != nil && work.Error != nil {
			problem = work.Error.Message
		}
		rows = append(rows, append(row, metric, size, problem, strings.Join(s.Flags, "; ")))
	}
	return rows
}
