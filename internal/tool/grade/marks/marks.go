// Package marks keeps what people have typed: points, comments and overrides, merged from any number of sheets.
package marks

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"perf/internal/result"
)

// Value is what a row of a sheet says.
type Value struct {
	Points  *result.Points `json:"points"`
	Comment string         `json:"comment,omitempty"`
	File    string         `json:"file,omitempty"` // the start of the hash of the submission that was marked
}

// equal ignores spacing, which spreadsheets do not keep.
func (v Value) equal(other Value) bool {
	return (v.Points == nil) == (other.Points == nil) && (v.Points == nil || *v.Points == *other.Points) &&
		slices.Equal(strings.Fields(v.Comment), strings.Fields(other.Comment)) && v.File == other.File
}

// Stale reports whether the mark was given to another file than this.
func (v Value) Stale(work *result.Submission) bool { return v.File != fileOf(work) }

// fileOf is what a mark remembers of a submission.
func fileOf(work *result.Submission) string {
	if work == nil {
		return ""
	}
	return fmt.Sprintf("%.10s", work.SHA256)
}

// Entry is a person's word on one item of one student's.
type Entry struct {
	ID   string `json:"id"`
	Item string `json:"item"`
	Value
	Earlier []Value `json:"earlier,omitempty"` // what it replaced, oldest first
}

// Ledger is every entry there has been, by student and then by item. Nothing is ever dropped from it.
type Ledger []*Entry

func (l Ledger) search(id, item string) (int, bool) {
	return slices.BinarySearchFunc(l, item, func(e *Entry, item string) int { return cmp.Or(cmp.Compare(e.ID, id), cmp.Compare(e.Item, item)) })
}

// Of returns a student's entries.
func (l Ledger) Of(id string) Ledger {
	from, _ := l.search(id, "")
	to := from
	for to < len(l) && l[to].ID == id {
		to++
	}
	return l[from:to]
}

// Find returns the entry for an item, or nil.
func (l Ledger) Find(id, item string) *Entry {
	if i, found := l.search(id, item); found {
		return l[i]
	}
	return nil
}

// Merge enters rows. A row that says what the ledger does, or once did, changes nothing: a sheet that was split
// among several people holds copies of the rows that others have since changed. Two changes that differ are an error.
func (l *Ledger) Merge(rows []Row) (notes []string, err error) {
	changedAt := map[*Entry]Row{}
	for _, row := range rows {
		i, found := l.search(row.id, row.item)
		if !found {
			*l = slices.Insert(*l, i, &Entry{ID: row.id, Item: row.item, Value: row.Value})
			changedAt[(*l)[i]] = row
			continue
		}
		e := (*l)[i]
		if !slices.ContainsFunc(e.Earlier, row.equal) {
			row.keepBlanks(e.Value)
		}
		switch other, changed := changedAt[e]; {
		case e.equal(row.Value):
		case slices.ContainsFunc(e.Earlier, row.equal):
			if !changed {
				notes = append(notes, fmt.Sprintf("%s: this mark of %s's was replaced later, and is ignored; to bring it back, change its comment", row.place, e.ID))
			}
		case changed:
			return nil, fmt.Errorf("%s and %s give %s different marks for %q: clear one of them", other.place, row.place, e.ID, e.Item)
		default:
			e.Value, e.Earlier, changedAt[e] = row.Value, append(e.Earlier, e.Value), row
		}
	}
	return notes, nil
}

// keepBlanks keeps an empty cell from wiping out what is there: only the word "none" does that.
func (r *Row) keepBlanks(old Value) {
	switch {
	case r.withdraws || r.File != old.File:
	case r.Points == nil:
		r.Points = old.Points
	case r.Comment == "" && old.Points != nil && *r.Points == *old.Points:
		r.Comment = old.Comment
	}
}

// keyPrefix gives the sheet's format, and keeps a spreadsheet from reading a key as a number.
const keyPrefix = "v1"

// personOf identifies a student even after a spreadsheet has made 1.23E+11 of their id.
func personOf(id string) string { return fmt.Sprintf("%.5x", sha256.Sum256([]byte(id))) }

func keyOf(s *result.Student) string {
	return strings.TrimSuffix(keyPrefix+"-"+personOf(s.ID)+"-"+fileOf(s.Submission), "-")
}
