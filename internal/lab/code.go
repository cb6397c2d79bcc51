package lab

import (
	"path"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"perf/internal/asm"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// Code is what a student wrote, as the assembler read it.
type Code struct {
	Files   []*source.File // those handed in
	Program *asm.Program   // nil if they do not assemble
}

// listings has the student's own files, with those that they include. What did not assemble has text, and nothing else.
func (c Code) listings() (listings []*asm.Listing) {
	if c.Program == nil {
		for _, src := range c.Files {
			listings = append(listings, asm.NewListing(src, func(*source.File, int) ([]asm.Statement, []asm.Field) { return nil, nil }))
		}
		return listings
	}
	for _, listing := range c.Program.Listings {
		if !listing.Source.Library && !strings.HasPrefix(listing.Source.Name, "<") { // a compiler's own header
			listings = append(listings, listing)
		}
	}
	return listings
}

func (c Code) macrosOf(src *source.File) []asm.Macro {
	if c.Program == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Program.Macros), func(m asm.Macro) bool { return m.Pos.Source != src })
}

// header is the comments above the first instruction. MASM's TITLE and the LC-3's .ORIG may come before them.
func header(listing *asm.Listing) []asm.Field {
	comments, statements := listing.Comments(), listing.Statements()
	first := slices.IndexFunc(statements, func(s asm.Statement) bool { return s.Kind == asm.Instruction || s.Kind == asm.MacroUse })
	if first < 0 {
		return comments
	}
	return slices.DeleteFunc(slices.Clone(comments), func(c asm.Field) bool { return c.Line >= statements[first].Pos.Line })
}

func textsOf(fields []asm.Field) []string {
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = field.Text
	}
	return texts
}

// plainly is a statement without its labels, its comment and its writer's spacing.
func plainly(s asm.Statement) string {
	return strings.TrimSpace(s.Mnemonic.Text + " " + strings.Join(textsOf(s.Operands), ", "))
}

// Find returns the first place at which the source has a feature, and the feature's name there.
func (c Code) Find(wanted Feature) (at source.Pos, name string, found bool) {
	for _, listing := range c.listings() {
		for _, place := range c.candidates(listing, wanted.Kind) {
			at = source.Pos{Source: listing.Source, Line: place.Line}
			if wanted.Pattern == nil {
				if wanted.Name == "" || place.Text == wanted.Name || c.Program.FoldCase && strings.EqualFold(place.Text, wanted.Name) {
					return at, place.Text, true
				}
			} else if match := wanted.Pattern.FindStringIndex(place.Text); match != nil {
				at.Line += strings.Count(place.Text[:match[0]], "\n")
				return at, wanted.Name, true
			}
		}
	}
	return source.Pos{}, "", false
}

func (c Code) candidates(listing *asm.Listing, kind string) (places []asm.Field) {
	switch kind {
	case TextKind:
		return []asm.Field{{Line: 1, Text: listing.Source.Text}}
	case CommentKind:
		return listing.Comments()
	case HeaderKind:
		return header(listing)
	case MacroKind:
		for _, macro := range c.macrosOf(listing.Source) {
			places = append(places, asm.Field{Line: macro.Pos.Line, Text: macro.Name})
		}
	case LabelKind:
		for _, statement := range listing.Statements() {
			places = append(places, statement.Labels...)
		}
	case StatementKind:
		for _, statement := range listing.Statements() {
			places = append(places, asm.Field{Line: statement.Pos.Line, Text: plainly(statement)})
		}
	}
	return places
}

var kindNames = map[asm.Kind]starlark.String{
	asm.LabelsOnly: "label", asm.Instruction: "instruction", asm.Directive: "directive", asm.MacroUse: "macro", asm.Unknown: "unknown",
}

// sources is the script's submission.sources(). It is a function since few judges want it, and it is costly to make.
func (c Code) sources(call call) (starlark.Value, error) {
	var files []starlark.Value
	room := limits.LabSourceLines
	for _, listing := range c.listings() {
		files = append(files, c.describe(listing, room))
		room -= len(listing.Source.Lines())
	}
	return starlark.NewList(files), call.unpack()
}

func (c Code) describe(listing *asm.Listing, lastLine int) starlark.Value {
	var statements, comments []starlark.Value
	for _, s := range listing.Statements() {
		if s.Pos.Line > lastLine || len(statements) >= lastLine {
			break
		}
		statements = append(statements, record("statement", starlark.StringDict{
			"line":     starlark.MakeInt(s.Pos.Line),
			"kind":     kindNames[s.Kind],
			"labels":   texts(textsOf(s.Labels)),
			"mnemonic": starlark.String(s.Mnemonic.Text),
			"operands": texts(textsOf(s.Operands)),
			"comment":  starlark.String(s.Comment.Text),
		}))
	}
	for _, comment := range listing.Comments() {
		if comment.Line > lastLine || len(comments) >= lastLine {
			break
		}
		comments = append(comments, record("comment", starlark.StringDict{
			"line": starlark.MakeInt(comment.Line),
			"text": starlark.String(comment.Text),
		}))
	}
	return record("source", starlark.StringDict{
		"name":       starlark.String(path.Base(listing.Source.Name)),
		"text":       starlark.String(listing.Source.Text),
		"header":     starlark.String(strings.Join(textsOf(header(listing)), "\n")),
		"statements": starlark.NewList(statements),
		"comments":   starlark.NewList(comments),
		"macros":     texts(textsOf(c.candidates(listing, MacroKind))),
	})
}
