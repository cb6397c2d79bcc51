package gradebook

import (
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"perf/internal/result"
	"perf/internal/sys/sheet"
	"perf/internal/tool/grade/people"
)

// Options say which scores go in, and how.
type Options struct {
	Unmarked bool // also those that are not final
	Scale    bool // to the column's own maximum
}

// ClaimOf is what the download said of a student. Grades from before that was stored have only the student's name.
func ClaimOf(s *result.Student) people.Claim {
	switch work := s.Submission; {
	case work == nil:
		return people.Claim{ID: s.ID}
	case work.From != nil:
		return people.Claim{ID: s.ID, Name: work.From.Name, ByName: work.From.ByName}
	default:
		return people.Claim{ID: s.ID, Name: s.Name}
	}
}

// Join finds each student's rows, and returns the doubts about them. It comes before [Book.Fill].
// Those who are withheld get no row, and nor do two whose work leads to the same one.
func (b *Book) Join(students []*result.Student, withheld map[*result.Student]string) map[*result.Student]string {
	directory := people.NewDirectory("gradebook", b.list)
	b.matches = map[*result.Student]people.Match{}
	claimants := map[*people.Person][]*result.Student{}
	for _, s := range students {
		match := directory.Match(ClaimOf(s))
		if why := withheld[s]; why != "" {
			match = people.Match{Doubt: why}
		}
		b.matches[s] = match
		for _, owner := range match.Owners {
			if s.Score != nil || s.Standing == result.Excused {
				claimants[owner] = append(claimants[owner], s)
			}
		}
	}
	doubts := map[*result.Student]string{}
	for _, s := range students {
		for _, owner := range b.matches[s].Owners {
			if rivals := claimants[owner]; len(rivals) > 1 {
				b.matches[s] = people.Match{Doubt: fmt.Sprintf("the gradebook's row for %s fits both %s and %s", owner.ID, rivals[0].ID, rivals[1].ID)}
			}
		}
		switch match := b.matches[s]; {
		case match.Doubt == "", withheld[s] != "":
		case len(match.Owners) == 0:
			doubts[s] = "not posted: " + match.Doubt
		default:
			doubts[s] = match.Doubt
		}
	}
	return doubts
}

// Fill enters the grades and writes the book. The notes say what was left out.
func (b *Book) Fill(w io.Writer, students []*result.Student, options Options) (filled int, notes []string, err error) {
	worth := b.worth()
	exceptions := map[string][]string{}
	for _, s := range students {
		except := func(why string) { exceptions[why] = append(exceptions[why], s.ID) }
		switch match := b.matches[s]; {
		case len(match.Owners) == 0 && match.Doubt != "":
			except("not posted, since " + match.Doubt)
		case len(match.Owners) == 0:
			except("not in the gradebook")
		case s.Standing == result.Excused && b.isCanvas():
			for _, owner := range match.Owners {
				b.SetNumber(b.rows[owner], b.column, "EX")
			}
		case s.Standing == result.Final || s.Standing == result.Unmarked && options.Unmarked:
			score := *s.Score
			if options.Scale && worth > 0 && s.MaxScore > 0 {
				score = score.Share(int64(worth), int64(s.MaxScore))
			}
			if b.moodle && worth > 0 && score > worth { // Moodle would skip the row, and not say so
				score = worth
				except("cut to Moodle's maximum")
			}
			for _, owner := range match.Owners {
				b.setScore(b.rows[owner], score)
				b.addFeedback(b.rows[owner], s)
				filled++
			}
		default:
			except("left as they were, being " + string(s.Standing))
		}
	}
	if ids := b.submittedWithoutWork(students); len(ids) > 0 {
		exceptions[`marked "Submitted", but with no work found in the download`] = ids
	}
	for why, ids := range exceptions {
		notes = append(notes, fmt.Sprintf("%d %s: %s", len(ids), why, result.Few(ids)))
	}
	slices.Sort(notes)
	if len(students) > 0 && worth > 0 && worth != students[0].MaxScore && !options.Scale {
		notes = append(notes, fmt.Sprintf("the column is out of %s and the lab out of %s: --scale converts the scores", worth, students[0].MaxScore))
	}
	return filled, notes, b.Save(w)
}

// submittedWithoutWork names those who, by a Moodle worksheet in English, handed in work that was not graded.
func (b *Book) submittedWithoutWork(students []*result.Student) (names []string) {
	found := map[string]bool{}
	for _, s := range students {
		if s.Submission == nil {
			continue
		}
		found[s.ID] = true
		for _, owner := range b.matches[s].Owners {
			found[owner.ID] = true
		}
	}
	status := b.Header.Find("Status")
	for _, p := range b.list {
		if b.moodle && !found[p.ID] && strings.HasPrefix(b.rows[p].Cell(status), "Submitted") {
			names = append(names, strings.TrimSpace(p.ID+" "+p.Name))
		}
	}
	return names
}

// setScore writes the decimal mark that the row's maximum has, whatever separates the cells.
func (b *Book) setScore(row *sheet.Row, score result.Points) {
	if text := score.String(); strings.Contains(text, ".") && strings.Contains(row.Cell(b.maximum), ",") {
		b.SetText(row, b.column, strings.ReplaceAll(text, ".", ","))
	} else {
		b.SetNumber(row, b.column, text)
	}
}

func (b *Book) isCanvas() bool {
	return b.Header.Find("Student", "LastName") == 0 && b.Header.Find("ID") > 0
}

// addFeedback writes HTML, which is what Blackboard and Moodle take these columns for. A person's own text there is kept.
func (b *Book) addFeedback(row *sheet.Row, s *result.Student) {
	const opening = "Score: "
	column := b.Header.Find("Feedback to Learner", "Feedback comments")
	if column < 0 && b.moodle {
		column = b.translatedFeedback()
	}
	if column < 0 || column == b.column || row.Cell(column) != "" && !strings.HasPrefix(row.Cell(column), opening) {
		return
	}
	text := fmt.Sprintf("%s%s of %s\n%s", opening, s.Score, s.MaxScore, s.Summary())
	b.SetText(row, column, strings.ReplaceAll(html.EscapeString(text), "\n", "<br>"))
	if format := b.Header.Find("Feedback Format"); format >= 0 && format != b.column {
		b.SetText(row, format, "SMART_TEXT")
	}
}
