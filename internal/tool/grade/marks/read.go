package marks

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"perf/internal/result"
	"perf/internal/source"
	"perf/internal/sys/sheet"
)

// withdrawn, in place of points, takes an earlier mark back.
const withdrawn = "none"

// Row is a row of a sheet in which something was typed.
type Row struct {
	Value
	id, item, place string
	withdraws       bool
}

// Reader reads sheets about one class.
type Reader struct {
	rubric            []result.Mark
	ledger            Ledger
	moves             map[[2]string][]Move // by the person and the file of a key
	byID, byKey, fold map[string]*result.Student
}

// NewReader makes a reader. An item that the ledger has stays acceptable after it has left the rubric.
func NewReader(students []*result.Student, rubric []result.Mark, ledger Ledger, moves []Move) *Reader {
	r := &Reader{
		rubric: rubric,
		ledger: ledger,
		moves:  map[[2]string][]Move{},
		byID:   map[string]*result.Student{},
		byKey:  map[string]*result.Student{},
		fold:   map[string]*result.Student{},
	}
	for _, s := range students {
		r.byID[s.ID], r.byKey[personOf(s.ID)], r.fold[sheet.Fold(s.ID)] = s, s, s
	}
	for _, move := range moves {
		key := [2]string{personOf(move.From), move.File}
		r.moves[key] = append(r.moves[key], move)
	}
	return r
}

const wantedColumns = `the columns "id", "item" and "points"`

func isHeader(row *sheet.Row) bool {
	return row.Find("id") >= 0 && row.Find("item") >= 0 && row.Find("points") >= 0
}

// Read reads a sheet, and reports its first several mistakes together.
func (r *Reader) Read(path string) ([]Row, error) {
	table, err := sheet.Open(path, wantedColumns, isHeader)
	if err != nil {
		return nil, err
	}
	return r.readTable(table)
}

// Parse is Read for contents that are at hand.
func (r *Reader) Parse(path string, contents []byte) ([]Row, error) {
	table, err := sheet.Parse(path, contents, wantedColumns, isHeader)
	if err != nil {
		return nil, err
	}
	return r.readTable(table)
}

func (r *Reader) readTable(table *sheet.Table) (rows []Row, err error) {
	const mostErrors = 10
	var errs []error
	columns := map[string]int{"comment": table.Header.Find("comment", "comments", "reason", "feedback")}
	for _, title := range []string{"id", "item", "points", "key"} {
		columns[title] = table.Header.Find(title)
	}
	for _, line := range table.Rows {
		cell := func(title string) string {
			return source.Printable(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(sheet.Restore(line.Cell(columns[title]))))
		}
		if cell("points") == "" && cell("comment") == "" {
			continue
		}
		for _, cell := range r.redirect(cell) {
			row, err := r.readRow(cell)
			row.place = fmt.Sprintf("%s:%d", table.Name, line.Line)
			if err == nil {
				rows = append(rows, row)
			} else if len(errs) < mostErrors {
				errs = append(errs, table.Errorf(line, "%w", err))
			}
		}
	}
	return rows, errors.Join(errs...)
}

// cells is a row of a sheet, by its columns' titles.
type cells func(title string) string

// redirect turns a row that was written under a misread id into one for each of the file's owners.
func (r *Reader) redirect(cell cells) (rows []cells) {
	key := append(strings.Split(strings.ToLower(cell("key")), "-"), "", "")
	for _, move := range r.moves[[2]string{key[1], key[2]}] {
		if id := cell("id"); id != move.From && r.byID[id] != nil {
			continue // the row was copied for another student
		}
		moved := map[string]string{"id": move.To, "key": key[0] + "-" + personOf(move.To) + "-" + move.ToFile}
		rows = append(rows, func(title string) string { return cmp.Or(moved[title], cell(title)) })
	}
	if rows == nil {
		return []cells{cell}
	}
	return rows
}

