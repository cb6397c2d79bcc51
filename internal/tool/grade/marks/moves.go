package marks

import (
	"slices"

	"perf/internal/result"
)

// Move says that a file, once listed under an id that was misread, is another student's. A team's has one for each member.
type Move struct {
	From   string `json:"from"`
	File   string `json:"file"`
	To     string `json:"to"`
	ToFile string `json:"to_file"` // it differs if the file's name was misread too
}

// NewMove records that what was one student's submission is now another's.
func NewMove(was, now *result.Student) Move {
	return Move{From: was.ID, File: fileOf(was.Submission), To: now.ID, ToFile: fileOf(now.Submission)}
}

// Undone reports whether the file is that student's after all.
func (m Move) Undone(s *result.Student) bool { return s.ID == m.From && fileOf(s.Submission) == m.File }

// Follow hands the marks of moved files to their owners. A mark that an owner has for that file already stands.
func (l *Ledger) Follow(moves []Move) {
	var moved []*Entry
	*l = slices.DeleteFunc(slices.Clone(*l), func(e *Entry) bool {
		before := len(moved)
		for _, move := range moves {
			if move.From == e.ID && move.File == e.File {
				moved = append(moved, e.movedBy(move))
			}
		}
		return len(moved) > before
	})
	for _, e := range moved {
		i, found := l.search(e.ID, e.Item)
		if !found {
			*l = slices.Insert(*l, i, e)
			continue
		}
		kept, replaced := e, (*l)[i]
		if replaced.File == e.File {
			kept, replaced = replaced, kept
		}
		kept.Earlier = slices.Concat(replaced.Earlier, []Value{replaced.Value}, kept.Earlier)
		(*l)[i] = kept
	}
}

func (e *Entry) movedBy(move Move) *Entry {
	moved := &Entry{ID: move.To, Item: e.Item, Value: e.Value, Earlier: slices.Clone(e.Earlier)}
	moved.File = move.ToFile
	for i, earlier := range moved.Earlier {
		if earlier.File == move.File {
			moved.Earlier[i].File = move.ToFile
		}
	}
	return moved
}

// ForMember returns a student's entries, with a teammate's for each item of the rubric on which they have none of their own.
// Teammates who were marked differently lend nothing.
func (l Ledger) ForMember(s *result.Student, team []*result.Student, rubric []result.Mark) Ledger {
	own := slices.Clone(l.Of(s.ID))
	for _, item := range rubric {
		var lent []*Entry
		for _, mate := range team {
			if e := l.Find(mate.ID, item.Name); e != nil && e.Points != nil && !e.Stale(s.Submission) {
				lent = append(lent, e)
			}
		}
		i, found := own.search(s.ID, item.Name)
		if !found && len(lent) > 0 && !slices.ContainsFunc(lent, func(e *Entry) bool { return *e.Points != *lent[0].Points }) {
			own = slices.Insert(own, i, &Entry{ID: s.ID, Item: item.Name, Value: lent[0].Value})
		}
	}
	return own
}
