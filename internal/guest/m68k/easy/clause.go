package easy

import (
	"cmp"
	"slices"
	"strings"

	"perf/internal/guest/m68k/encode"
	"perf/internal/sys/lazy"
)

// clause is the words of a structured statement, read from the left.
type clause struct {
	*assembler
	words []string
	bad   bool
}

var word = lazy.Regexp(`<[A-Za-z]{1,2}>|=|(?:'[^']*'|<<|,\s*|[^\s<=])+`)

func (a *assembler) clause(l line) *clause {
	a.align()
	a.defineLabel(l.label)
	return &clause{assembler: a, words: word().FindAllString(l.rest, -1)}
}

func (c *clause) next() (word string) {
	if len(c.words) > 0 {
		word, c.words = c.words[0], c.words[1:]
	}
	return word
}

// accept takes a keyword if it is next, and returns its size with the dot.
func (c *clause) accept(keyword string) (size string, ok bool) {
	if len(c.words) == 0 {
		return "", false
	}
	name, suffix, _ := strings.Cut(c.words[0], ".")
	if ok = strings.EqualFold(strings.TrimRight(name, ";*"), keyword); ok {
		c.next()
		size = dotted(suffix[:min(1, len(suffix))])
	}
	return size, ok
}

func (c *clause) expect(keyword string) {
	if _, ok := c.accept(keyword); !ok {
		c.fail("%s is missing here", keyword)
	}
}

// expectLast takes the THEN or DO that ends a clause. EASy68K only warns if it is missing.
func (c *clause) expectLast(keyword string) (size string) {
	size, ok := c.accept(keyword)
	if !ok && !c.bad {
		c.log.Warnf(c.pos, "%s is missing here", keyword).WithHint(clauseExamples)
	}
	return size
}

const clauseExamples = "write, for example, IF.L D0 <GT> #9 THEN, or FOR D1 = #1 TO #9 DO"

func (c *clause) fail(format string, args ...any) {
	if !c.bad {
		c.errorf(format, args...).WithHint(clauseExamples)
	}
	c.bad = true
}

// test is a comparison, if there is one, and the condition under which it holds.
type test struct {
	compare   []string
	condition int // in encode.Conditions
}

// mirrored gives the condition for the operands the other way round.
var mirrored = map[string]string{"gt": "lt", "lt": "gt", "ge": "le", "le": "ge", "hi": "cs", "cs": "hi", "ls": "cc", "cc": "ls"}

func (c *clause) test(size string) (t test) {
	var left, right string
	if len(c.words) > 0 && c.words[0][0] != '<' {
		left = c.next()
	}
	name := strings.TrimPrefix(mnemonics["s"+strings.ToLower(strings.Trim(c.next(), "<>"))], "s")
	if left != "" {
		right = c.next()
		_, leftIsRegister := register(left)
		if strings.HasPrefix(right, "#") && left[0] != '#' || leftIsRegister {
			left, right = right, left
		} else if !strings.HasSuffix(left, ")+") || !strings.HasSuffix(right, ")+") { // the original has that pair back to front
			name = cmp.Or(mirrored[name], name)
		}
		t.compare = []string{"cmp" + size + " " + left + "," + right}
	}
	t.condition = slices.Index(encode.Conditions[:], name)
	if t.condition < 0 {
		c.fail("a condition such as <EQ> is missing here")
		return test{}
	}
	return t
}

func (t test) branchIf(holds bool, extent, target string) []string {
	if !holds {
		t.condition ^= 1
	}
	switch name := encode.Conditions[t.condition]; name {
	case "f":
		return t.compare
	case "t":
		return append(t.compare, "bra"+extent+" "+target)
	default:
		return append(t.compare, "b"+name+extent+" "+target)
	}
}

// branchUnless reads one test, or two joined by AND or OR, up to a keyword whose size is that of the branches.
func (c *clause) branchUnless(l line, keyword, target string) {
	first, second := c.test(dotted(l.suffix)), test{}
	size, and := c.accept("AND")
	or := false
	if !and {
		size, or = c.accept("OR")
	}
	if and || or {
		second = c.test(size)
	}
	var extent string
	if l.operation == "until" { // its DO may be left out
		extent, _ = c.accept(keyword)
	} else {
		extent = c.expectLast(keyword)
	}
	if or {
		met := c.newLabel()
		c.generate(slices.Concat(first.branchIf(true, ".s", met), second.branchIf(false, extent, target), []string{met + ":"})...)
		return
	}
	c.generate(slices.Concat(first.branchIf(false, extent, target), second.branchIf(false, extent, target))...)
}
