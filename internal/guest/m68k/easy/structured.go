package easy

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest/m68k/encode"
)

// The structured statements are rewritten as plain ones, whose cycles go to the line that they came from.

var closers = map[string]string{"IF": "ENDI", "WHILE": "ENDW", "REPEAT": "UNTIL", "FOR": "ENDF", "DBLOOP": "UNLESS"}

// block is a structured statement that is still open.
type block struct {
	opener   string
	pos      asm.Pos
	top, out string   // labels
	closing  []string // the statements at its end
	counter  string   // of a DBLOOP
}

const generated = "_$"

func isGenerated(name string) bool { return strings.HasPrefix(name, generated) }

func (a *assembler) newLabel() string {
	a.serial++
	return fmt.Sprint(generated, a.serial)
}

func (a *assembler) generate(statements ...string) {
	for _, s := range statements {
		a.statement(" " + s)
	}
}

func dotted(suffix string) string { return strings.TrimSuffix("."+suffix, ".") }

// clause is the words of a structured statement, read from the left.
type clause struct {
	*assembler
	words []string
	bad   bool
}

var word = regexp.MustCompile(`<[A-Za-z]{1,2}>|=|(?:'[^']*'|<<|,\s*|[^\s<=])+`)

func (a *assembler) clause(l line) *clause {
	a.align()
	a.defineLabel(l.label)
	return &clause{assembler: a, words: word.FindAllString(l.rest, -1)}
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

func (c *clause) expect(keyword string) (size string) {
	size, ok := c.accept(keyword)
	if !ok {
		c.fail("%s is missing here", keyword)
	}
	return size
}

func (c *clause) fail(format string, args ...any) {
	if !c.bad {
		c.errorf(format, args...).WithHint("write, for example, IF.L D0 <GT> #9 THEN, or FOR D1 = #1 TO #9 DO")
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
	if t.condition = slices.Index(encode.Conditions[:], name); t.condition < 0 {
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
	extent, ok := c.accept(keyword)
	if !ok && l.operation != "until" {
		c.expect(keyword)
	}
	if or {
		met := c.newLabel()
		c.generate(slices.Concat(first.branchIf(true, ".s", met), second.branchIf(false, extent, target), []string{met + ":"})...)
		return
	}
	c.generate(slices.Concat(first.branchIf(false, extent, target), second.branchIf(false, extent, target))...)
}

func (a *assembler) open(l line) {
	c := a.clause(l)
	b := &block{opener: strings.ToUpper(l.operation), pos: a.pos, top: a.newLabel(), out: a.newLabel()}
	a.blocks = append(a.blocks, b)
	switch b.opener {
	case "IF":
		c.branchUnless(l, "THEN", b.out)
	case "WHILE":
		a.generate(b.top + ":")
		c.branchUnless(l, "DO", b.out)
		b.closing = []string{"bra " + b.top}
	case "FOR":
		c.countFrom(b, dotted(l.suffix))
	case "DBLOOP":
		b.counter = c.next()
		c.expect("=")
		if start := c.next(); !c.bad && !strings.EqualFold(start, b.counter) {
			a.generate("move " + start + "," + b.counter)
		}
		fallthrough
	default:
		a.generate(b.top + ":")
	}
}

func (c *clause) countFrom(b *block, size string) {
	counter := c.next()
	c.expect("=")
	start, change, again, step := c.next(), "add", "ble", "#1"
	if _, down := c.accept("DOWNTO"); down {
		change, again = "sub", "bge"
	} else {
		c.expect("TO")
	}
	end := c.next()
	if _, ok := c.accept("BY"); ok {
		step = c.next()
	}
	extent, check := c.expect("DO"), c.newLabel()
	if c.bad {
		return
	}
	if !strings.EqualFold(start, counter) {
		c.generate("move" + size + " " + start + "," + counter)
	}
	c.generate("bra"+extent+" "+check, b.top+":")
	b.closing = []string{change + size + " " + step + "," + counter, check + ":", "cmp" + size + " " + end + "," + counter, again + extent + " " + b.top}
}

// innermost finds the block that a statement belongs to. As in EASy68K, blocks of different kinds need not nest.
func (a *assembler) innermost(l line, closer string) int {
	for i, b := range slices.Backward(a.blocks) {
		if closers[b.opener] == closer {
			return i
		}
	}
	a.errorf("this %s belongs to nothing above it", strings.ToUpper(l.operation))
	return -1
}

func (a *assembler) otherwise(l line) {
	a.clause(l)
	if i := a.innermost(l, "ENDI"); i >= 0 {
		b, out := a.blocks[i], a.newLabel()
		a.generate("bra"+dotted(l.suffix)+" "+out, b.out+":")
		b.out = out
	}
}

func (a *assembler) close(l line) {
	c, i := a.clause(l), a.innermost(l, strings.ToUpper(l.operation))
	if i < 0 {
		return
	}
	b := a.blocks[i]
	a.blocks = slices.Delete(a.blocks, i, i+1)
	switch {
	case b.opener == "REPEAT":
		c.branchUnless(l, "DO", b.top)
	case b.opener == "DBLOOP" && (isComment(l.rest) || strings.HasPrefix(strings.ToLower(l.rest), "<f>")):
		a.generate("dbra " + b.counter + "," + b.top)
	case b.opener == "DBLOOP":
		t := c.test(dotted(l.suffix))
		a.generate(append(t.compare, "db"+encode.Conditions[t.condition^1]+" "+b.counter+","+b.top)...)
	}
	a.generate(append(b.closing, b.out+":")...)
}
