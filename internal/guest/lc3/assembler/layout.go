package assembler

import (
	"perf/internal/asm"
	"perf/internal/guest/lc3/isa"
)

type label struct {
	*statement
	used bool
}

// nowhere is PennSim's address before any .ORIG. A label there is accepted, but cannot be used.
const nowhere = -1

const longestPennSimLabel = 20

// size is the number of addresses that a statement takes. PennSim lets it be negative.
func (s *statement) size() int {
	switch {
	case s.is(orig), s.is(end), !s.mnemonic.present() && !s.broken:
		return 0
	case s.broken:
		return 1
	case s.is(blkw):
		return s.operands[0].value
	case s.is(stringz):
		return len(s.operands[0].words) + 1
	default:
		return 1
	}
}

// layOut gives every statement and label its address. It reports whether the words are few enough to encode.
func (a *assembly) layOut() bool {
	var reader asm.Reader // lc3tools lets blocks overlap, so memory is no bound
	if a.isTextbooks() {
		a.findRespelt()
	}
	address := nowhere
	for _, s := range a.statements {
		if a.log.Stopped() {
			return false
		}
		s.address = address
		if s.label.present() {
			a.define(s)
		}
		if s.is(orig) && !s.broken {
			address = s.operands[0].value
		}
		size := s.size()
		if size > 0 && (size > isa.MemoryWords || address > isa.MemoryWords-size) {
			a.errorf(s, s.mnemonic, "this goes past xFFFF, the end of memory")
			return false
		}
		if d := reader.Emit(2 * int64(max(size, 0))); d != nil {
			d.Pos = a.pos(s, s.mnemonic)
			a.log.Add(d)
			return false
		}
		address += size
	}
	if a.Dialect != PennSim && !a.failed {
		a.checkBlocks()
	}
	return true
}

// key is what tells one label from another. Letter case does so in complx.
// Some of the textbook's kin mind it and some do not, so there it does only for a name that is defined in two spellings.
func (a *assembly) key(label token) string {
	if a.Dialect == Complx || a.respelt[label.name] {
		return label.text
	}
	return label.name
}

// findRespelt finds the labels that are defined again in other letter case.
func (a *assembly) findRespelt() {
	a.respelt = map[string]bool{}
	spelling := map[string]string{}
	for _, s := range a.statements {
		if earlier, found := spelling[s.label.name]; found && earlier != s.label.text {
			a.respelt[s.label.name] = true
		}
		spelling[s.label.name] = s.label.text
	}
}

func (a *assembly) define(s *statement) {
	name := a.key(s.label)
	if len(name) > longestPennSimLabel && a.Dialect == PennSim {
		a.errorf(s, s.label, "the label %s has %d characters, and PennSim allows %d", s.label.shown(), len(name), longestPennSimLabel)
	}
	if s.address >= isa.MemoryWords {
		a.errorf(s, s.label, "the label %s lies past xFFFF, the end of memory", s.label.shown())
	}
	earlier := a.labels[name]
	if earlier == nil || earlier.address == nowhere && a.Dialect == PennSim {
		a.labels[name] = &label{statement: s}
		return
	}
	d := a.errorf(s, s.label, "the label %s is defined twice", s.label.shown()).
		WithNote(a.pos(earlier.statement, earlier.label), "it is first defined here")
	if advice := a.strayWord(s); advice != "" {
		d.WithHint("a word that is alone on its line and is no instruction becomes a label: %s", advice)
	} else if earlier.label.text != s.label.text {
		d.WithHint("upper and lower case are the same in labels")
	}
}

// checkBlocks holds a file to the rule that every word lies between an .ORIG and an .END.
// In the textbook's dialect the next .ORIG, or the file's end, ends a block too.
func (a *assembly) checkBlocks() {
	var open *statement
	begun := false
	for _, s := range a.statements {
		switch {
		case s.is(orig) && open != nil && !a.isTextbooks():
			a.errorf(s, s.mnemonic, "the block that starts on line %d has no .END", open.line).WithHint("put .END before this .ORIG")
		case s.is(orig):
			open, begun = s, true
			continue
		case !begun, open == nil && s.size() > 0:
			a.errorf(s, token{}, "this line has no address").WithHint("move it between an .ORIG and its .END")
		case s.size() > 0 && s.address >= isa.DeviceBase:
			a.errorf(s, s.mnemonic, "this lies among the device registers, which start at xFE00")
		default:
			if s.is(end) {
				open = nil
			}
			continue
		}
		return
	}
	if !begun {
		a.errorf(&statement{}, token{}, "the file has no .ORIG").WithHint("start it with .ORIG x3000")
	} else if open != nil && !a.isTextbooks() {
		a.errorf(open, open.mnemonic, "this block has no .END").WithHint("end the file with .END")
	}
}
