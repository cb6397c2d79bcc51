// Package asmtest holds what the assemblers' tests share.
package asmtest

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/source"
	"perf/internal/testkit"
)

// Brief puts each diagnostic on one line, as "line:column message / hint".
func Brief(list []*source.Diagnostic) string { return brief(list, false) }

// BriefWithNotes adds " / line message" for each note.
func BriefWithNotes(list []*source.Diagnostic) string { return brief(list, true) }

func brief(list []*source.Diagnostic, notes bool) string {
	lines := make([]string, len(list))
	for i, d := range list {
		lines[i] = fmt.Sprintf("%d:%d %s", d.Pos.Line, d.Pos.Column, d.Message)
		if d.Hint != "" {
			lines[i] += " / " + d.Hint
		}
		for _, note := range d.Notes {
			if notes {
				lines[i] += fmt.Sprintf(" / %d %s", note.Pos.Line, note.Message)
			}
		}
	}
	return strings.Join(lines, "\n")
}

// CheckSound is what the fuzz targets ask of any text: errors that can be shown, or else a program
// whose spans are in order, do not overlap and lead to lines of source, and whose sources can be divided.
func CheckSound(t testing.TB, program *asm.Program, log *source.Log) {
	t.Helper()
	if shown := log.String(); (program == nil) != log.Failed() {
		t.Fatalf("the program is %v, with this log:\n%s", program, shown)
	}
	if program == nil {
		return
	}
	for _, listing := range program.Listings {
		checkFields(t, listing)
	}
	var end uint64
	for _, span := range program.Spans {
		pos := span.Pos
		if uint64(span.Address) < end || span.Size == 0 || pos.Source == nil || pos.Line < 1 || pos.Line > len(pos.Source.Lines()) {
			t.Fatalf("the span %+v is unsound, after one that ends at %#x", span, end)
		}
		end = uint64(span.Address) + uint64(span.Size)
	}
}

// CheckEncodings compares an assembler with a recorded table of statements and their words, which has at least so many rows.
func CheckEncodings(t *testing.T, file string, least int, words func(statement string) string) {
	t.Helper()
	table, err := os.ReadFile(testkit.Recorded("vectors", file))
	if err != nil {
		t.Fatal(err)
	}
	rows := 0
	for row := range strings.Lines(string(table)) {
		if row[0] == '#' {
			continue
		}
		rows++
		statement, want, _ := strings.Cut(strings.TrimSpace(row), "\t")
		if got := words(statement); got != want {
			t.Errorf("%s: got %s, want %s", statement, got, want)
		}
	}
	if rows < least {
		t.Errorf("only %d rows were read", rows)
	}
}

// Benchmark reports the time that a line of text takes, which should not grow with their number.
func Benchmark(b *testing.B, name, text string, assemble func(*source.File, *source.Log)) {
	src := source.New("a.s", text)
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			var log source.Log
			assemble(src, &log)
			if log.Failed() {
				b.Fatal(&log)
			}
		}
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(src.Lines())), "ns/line")
	})
}
