package run

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"perf/internal/guest"
	"perf/internal/guest/all"
	"perf/internal/source"
)

// ISAs lists the guests' names.
func ISAs() []string {
	var names []string
	for _, g := range all.Guests {
		names = append(names, g.Info().Name)
	}
	return names
}

// Guest finds a guest by name.
func Guest(isa string) (guest.Guest, error) {
	if g := findGuest(func(info *guest.Info) bool { return info.Name == isa }); g != nil {
		return g, nil
	}
	return nil, fmt.Errorf("there is no instruction set %q; there are %s", isa, strings.Join(ISAs(), ", "))
}

func findGuest(matches func(*guest.Info) bool) guest.Guest {
	for _, g := range all.Guests {
		if matches(g.Info()) {
			return g
		}
	}
	return nil
}

func guestOfDialect(dialect string) guest.Guest {
	return findGuest(func(info *guest.Info) bool { return slices.Contains(info.Dialects, dialect) })
}

func guestOfObject(name string) guest.Guest {
	return findGuest(func(info *guest.Info) bool {
		return slices.Contains(info.ObjectFiles, strings.ToLower(filepath.Ext(name)))
	})
}

// Recognize tells the guest from the text, since .asm and .s say nothing.
func Recognize(sources []*source.File) (guest.Guest, error) {
	var best guest.Guest
	most, tied := 0, false
	for _, g := range all.Guests {
		score := 0
		for _, src := range sources {
			if src.Object {
				return guestOfObject(src.Name), nil
			}
			score += g.Recognize(src)
		}
		if score >= most {
			best, most, tied = g, score, score == most
		}
	}
	if !tied {
		return best, nil
	}
	pos := source.Pos{Source: sources[0]}
	pos.Line = 1 + slices.IndexFunc(pos.Source.Lines(), func(line string) bool { return strings.TrimSpace(line) != "" })
	if pos.Line == 0 {
		return nil, fmt.Errorf("%s is empty", pos)
	}
	cause := "no line is an instruction of any processor that perf knows"
	if most > 0 {
		cause = "it could be for more than one processor"
	}
	return nil, fmt.Errorf("%s: cannot tell what assembly this is, starting with %.40q: %s; name it with --isa %s",
		pos, strings.TrimSpace(pos.Text()), cause, strings.Join(ISAs(), "|"))
}

// mentionOtherGuest explains the errors of a file that was handed in to the wrong lab.
func (a *Assembly) mentionOtherGuest() {
	r := a.Result
	if likely, err := Recognize(a.Asked.Sources); err == nil && likely.Info().Name != r.ISA {
		r.Notes = append(r.Notes, fmt.Sprintf("It was assembled for %s, but looks like a program for %s.", r.Title, likely.Info().Title))
	}
}
