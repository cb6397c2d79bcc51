package masm

import (
	"strings"
)

var repeatBlocks = setOf("repeat rept while for irp forc irpc")

func (a *assembler) repeat(p *parser) {
	opener := p.previous()
	body := a.readBody(opener)
	for range a.evaluateConstant(opener, p.restOfCode()) {
		if !a.runBody(opener, body, nil) {
			break
		}
	}
}

func (a *assembler) while(p *parser) {
	opener := p.previous()
	body, condition := a.readBody(opener), p.restOfCode()
	for a.evaluateConstant(opener, condition) != 0 && a.runBody(opener, body, nil) {
		a.spend(0, len(condition))
	}
}

// forEach serves FOR, which goes through a list, and FORC, which goes through characters.
func (a *assembler) forEach(p *parser) {
	opener := p.previous()
	body := a.readBody(opener)
	body.parameters = []macroParameter{p.macroParameter()}
	p.expect(",")
	list, _ := a.argument(strings.TrimSpace(p.rest()), false)
	var items []string
	if strings.HasSuffix(opener.key, "c") {
		for i := range len(list) {
			items = append(items, list[i:i+1])
		}
	} else if list != "" {
		items, _ = a.arguments(list, false)
	}
	for _, item := range items {
		if !a.runBody(opener, body, []string{item}) {
			break
		}
	}
}
