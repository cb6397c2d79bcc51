package profile

import (
	"strings"

	"perf/internal/asm"
	"perf/internal/source"
)

func (p *Profile) listing(file string) *asm.Listing {
	if p.program == nil {
		return nil
	}
	for _, listing := range p.program.Listings {
		if listing.Source.Name == file && !listing.Source.Library {
			return listing
		}
	}
	return nil
}

// NameLines fills in each line's Statement. Build does not, since that reads the sources again.
func (p *Profile) NameLines() {
	const longest = 200
	files := map[string][]string{}
	for _, line := range p.Lines {
		statements, known := files[line.File]
		if !known {
			if listing := p.listing(line.File); listing != nil {
				statements = strings.Split(source.Printable(listing.WithoutComments()), "\n")
			}
			files[line.File] = statements
		}
		if line.Line >= 1 && line.Line <= len(statements) {
			words := strings.Join(strings.Fields(statements[line.Line-1]), " ")
			line.Statement = strings.ToValidUTF8(words[:min(len(words), longest)], "")
		}
	}
}

// Split parts a line's Statement from its label, which may stand alone on the line above. A saved result's are not parted.
func (p *Profile) Split(line *Line) (label, instruction string) {
	listing := p.listing(line.File)
	if listing == nil {
		return "", line.Statement
	}
	instruction = line.Statement
	for _, s := range listing.StatementsOn(line.Line - 1) {
		if s.Kind == asm.LabelsOnly && len(s.Labels) > 0 {
			label = s.Labels[0].Text
		}
	}
	for _, s := range listing.StatementsOn(line.Line) {
		for _, name := range s.Labels {
			if rest, found := strings.CutPrefix(instruction, name.Text); found {
				label, instruction = name.Text, strings.TrimLeft(rest, ": ")
			}
		}
	}
	return source.Printable(label), instruction
}
