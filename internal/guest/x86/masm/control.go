package masm

import (
	"strings"

	"perf/internal/guest/x86/isa"
	"perf/internal/source"
)

// block is an open .IF, .WHILE or .REPEAT.
type block struct {
	opener string
	pos    source.Pos
	loop   *block // the innermost, which may be this one

	top, exit token
	next      token // the next arm, or the loop's test; none after .ELSE
	test      condition
}

var blockClosers = map[string]string{".if": ".ENDIF", ".while": ".ENDW", ".repeat": ".UNTIL"}

func (a *assembler) newLabel() token {
	a.serial++
	return numbered("label", a.serial)
}

func (a *assembler) placeLabel(label token) { a.defineLabel(a.module.names, label) }

func (a *assembler) jumpTo(mnemonic string, label token) {
	target := value{unknown: true} // in the first pass, or if its block never closes
	if s := a.find(label); s != nil {
		target = a.valueOf(s)
	}
	a.jump(a.line.tokens[0], mnemonic, target)
}

func (a *assembler) openBlock(p *parser) *block {
	word := p.previous()
	a.attempt(func() { a.needCode(word) })
	b := &block{opener: word.key, pos: a.place(), top: a.newLabel(), exit: a.newLabel(), next: a.newLabel()}
	if word.key != ".if" {
		b.loop = b
	} else if len(a.blocks) > 0 {
		b.loop = a.blocks[len(a.blocks)-1].loop
	}
	a.blocks = append(a.blocks, b)
	return b
}

// innermost returns the open block, which must be of the kind that this directive belongs to.
func (a *assembler) innermost(p *parser, opener string) *block {
	word := p.previous()
	a.needCode(word)
	if len(a.blocks) == 0 {
		panic(a.errorf(word, "this %s has no %s", strings.ToUpper(word.text), strings.ToUpper(opener)))
	}
	b := a.blocks[len(a.blocks)-1]
	if b.opener != opener {
		panic(a.errorf(word, "expected %s before this %s", blockClosers[b.opener], strings.ToUpper(word.text)).WithNote(b.pos, "this block is still open"))
	}
	return b
}

func (a *assembler) closeBlock(b *block) {
	a.blocks = a.blocks[:len(a.blocks)-1]
	a.placeLabel(b.exit)
}

func (a *assembler) closeBlocks() {
	for _, b := range a.blocks {
		a.log.Errorf(b.pos, "this %s has no %s", strings.ToUpper(b.opener), blockClosers[b.opener])
	}
	a.blocks = nil
}

func (a *assembler) dotIf(p *parser) {
	b := a.openBlock(p)
	a.branch(p.wholeCondition(), false, b.next)
}

func (a *assembler) dotElse(p *parser) {
	word, b := p.previous(), a.innermost(p, ".if")
	if b.next.text == "" {
		panic(a.errorf(word, "this .IF has already had its .ELSE").WithNote(b.pos, "it starts here"))
	}
	a.jumpTo("jmp", b.exit)
	a.placeLabel(b.next)
	b.next = (token{})
	if word.key == ".elseif" {
		b.next = a.newLabel()
		a.branch(p.wholeCondition(), false, b.next)
	}
}

func (a *assembler) dotEndIf(p *parser) {
	b := a.innermost(p, ".if")
	if b.next.text != "" {
		a.placeLabel(b.next)
	}
	a.closeBlock(b)
}

func (a *assembler) dotWhile(p *parser) {
	b := a.openBlock(p)
	b.test = p.wholeCondition()
	if b.test.fixed && !b.test.negated {
		b.next = b.top
	} else {
		a.jumpTo("jmp", b.next)
	}
	a.placeLabel(b.top)
}

func (a *assembler) dotEndWhile(p *parser) {
	b := a.innermost(p, ".while")
	if b.next != b.top {
		a.placeLabel(b.next)
	}
	a.branch(b.test, true, b.top)
	a.closeBlock(b)
}

func (a *assembler) dotRepeat(p *parser) { a.placeLabel(a.openBlock(p).top) }

func (a *assembler) dotUntil(p *parser) {
	word, b := p.previous(), a.innermost(p, ".repeat")
	a.placeLabel(b.next)
	switch {
	case word.key == ".until":
		a.branch(p.wholeCondition(), false, b.top)
	case p.done():
		a.jumpTo("loop", b.top)
	default:
		c, mnemonic := p.wholeCondition(), "loope"
		if c.holds&^1 != isa.Equal {
			a.errorf(word, ".UNTILCXZ takes one comparison with == or !=")
		}
		if (c.holds == isa.Equal) != c.negated {
			mnemonic = "loopne"
		}
		a.emit(c.code, true)
		a.jumpTo(mnemonic, b.top)
	}
	a.closeBlock(b)
}

// dotBreak serves .BREAK and .CONTINUE.
func (a *assembler) dotBreak(p *parser) {
	word := p.previous()
	a.needCode(word)
	if len(a.blocks) == 0 || a.blocks[len(a.blocks)-1].loop == nil {
		panic(a.errorf(word, "%s is outside any .WHILE or .REPEAT", strings.ToUpper(word.text)))
	}
	loop, when := a.blocks[len(a.blocks)-1].loop, condition{fixed: true}
	if p.accept(".if") {
		when = p.wholeCondition()
	}
	if word.key == ".break" {
		a.branch(when, true, loop.exit)
	} else {
		a.branch(when, true, loop.next)
	}
}
