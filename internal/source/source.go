// Package source turns files into text, and has the positions and diagnostics that point into it.
package source

import (
	"fmt"
	"io/fs"
	"strings"
)

// File is one file of text, with LF line ends and no byte-order mark.
type File struct {
	Name string // as messages and reports show it
	Text string // not always UTF-8: a string literal keeps the bytes it was saved with

	// Library marks code that we or a lab supply. Its cycles are never the student's.
	Library bool

	// Supplied marks a file of a [Kit]. It becomes Library once the program is assembled.
	Supplied bool

	// ABI, if set, is the only calling convention under which a library source is linked.
	ABI string

	// Object marks machine code, which OpenObject read.
	Object bool

	// MostExpanded, unless 0, lowers the limit on the lines that macros, repeats and includes may produce.
	MostExpanded int

	// Repair says what was wrong with the file's encoding, or is empty.
	Repair string

	// These were put right too, and only some tools mind them.
	EndedByCtrlZ, BareCRs bool

	lines  []string
	folder fs.FS  // all that its includes may reach; nil for nothing
	path   string // within folder
	kit    *fittedKit
}

// New makes a source of clean text that can include nothing.
func New(name, text string) *File {
	return &File{Name: name, Text: text, lines: strings.Split(strings.TrimSuffix(text, "\n"), "\n")}
}

// NewLibrary is New for code that we supply.
func NewLibrary(name, text string) *File {
	source := New(name, text)
	source.Library = true
	return source
}

// LinksUnder reports whether the source belongs in a program with this calling convention.
func (s *File) LinksUnder(abi string) bool { return s.ABI == "" || s.ABI == abi }

// Path is where the file lies in the folder that it was opened from, or "" if there is none.
func (s *File) Path() string { return s.path }

// Lines returns the lines without their ends. Callers must not change them.
func (s *File) Lines() []string { return s.lines }

// Pos is a place in a source. Lines and columns (in bytes) count from 1; 0 is unknown.
type Pos struct {
	Source       *File
	Line, Column int
}

// File returns the source's name, or "" for an unknown place.
func (p Pos) File() string {
	if p.Source == nil {
		return ""
	}
	return p.Source.Name
}

// Text returns the whole line, or "" for an unknown one.
func (p Pos) Text() string {
	if p.Source == nil || p.Line < 1 || p.Line > len(p.Source.lines) {
		return ""
	}
	return p.Source.lines[p.Line-1]
}

// IsUsers reports whether the place is in one of the user's files. An unknown place is neither theirs nor the library's.
func (p Pos) IsUsers() bool { return p.Source != nil && !p.Source.Library }

// IsLibrary reports whether the place is in a file that perf or a lab supplies.
func (p Pos) IsLibrary() bool { return p.Source != nil && p.Source.Library }

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File()
	}
	return fmt.Sprintf("%s:%d", p.File(), p.Line)
}

// Edited returns the same file with other text. It can include what the original can.
func (s *File) Edited(text string) *File {
	edited := *s
	edited.Text, edited.lines = text, New(s.Name, text).lines
	return &edited
}
