package marks

import (
	"fmt"
	"io"
	"slices"

	"perf/internal/result"
	"perf/internal/sys/sheet"
)

// Write writes the sheet: a row for each item that is left to a person, and for each that a person has spoken on.
func Write(w io.Writer, students []*result.Student, ledger Ledger) error {
	rows := [][]any{{"id", "name", "item", "points", "of", "comment", "to judge", "key"}}
	for _, s := range students {
		items := slices.DeleteFunc(slices.Clone(s.Items), func(it result.Item) bool { return it.Points != nil && ledger.Find(s.ID, it.Name) == nil })
		for _, e := range ledger.Of(s.ID) {
			if !slices.ContainsFunc(items, func(it result.Item) bool { return it.Name == e.Item }) {
				items = append(items, result.Item{Name: e.Item})
			}
		}
		for _, it := range items {
			var points, worth any
			comment, question := "", it.Message
			if it.MaxPoints > 0 {
				worth = it.MaxPoints
			}
			if e := ledger.Find(s.ID, it.Name); e != nil && e.Stale(s.Submission) {
				question = fmt.Sprintf("THE FILE HAS CHANGED since it was given %s %q. %s", result.Item{Points: e.Points}.Shown(), e.Comment, question)
			} else if e != nil {
				if comment = e.Comment; e.Points != nil {
					points = *e.Points
				}
			}
			rows = append(rows, []any{s.ID, s.Name, it.Name, points, worth, comment, question, keyOf(s)})
		}
	}
	if _, err := io.WriteString(w, sheet.Marker); err != nil {
		return err
	}
	return sheet.Write(w, rows)
}
