package grade

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"perf/internal/result"
	"perf/internal/tool/grade/course"
	"perf/internal/tool/grade/marks"
	"perf/internal/tool/grade/output"
	"perf/internal/tool/grade/people"
	"perf/internal/tool/grade/score"
)

const schema = 1

// Book is grades.json: the class, and all that a rerun must remember.
type Book struct {
	result.Class
	Course    *course.Course   `json:"course,omitempty"`
	Baselines score.Baselines  `json:"baselines,omitempty"`
	Marks     marks.Ledger     `json:"marks,omitempty"`
	Moves     []marks.Move     `json:"moves,omitempty"`
	People    []*people.Person `json:"people,omitempty"` // if a list of them gave submissions their owners

	// SetAsideSeed is the seed of a copy of the lab that took the class over. Until the copy gets another, the class keeps its own.
	SetAsideSeed uint64 `json:"set_aside_seed,omitempty,string"`
}

// write gives the bytes of result.WriteJSON, but encodes one student at a time:
// the text of a large class would take several times the memory of its records.
func (b *Book) write(w io.Writer) error {
	const key, indent = "\n  \"students\": [", "\n    "
	frame := *b
	frame.Students = []*result.Student{}
	var text bytes.Buffer
	if err := result.WriteJSON(&text, &frame); err != nil {
		return err
	}
	pending, after, _ := strings.Cut(text.String(), key)
	pending += key
	for i, s := range b.Students {
		text.Reset()
		if err := result.WriteJSON(&text, s); err != nil {
			return err
		}
		if _, err := io.WriteString(w, pending+strings.ReplaceAll("\n"+strings.TrimSpace(text.String()), "\n", indent)); err != nil {
			return err
		}
		if pending = ","; i == len(b.Students)-1 {
			pending = "\n  "
		}
	}
	_, err := io.WriteString(w, pending+after)
	return err
}

// ErrNotGrades is wrapped by the error for JSON of some other kind.
var ErrNotGrades = errors.New(`it is not the grades.json of "perf grade"`)

// ReadBook reads a grades.json.
func ReadBook(path string) (*Book, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var b Book
	switch err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &b); {
	case b.Schema > schema && b.Students != nil:
		err = result.CheckVersion("schema", b.Schema, schema)
	case err != nil:
		err = fmt.Errorf("%w: %w", ErrNotGrades, err)
	case b.Schema == 0 || b.Students == nil:
		err = ErrNotGrades
	case slices.ContainsFunc(b.Students, isDamaged) || slices.Contains(b.Marks, nil) || slices.Contains(b.People, nil):
		err = errors.New("it has been edited, and no longer makes sense: marks are changed in a marks sheet")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &b, nil
}

func isDamaged(s *result.Student) bool {
	return s == nil || s.Page != "" && s.Page != output.Stem(s.ID) || (s.Standing == result.Final || s.Standing == result.Unmarked) != (s.Score != nil)
}
