package output

import (
	"archive/zip"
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
	if slices.ContainsFunc(class.Students, hasUpload) {
		err = f.Write(canvasZip, func(w io.Writer) error { return f.writeCanvasZip(w, class) })
	} else {
		obsolete = append(obsolete, canvasZip)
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

func hasUpload(s *result.Student) bool { return s.Submission != nil && s.Submission.Upload != "" }

func (f *Folder) writeCanvasZip(w io.Writer, class *result.Class) error {
	archive := zip.NewWriter(w)
	for _, s := range class.Students {
		if !hasUpload(s) {
			continue
		}
		page, err := f.read(pageOf(s))
		if err != nil {
			return err
		}
		entry, err := archive.Create(unsafeInName.ReplaceAllString(s.Submission.Upload, "_") + "feedback.html")
		if err != nil {
			return err
		}
		if _, err := entry.Write(page); err != nil {
			return err
		}
	}
	return archive.Close()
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
