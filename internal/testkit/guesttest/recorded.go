package guesttest

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/source"
	"perf/internal/testkit"
)

// Budget is more cycles than any recorded case takes. It makes a slip that sends one into a loop fail, not hang.
const Budget = 50_000_000

// Recorded is what a guest's real tool did with a program.
type Recorded struct {
	Name         string
	Files        []string
	Status       machine.Status
	Line         int // of the error or the fault, if the tool gives one
	Instructions uint64

	Stdin, Stdout string // the list names files, and EachRecorded reads them

	Sources []*source.File `json:"-"`
	Program *asm.Program   `json:"-"`
}

// ReadRecorded returns a file among a guest's recorded cases.
func ReadRecorded(t testing.TB, g guest.Guest, name string) string {
	t.Helper()
	return readFile(t, testkit.Recorded("conformance", g.Info().Name), name)
}

// readFile returns "" for no name.
func readFile(t testing.TB, folder, name string) string {
	t.Helper()
	if name == "" {
		return ""
	}
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// CaseTest tests one recorded case. More has the fields that only its guest's cases have.
type CaseTest[More any] func(t *testing.T, c Recorded, more More)

// EachRecorded checks which of a guest's recorded cases assemble, and gives those to a test.
func EachRecorded[More any](t *testing.T, g guest.Guest, test CaseTest[More]) {
	t.Helper()
	eachCase(t, g, testkit.Recorded("conformance", g.Info().Name), "", test)
}

// EachHandout is EachRecorded for the programs of courses' handouts, which are not ours to keep in the repository.
func EachHandout[More any](t *testing.T, g guest.Guest, test CaseTest[More]) {
	t.Helper()
	eachCase(t, g, testkit.Shared(t, "conformance", g.Info().Name), "handout-", test)
}

// eachCase tests the cases in a folder whose names have a prefix.
func eachCase[More any](t *testing.T, g guest.Guest, folder, prefix string, test CaseTest[More]) {
	t.Helper()
	var cases []Recorded
	var more []More
	list := []byte(readFile(t, folder, "cases.json"))
	if err := errors.Join(json.Unmarshal(list, &cases), json.Unmarshal(list, &more)); err != nil {
		t.Fatal(err)
	}
	chosen := func(c Recorded) bool { return strings.HasPrefix(c.Name, prefix) }
	if !slices.ContainsFunc(cases, chosen) {
		t.Fatalf("%s has no case named %s*", folder, prefix)
	}
	for i, c := range cases {
		if !chosen(c) {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			c.Sources = Open(t, folder, c.Files...)
			if c.Status == machine.AsmError {
				c.checkRefused(t, g)
				return
			}
			c.Program = Assemble(t, g, guest.Options{}, c.Sources...)
			c.Stdin = readFile(t, folder, c.Stdin)
			c.Stdout = readFile(t, folder, c.Stdout)
			test(t, c, more[i])
		})
	}
}

func (c Recorded) checkRefused(t *testing.T, g guest.Guest) {
	t.Helper()
	var log source.Log
	program, err := g.Assemble(c.Sources, guest.Options{}, &log)
	if program != nil || err != nil || c.Line != 0 && log.Errors[0].Pos.Line != c.Line {
		t.Errorf("want an error at line %d, got %v and:\n%s", c.Line, err, &log)
	}
}

// Check compares a run's status and output with the record, and then its count or the line of its fault.
func (c Recorded) Check(t testing.TB, got Outcome) {
	t.Helper()
	if got.Status != c.Status || got.Output != c.Stdout {
		t.Errorf("%s (%s) with output\n%q\nwant %s with\n%q", got.Status, got.Message, got.Output, c.Status, c.Stdout)
	}
	if c.Status == machine.OK && got.Own.Instructions != c.Instructions {
		t.Errorf("%d instructions, want %d", got.Own.Instructions, c.Instructions)
	}
	if span, _ := c.Program.SpanAt(got.At); (c.Status == machine.Fault || c.Line != 0) && span.Pos.Line != c.Line {
		t.Errorf("%q at line %d, want line %d", got.Message, span.Pos.Line, c.Line)
	}
}
