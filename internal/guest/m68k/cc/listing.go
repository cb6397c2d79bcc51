package cc

import (
	"maps"
	"slices"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest/m68k/gnu"
	"perf/internal/source"
)

// listingsOf lists a C source and the user's headers that it includes.
func listingsOf(lines gnu.LineMap) (listings []*asm.Listing) {
	sources := []*source.File{lines.Main}
	for _, name := range slices.Sorted(maps.Keys(lines.Files)) {
		if !slices.Contains(sources, lines.Files[name]) {
			sources = append(sources, lines.Files[name])
		}
	}
	for _, src := range sources {
		listing := asm.NewListing(src, divide)
		listing.Compiled = true
		listings = append(listings, listing)
	}
	return listings
}

// divide finds the comments of C. Its statements are the compiler's business.
func divide(src *source.File, lines int) (_ []asm.Statement, comments []asm.Field) {
	var s commentScanner
	for i, text := range src.Lines()[:lines] {
		s.line(text, func(from, to int) { comments = append(comments, asm.FieldAt(src, i+1, from, to)) })
	}
	return nil, comments
}

// commentScanner holds what may stay open from one line to the next.
type commentScanner struct {
	inBlock, inLine bool // a /* comment, or a // one
	quote           byte // of a string or a character
}

func (s *commentScanner) line(text string, found func(from, to int)) {
	start := 0
	for i := 0; i < len(text) && !s.inLine; i++ {
		switch rest := text[i:]; {
		case s.inBlock && strings.HasPrefix(rest, "*/"):
			s.inBlock = false
			i++
			found(start, i+1)
		case s.inBlock:
		case s.quote != 0 && rest[0] == '\\':
			i++
		case s.quote != 0:
			if rest[0] == s.quote {
				s.quote = 0
			}
		case rest[0] == '"' || rest[0] == '\'':
			s.quote = rest[0]
		case strings.HasPrefix(rest, "/*"):
			s.inBlock, start = true, i
			i++
		case strings.HasPrefix(rest, "//"):
			s.inLine, start = true, i
		}
	}
	if s.inBlock || s.inLine {
		found(start, len(text))
	}
	if !strings.HasSuffix(text, `\`) { // which joins the next line to this one
		s.inLine, s.quote = false, 0
	}
}
