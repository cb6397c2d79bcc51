// Package gradebook fills one column of an LMS's own export, and leaves every other byte as it was.
package gradebook

import (
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"perf/internal/result"
	"perf/internal/sys/sheet"
)

// Book is an export with a column chosen.
type Book struct {
	*people
	column int
}

var (
	blackboardColumn = regexp.MustCompile(`\|\s*\d+$`)
	canvasColumn     = regexp.MustCompile(`\(\d+\)$`)
	blackboardPoints = regexp.MustCompile(`\[[^\]\d]*(\d+(?:[.,]\d+)?)[^\]]*\]\s*\|`)
)

// Open reads an export. column is all or part of the title to fill; without it, the one that fits the lab is taken.
func Open(path, column string, lab result.Lab, ids []string) (*Book, error) {
	p, err := openPeople(path, ids)
	if err != nil {
		return nil, err
	}
	titled := func(keep func(title string) bool) (columns []int) {
		for i := range p.Header.Len() {
			if i != p.key && keep(p.Header.Cell(i)) {
				columns = append(columns, i)
			}
		}
		return columns
	}
	isAssignment := func(title string) bool {
		return blackboardColumn.MatchString(title) || canvasColumn.MatchString(title) || sheet.Same(title, "Grade")
	}
	has := func(title, part string) bool { return strings.Contains(sheet.Fold(title), sheet.Fold(part)) }
	tries := [][]int{
		titled(func(title string) bool { return isAssignment(title) && (has(title, lab.Name) || has(title, lab.Title)) }),
		titled(func(title string) bool {
			return isAssignment(title) && !strings.HasPrefix(title, "Total [") && !strings.HasPrefix(title, "Weighted Total [")
		}),
	}
	if column != "" {
		tries = [][]int{titled(func(title string) bool { return sheet.Same(title, column) }), titled(func(title string) bool { return has(title, column) })}
	}
	if i := slices.IndexFunc(tries, func(columns []int) bool { return len(columns) == 1 }); i >= 0 {
		return &Book{p, tries[i][0]}, nil
	}
	if len(tries[1]) == 0 {
		tries[1] = titled(func(string) bool { return true })
	}
	var titles []string
	for _, i := range tries[1] {
		titles = append(titles, strconv.Quote(p.Header.Cell(i)))
	}
	return nil, p.Errorf(p.Header, "say which column to fill with --column: one of %s", strings.Join(titles, ", "))
}

// Title returns the title of the column that is filled.
func (b *Book) Title() string { return b.Header.Cell(b.column) }

// worth returns what the LMS takes the assignment to be out of, or 0.
func (b *Book) worth() result.Points {
	text := ""
	if match := blackboardPoints.FindStringSubmatch(b.Title()); match != nil {
		text = match[1]
	}
	for _, row := range b.Rows {
		if maximum := row.Cell(b.Header.Find("Maximum Grade")); maximum != "" {
			text = maximum
		} else if sheet.Same(row.Cell(0), "Points Possible") {
			text = row.Cell(b.column)
		}
	}
	plain, _ := sheet.Number(text) // what is no number says nothing
	number, _ := strconv.ParseFloat(plain, 64)
	return result.PointsOf(number)
}

// Options say which scores go in, and how.
type Options struct {
	Unmarked bool // also those that are not final
	Scale    bool // to the column's own maximum
}

// Fill enters the grades and writes the book. The notes say what was left out.
func (b *Book) Fill(w io.Writer, students []*result.Student, options Options) (filled int, notes []string, err error) {
	worth := b.worth()
	skipped := map[string][]string{}
	for _, s := range students {
		rows := b.rows[normal(s.ID)]
		switch {
		case len(rows) == 0:
			skipped["not in the gradebook"] = append(skipped["not in the gradebook"], s.ID)
		case len(rows) > 1:
			skipped["in the gradebook twice"] = append(skipped["in the gradebook twice"], s.ID)
		case s.Standing == result.Excused && b.isCanvas():
			b.SetNumber(rows[0], b.column, "EX")
		case s.Standing == result.Final || s.Standing == result.Unmarked && options.Unmarked:
			score := *s.Score
			if options.Scale && worth > 0 && s.MaxScore > 0 {
				score = score.Share(int64(worth), int64(s.MaxScore))
			}
			if b.participants && worth > 0 && score > worth { // Moodle would skip the row, and not say so
				score, skipped["cut to Moodle's maximum"] = worth, append(skipped["cut to Moodle's maximum"], s.ID)
			}
			b.SetNumber(rows[0], b.column, score.String())
			b.addFeedback(rows[0], s)
			filled++
		default:
			why := "left as they were, being " + string(s.Standing)
			skipped[why] = append(skipped[why], s.ID)
		}
	}
	for why, ids := range skipped {
		notes = append(notes, fmt.Sprintf("%d %s: %s", len(ids), why, result.Few(ids)))
	}
	slices.Sort(notes)
	if len(students) > 0 && worth > 0 && worth != students[0].MaxScore && !options.Scale {
		notes = append(notes, fmt.Sprintf("the column is out of %s and the lab out of %s: --scale converts the scores", worth, students[0].MaxScore))
	}
	return filled, notes, b.Save(w)
}

func (b *Book) isCanvas() bool { return b.Header.Find("Student") == 0 && b.Header.Find("ID") > 0 }

// addFeedback writes HTML, which is what Blackboard and Moodle take these columns for. A person's own text there is kept.
func (b *Book) addFeedback(row *sheet.Row, s *result.Student) {
	const opening = "Score: "
	column := b.Header.Find("Feedback to Learner", "Feedback comments")
	if column < 0 || column == b.column || row.Cell(column) != "" && !strings.HasPrefix(row.Cell(column), opening) {
		return
	}
	text := fmt.Sprintf("%s%s of %s\n%s", opening, s.Score, s.MaxScore, s.Summary())
	b.SetText(row, column, strings.ReplaceAll(html.EscapeString(text), "\n", "<br>"))
	if format := b.Header.Find("Feedback Format"); format >= 0 && format != b.column {
		b.SetText(row, format, "SMART_TEXT")
	}
}
