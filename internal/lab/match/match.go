// Package match compares what a program printed with what it should have, as people grade it.
package match

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Rule is something that a text should be.
type Rule interface {
	// Check returns nil if the text is right. what names it in the message, as in "the output".
	Check(what, text string) *Miss
}

// Miss is how a text is wrong.
type Miss struct {
	Message string
	Right   Share

	// Expected is the right text, if there is just one.
	Expected *string
	Leniency Leniency
}

// Share is how much of something is right.
type Share struct{ Part, Whole int }

// Less orders shares.
func (s Share) Less(other Share) bool {
	return int64(s.Part)*int64(max(other.Whole, 1)) < int64(other.Part)*int64(max(s.Whole, 1))
}

// Exactly is a text that must be the same, byte for byte.
type Exactly string

// Check is for [Rule].
func (e Exactly) Check(what, got string) *Miss {
	want := string(e)
	if got == want {
		return nil
	}
	const context = 30
	same := firstDifference([]byte(got), []byte(want))
	from := max(0, same-context)
	excerpt := func(text string) string { return text[from:min(len(text), same+context)] }
	line := 1 + strings.Count(got[:same], "\n")
	return &Miss{
		Message:  fmt.Sprintf("line %d of %s has %q, expected %q", line, what, excerpt(got), excerpt(want)),
		Right:    LineLikeness(got, want),
		Expected: &want,
	}
}

// Text must be the same, but for what its leniency ignores.
type Text struct {
	Want string
	Leniency
}

// Check is for [Rule].
func (t Text) Check(what, text string) *Miss {
	if t.normalize(text) == t.normalize(t.Want) {
		return nil
	}
	got, want := t.lines(text), t.lines(t.Want)
	miss := &Miss{Right: Likeness(keys(got), keys(want)), Expected: &t.Want, Leniency: t.Leniency}
	switch i := firstDifference(keys(got), keys(want)); {
	case i < len(got) && i < len(want):
		miss.Message = fmt.Sprintf("line %d of %s is %.80q, expected %.80q", got[i].number, what, got[i].text, want[i].text)
	case i < len(got):
		miss.Message = fmt.Sprintf("%s should have ended, but line %d is %.80q", what, got[i].number, got[i].text)
	default:
		miss.Message = fmt.Sprintf("%s ends where it should go on with %.80q", what, want[i].text)
	}
	return miss
}

// Contains is pieces that must all appear, in order.
type Contains struct {
	Pieces []string
	Leniency
}

// Check is for [Rule].
func (c Contains) Check(what, text string) *Miss {
	miss := &Miss{Right: Share{Whole: len(c.Pieces)}}
	rest := c.normalize(text)
	for i, piece := range c.Pieces {
		_, after, found := strings.Cut(rest, c.normalize(piece))
		switch {
		case found:
			rest = after
			miss.Right.Part++
		case miss.Message != "":
		case i > 0:
			miss.Message = fmt.Sprintf("%s should have %.80q after %.80q", what, piece, c.Pieces[i-1])
		default:
			miss.Message = fmt.Sprintf("%s should have %.80q", what, piece)
		}
	}
	if miss.Message == "" {
		return nil
	}
	return miss
}

// Lacks is pieces of which none may appear.
type Lacks Contains

// Check is for [Rule].
func (l Lacks) Check(what, text string) *Miss {
	text = l.normalize(text)
	for _, piece := range l.Pieces {
		if strings.Contains(text, l.normalize(piece)) {
			return &Miss{Message: fmt.Sprintf("%s should not have %.80q", what, piece)}
		}
	}
	return nil
}

// Pattern must match somewhere.
type Pattern struct {
	*regexp.Regexp
	Meaning string // what the feedback calls it; may be empty
}

// Check is for [Rule].
func (p Pattern) Check(what, text string) *Miss {
	switch {
	case p.MatchString(plainLineEnds(text)):
		return nil
	case p.Meaning != "":
		return &Miss{Message: fmt.Sprintf("%s should have %s", what, p.Meaning)}
	default:
		return &Miss{Message: fmt.Sprintf("%s should match the pattern %s", what, p.Regexp)}
	}
}

// All is rules that must all hold. Each counts alike towards a share.
type All []Rule

// Check is for [Rule].
func (rules All) Check(what, text string) (first *Miss) {
	const steps = 1000
	right := Share{Whole: steps * len(rules)}
	for _, rule := range rules {
		miss := rule.Check(what, text)
		if miss == nil {
			right.Part += steps
			continue
		}
		right.Part += steps * miss.Right.Part / max(miss.Right.Whole, 1)
		if first == nil {
			first = miss
		}
	}
	if first != nil {
		first.Right = right
	}
	return first
}

// Any is rules of which one must hold. It reports the first, with the share of the nearest.
type Any []Rule

// Check is for [Rule].
func (rules Any) Check(what, text string) (first *Miss) {
	for _, rule := range rules {
		switch miss := rule.Check(what, text); {
		case miss == nil:
			return nil
		case first == nil:
			first = miss
		case first.Right.Less(miss.Right):
			first.Right = miss.Right
		}
	}
	return first
}

func firstDifference[T comparable](a, b []T) int {
	i := 0
	for i < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	return i
}

// IsExact reports whether a rule names this very text, alone or among others.
func IsExact(rule Rule, text string) bool {
	if rules, ok := rule.(Any); ok {
		return slices.ContainsFunc(rules, func(one Rule) bool { return IsExact(one, text) })
	}
	exactly, ok := rule.(Exactly)
	return ok && string(exactly) == text
}
