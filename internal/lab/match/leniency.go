package match

import (
	"fmt"
	"strings"
	"unicode"
)

// Leniency is the differences that do not count. CR LF always stands for LF.
type Leniency struct {
	Case       bool
	Spacing    bool // how many blanks part two words; blanks at a line's ends; empty lines
	Whitespace bool // all of it, line ends included
}

// Ignoring makes a leniency of the names that labs use.
func Ignoring(names []string) (l Leniency, err error) {
	for _, name := range names {
		switch name {
		case "case":
			l.Case = true
		case "spacing":
			l.Spacing = true
		case "whitespace":
			l.Whitespace = true
		default:
			return l, fmt.Errorf(`%q cannot be ignored; "case", "spacing" and "whitespace" can`, name)
		}
	}
	return l, nil
}

// line is a line of a text, and what is compared of it.
type line struct {
	number    int
	text, key string
}

func plainLineEnds(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// isBlank takes in NUL, which programs print by running one past a string, and which no console shows.
func isBlank(r rune) bool { return r == 0 || unicode.IsSpace(r) }

func (l Leniency) lines(text string) (lines []line) {
	number := 0
	for written := range strings.SplitSeq(plainLineEnds(text), "\n") {
		number++
		key := written
		if l.Case {
			key = strings.ToLower(key)
		}
		if l.Whitespace {
			key = strings.Join(strings.FieldsFunc(key, isBlank), "")
		} else if l.Spacing {
			key = strings.Join(strings.FieldsFunc(key, isBlank), " ")
		}
		if key != "" || !l.Spacing && !l.Whitespace {
			lines = append(lines, line{number, written, key})
		}
	}
	return lines
}

func keys(lines []line) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = line.key
	}
	return keys
}

func (l Leniency) normalize(text string) string {
	if l.Whitespace {
		return strings.Join(keys(l.lines(text)), "")
	}
	return strings.Join(keys(l.lines(text)), "\n")
}
