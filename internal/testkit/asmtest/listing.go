package asmtest

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/source"
)

// Assembler assembles one source, and returns nil after logging an error.
type Assembler func(*source.File, *source.Log) *asm.Program

var kindLetters = map[asm.Kind]string{
	asm.LabelsOnly: "L", asm.Instruction: "I", asm.Directive: "D", asm.MacroUse: "M", asm.Unknown: "?",
}

// CheckListing takes lines of source, each with " => " and how it must be divided. A statement is shown as
// "I label: mnemonic [operand] [operand]", where I is its kind, and a comment as "{comment}".
// The source must also give the same bytes without its comments, and define the named macros.
func CheckListing(t *testing.T, assemble Assembler, table string, macros ...string) {
	t.Helper()
	var lines, want []string
	for row := range strings.SplitSeq(strings.Trim(table, "\n"), "\n") {
		line, division, _ := strings.Cut(row, " => ")
		lines = append(lines, strings.TrimRight(line, " "))
		want = append(want, division)
	}
	var log source.Log
	src := source.New("a.s", strings.Join(lines, "\n"))
	program := assemble(src, &log)
	if program == nil {
		t.Fatal(&log)
	}
	CheckSound(t, program, &log)
	listing := program.Listing(src)
	for i, line := range lines {
		if got := describe(listing, i+1); got != want[i] {
			t.Errorf("%q is divided as\n%s, not\n%s", line, got, want[i])
		}
	}
	var defined []string
	for _, macro := range program.Macros {
		if macro.Pos.Source == src {
			defined = append(defined, macro.Name)
		}
	}
	if !slices.Equal(defined, macros) {
		t.Errorf("the macros are %q, not %q", defined, macros)
	}
	bare := assemble(src.Edited(listing.WithoutComments()), &log)
	sameBytes := func(x, y asm.Section) bool { return x.Address == y.Address && bytes.Equal(x.Bytes, y.Bytes) }
	if bare == nil || !slices.EqualFunc(program.Sections, bare.Sections, sameBytes) {
		t.Errorf("it is another program without its comments:\n%s%s", listing.WithoutComments(), &log)
	}
}

func describe(listing *asm.Listing, line int) string {
	var words []string
	for _, s := range listing.StatementsOn(line) {
		words = append(words, kindLetters[s.Kind])
		for _, label := range s.Labels {
			words = append(words, label.Text+":")
		}
		if s.Mnemonic.Text != "" {
			words = append(words, s.Mnemonic.Text)
		}
		for _, operand := range s.Operands {
			words = append(words, fmt.Sprintf("[%s]", operand.Text))
		}
	}
	for _, comment := range listing.Comments() {
		if comment.Line == line {
			words = append(words, fmt.Sprintf("{%s}", comment.Text))
		}
	}
	return strings.Join(words, " ")
}

// checkFields requires that every field is the text at its place.
func checkFields(t testing.TB, listing *asm.Listing) {
	t.Helper()
	fields := slices.Clone(listing.Comments())
	for _, s := range listing.Statements() {
		fields = append(append(fields, s.Labels...), s.Operands...)
		if s.Mnemonic.Line != 0 {
			fields = append(fields, s.Mnemonic)
		}
	}
	for _, f := range fields {
		if line := listing.Source.Lines()[f.Line-1]; line[f.Start():f.End()] != f.Text {
			t.Fatalf("the field %+v is not in %q", f, line)
		}
	}
	if got := strings.Count(listing.WithoutComments(), "\n"); got != len(listing.Source.Lines()) {
		t.Fatalf("%s has %d lines without its comments, not %d", listing.Source.Name, got, len(listing.Source.Lines()))
	}
}
