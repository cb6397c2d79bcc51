package easy

import (
	"fmt"
	"slices"
	"strings"

	"perf/internal/guest/m68k/encode"
	"perf/internal/source"
)

// The structured statements are rewritten as plain ones, whose cycles go to the line that they came from.

var closers = map[string]string{"IF": "ENDI", "WHILE": "ENDW", "REPEAT": "UNTIL", "FOR": "ENDF", "DBLOOP": "UNLESS"}

// block is a structured statement that is still open.
type block struct {
	opener   string
	pos      source.Pos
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
	start := c.next()
	change := "add"
	again := "ble"
	step := "#1"
	if _, down := c.accept("DOWNTO"); down {
		change, again = "sub", "bge"
	} else {
		c.expect("TO")
	}
	end := c.next()
	if _, ok := c.accept("BY"); ok {
		step = c.next()
	}
	extent, check := c.expectLast("DO"), c.newLabel()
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
