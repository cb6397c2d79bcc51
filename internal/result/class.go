package result

import (
	"fmt"
	"strings"

	"perf/internal/core/outcome"
	"perf/internal/source"
)

// Class is a graded class: the part of grades.json that reports show. docs/reference/grading.md describes it to users.
// Nothing in it depends on the host, the engine, the clock or the order in which students were graded.
type Class struct {
	Schema   int        `json:"schema"`
	Setup    Setup      `json:"setup"`
	Students []*Student `json:"students"` // by id
	Strays   []File     `json:"strays,omitempty"`
}

// Setup is all that marks depend on, other than the submission.
type Setup struct {
	Lab              Lab    `json:"lab"`
	LabSHA256        string `json:"lab_sha256"`
	ISA              string `json:"isa"`
	Model            string `json:"model"`
	ModelVersion     int    `json:"model_version"`
	CycleTableSHA256 string `json:"cycle_table_sha256,omitempty"`
	Seed             uint64 `json:"seed,string"` // the private one, or 0
}

// Standing says what a student's score means.
type Standing string

// The standings. Only the first is a mark to post.
const (
	Final     Standing = "final"
	Unmarked  Standing = "unmarked" // the score so far: a person has something left to decide
	Missing   Standing = "missing"
	Excused   Standing = "excused"
	ToolError Standing = "tool-error" // our failure, not the student's
)

// Rows of a marks sheet that are not items of the rubric.
const (
	TotalItem      = "total"
	AdjustmentItem = "adjustment"
	PatchItem      = "patch"
	CommentItem    = "comment"
	LateItem       = "late"
)

// ReservedItems are the names that no item of a rubric may have.
var ReservedItems = []string{TotalItem, AdjustmentItem, PatchItem, CommentItem, LateItem}

// Student is one student's grade.
type Student struct {
	ID       string   `json:"id"`
	Name     string   `json:"name,omitempty"`
	Standing Standing `json:"standing"`
	Score    *Points  `json:"score"` // nil unless the standing is final or unmarked
	MaxScore Points   `json:"max_score"`
	Correct  bool     `json:"correct"`
	Items    []Item   `json:"items,omitempty"`
	Flags    []string `json:"flags,omitempty"` // for staff
	Page     string   `json:"page,omitempty"`  // the stem of their files' names

	Submission *Submission `json:"submission,omitempty"`
}

// Item is one line of a student's grade, once people have had their say.
type Item struct {
	Name      string  `json:"name"`
	Points    *Points `json:"points"` // nil until it is marked, and for a comment
	MaxPoints Points  `json:"max_points"`
	Message   string  `json:"message,omitempty"`
	Comment   string  `json:"comment,omitempty"` // a person's
	ByPerson  bool    `json:"by_person,omitempty"`
}

// Submission is what a student handed in, and what the lab made of it.
type Submission struct {
	SHA256   string `json:"sha256"`
	Attempt  int    `json:"attempt"`
	Attempts int    `json:"attempts"`
	When
	From      *Origin  `json:"from,omitempty"` // nil in grades from before it was kept
	Files     []File   `json:"files"`
	Sources   []string `json:"sources,omitempty"` // the files that were assembled
	Upload    string   `json:"upload,omitempty"`  // the name by which Canvas takes feedback back
	Patch     string   `json:"patch,omitempty"`   // the diff, if a corrected copy was graded
	Doubts    []string `json:"doubts,omitempty"`
	ToolError string   `json:"tool_error,omitempty"`
	Pseudonym string   `json:"pseudonym"`

	Status      outcome.Status `json:"status,omitempty"`
	Error       *Problem       `json:"error,omitempty"`
	FailedCase  string         `json:"failed_case,omitempty"` // the first that is not hidden
	Failed      CaseSet        `json:"failed,omitempty"`      // the visible ones that ran and failed
	Passed      int            `json:"passed"`
	Unsure      int            `json:"unsure,omitempty"`    // those of the passed that a person must judge
	Undecided   bool           `json:"undecided,omitempty"` // every visible case is unsure
	Cases       int            `json:"cases"`
	Metric      *Metric        `json:"metric,omitempty"`
	CodeBytes   int            `json:"code_bytes,omitempty"`
	CodeSHA256  string         `json:"code_sha256,omitempty"`
	Compiler    string         `json:"compiler,omitempty"`
	PerfVersion string         `json:"perf_version"`
	Rubric      []Mark         `json:"rubric,omitempty"`
}

// Origin is what a download tells of whose an attempt is.
type Origin struct {
	Name   string `json:"name,omitempty"`    // to check the id against; empty once a list of people has settled it
	ByName bool   `json:"by_name,omitempty"` // the id is the LMS's internal one, which no gradebook has
	Team   string `json:"team,omitempty"`
	Folder string `json:"folder,omitempty"` // in which Brightspace takes feedback back
}

// CaseSet has a bit for each of a lab's cases, in order, from the lowest of the first byte.
type CaseSet []byte

// Has reports whether a case is in the set.
func (s CaseSet) Has(i int) bool { return i/8 < len(s) && s[i/8]&(1<<(i%8)) != 0 }

// Add puts a case in the set.
func (s *CaseSet) Add(i int) {
	for i/8 >= len(*s) {
		*s = append(*s, 0)
	}
	(*s)[i/8] |= 1 << (i % 8)
}

// When is what a download tells of the time of an attempt.
type When struct {
	Time string `json:"time,omitempty"` // RFC 3339, with no zone if the download gave none
	Late *bool  `json:"late,omitempty"` // as the LMS judged it
}

// File accounts for one file of a download.
type File struct {
	Name string `json:"name"`
	Fate string `json:"fate"`
}

// Verdict says in a few words what became of a student's work.
func (s *Student) Verdict() string {
	switch work := s.Submission; {
	case work == nil:
		return "nothing was handed in"
	case work.ToolError != "":
		return "not graded, through no fault of the student's"
	case len(work.Sources) == 0:
		return "there is no program"
	case work.Status == outcome.AsmError:
		return "it does not assemble"
	case s.Correct:
		return "correct"
	case work.Undecided:
		return "a person must judge it"
	case work.Passed == work.Cases:
		return "wrong"
	case work.Unsure > 0:
		return fmt.Sprintf("%d of %d cases fail", work.Cases-work.Passed, work.Cases)
	default:
		return fmt.Sprintf("%s of %s cases pass", source.Grouped(work.Passed), source.Grouped(work.Cases))
	}
}

// Shown returns an item's points as people read them.
func (it Item) Shown() string {
	switch {
	case it.Points != nil:
		return it.Points.String()
	case it.Name == CommentItem:
		return ""
	default:
		return "?"
	}
}

// Summary is a student's feedback as plain text.
func (s *Student) Summary() string {
	var lines []string
	for _, it := range s.Items {
		line := strings.TrimSuffix(it.Name+": "+it.Shown(), " ")
		if it.MaxPoints > 0 {
			line += " of " + it.MaxPoints.String()
		}
		if it.Message != "" {
			line += " (" + it.Message + ")"
		}
		lines = append(lines, strings.TrimSpace(line+" "+it.Comment))
	}
	if work := s.Submission; work != nil && work.Error != nil {
		lines = append(lines, "First problem: "+work.Error.Message)
	}
	return strings.Join(lines, "\n")
}

// Few lists the first of many names.
func Few(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