func (r *Reader) readRow(cell cells) (Row, error) {
	key := append(strings.Split(strings.ToLower(cell("key")), "-"), "", "")
	if key[0] != "" && key[0] != keyPrefix {
		return Row{}, fmt.Errorf("the key %q is not one that this perf wrote: leave that column as it was, or empty", cell("key"))
	}
	s := cmp.Or(r.byID[cell("id")], r.fold[sheet.Fold(cell("id"))], r.byID[strings.TrimSuffix(cell("id"), ".0")])
	if keyed := r.byKey[key[1]]; s == nil && (cell("id") == "" || strings.Trim(cell("id"), "0123456789.,E+ ") == "" || keyed != nil && !isASCII(keyed.ID)) {
		s = keyed // the spreadsheet has rewritten the id
	}
	if s == nil {
		return Row{}, fmt.Errorf("there is no student %q", cell("id"))
	}
	row := Row{id: s.ID, Value: Value{Comment: cell("comment"), File: fileOf(s.Submission)}}
	if key[1] == personOf(s.ID) { // else the row was added, or copied from another student's
		row.File = key[2]
	}
	item, err := r.findItem(s, cmp.Or(cell("item"), result.CommentItem))
	row.item, row.withdraws = item.Name, strings.EqualFold(cell("points"), withdrawn)
	if err != nil || cell("points") == "" || row.withdraws {
		return row, err
	}
	plain, err := sheet.Number(cell("points"))
	if err != nil {
		return row, fmt.Errorf("points: %w", err)
	}
	number, _ := new(big.Rat).SetString(plain)
	if new(big.Rat).Abs(number).Cmp(big.NewRat(1e6, 1)) > 0 {
		return row, fmt.Errorf("%s is not a number of points", plain)
	}
	row.Points = new(result.Rounded(number))
	if item.Name == result.PatchItem || item.Name == result.LateItem {
		*row.Points = min(*row.Points, -*row.Points) // a deduction, however it is written
	}
	if known := r.ledger.Find(s.ID, item.Name); known != nil && (known.equal(row.Value) || slices.ContainsFunc(known.Earlier, row.equal)) {
		return row, nil // it was acceptable when it was given
	}
	return row, check(item, row.Value)
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}

func check(item result.Mark, v Value) error {
	switch inRubric := !slices.Contains(result.ReservedItems, item.Name); {
	case item.Name == result.CommentItem:
		return fmt.Errorf("these points are for no item: name one, or %q", result.AdjustmentItem)
	case inRubric && (*v.Points < 0 || *v.Points > item.MaxPoints):
		return fmt.Errorf("%q is worth from 0 to %s, not %s: for a bonus or a penalty, add a row for %q", item.Name, item.MaxPoints, v.Points, result.AdjustmentItem)
	case item.Name == result.TotalItem && *v.Points < 0:
		return errors.New("a total cannot be negative")
	case !item.ForPerson && v.Comment == "":
		return fmt.Errorf("%q is not an item left to a person, so its points need a reason in the comment column", item.Name)
	}
	return nil
}

func (r *Reader) findItem(s *result.Student, name string) (result.Mark, error) {
	items := slices.Clone(r.rubric)
	if work := s.Submission; work != nil && len(work.Rubric) > 0 {
		items = slices.Clone(work.Rubric) // a judge may have left one to a person
	}
	for _, reserved := range result.ReservedItems {
		items = append(items, result.Mark{Name: reserved, ForPerson: reserved == result.PatchItem})
	}
	var names []string
	for _, item := range items {
		if sheet.Same(item.Name, name) {
			return item, nil
		}
		names = append(names, item.Name)
	}
	if r.ledger.Find(s.ID, name) != nil {
		return result.Mark{Name: name}, nil
	}
	return result.Mark{}, fmt.Errorf("there is no item %q; there are %s", name, strings.Join(names, ", "))
}
