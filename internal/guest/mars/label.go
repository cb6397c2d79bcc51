package mars

import (
	"maps"
	"slices"
	"strings"

	"perf/internal/asm"
	"perf/internal/source"
)

type label = asm.Symbol

// reference is a use of a label.
type reference struct {
	unit *unit
	line *line
	name token
}

func (u *unit) newLabel(l *line, name token, address uint32) *label {
	pos := l.at(name)
	if l.call != nil {
		pos = l.origin()
	}
	defined := &label{Name: name.text, Address: address, Pos: pos, Library: u.library}
	u.labels = append(u.labels, defined)
	return defined
}

func (u *unit) define(l *line, name token) {
	if earlier := u.locals[name.text]; earlier != nil {
		u.errorf(l, name, "the label %s is defined twice", clip(name.text)).WithNote(earlier.Pos, "it was first defined here")
		return
	}
	if u.CaseSensitive && name.kind == mnemonicToken {
		u.errorf(l, name, "%s is an instruction, so it cannot be a label", clip(name.text))
	}
	address := u.next[u.segment]
	defined := u.newLabel(l, name, address)
	u.locals[name.text] = defined
	if u.inData() {
		u.labelsAt[address] = append(u.labelsAt[address], defined)
	}
	if u.StartUp != nil && name.text == "main" {
		u.exports = append(u.exports, reference{u, l, name})
	}
}

func (u *unit) declareGlobal(l *line, directive token, names []token) {
	if len(names) == 0 {
		u.errorf(l, directive, ".globl needs the name of a label")
	}
	for _, name := range names {
		if !name.isLabel() || name.kind == mnemonicToken && !u.FreeNames {
			u.errorf(l, name, "%s cannot be global: that takes a label whose name is no instruction", clip(name.text))
			return
		}
		u.exports = append(u.exports, reference{u, l, name})
	}
}

func (u *unit) declareExtern(l *line, directive token, operands []token) {
	if len(operands) != 2 || !operands[0].isLabel() || !isCount(operands[1]) {
		u.errorf(l, directive, ".extern needs a name and a size in bytes")
		return
	}
	if name := operands[0]; u.globals[name.text] == nil {
		defined := u.newLabel(l, name, u.nextExtern)
		defined.Global = true
		u.globals[name.text] = defined
		u.nextExtern += operands[1].value
	}
}

// export makes global what the unit declared so.
func (u *unit) export() {
	for _, r := range u.exports {
		local, global := u.locals[r.name.text], u.globals[r.name.text]
		switch {
		case u.log.Stopped(), u.Unix && (local == nil || local == global):
		case local == nil:
			u.errorf(r.line, r.name, "%s is declared global, but this file has no such label", clip(r.name.text)).
				Suggest(r.name.text, maps.Keys(u.locals))
		case local == global:
			u.errorf(r.line, r.name, "%s is declared global twice", clip(r.name.text))
		case global != nil:
			u.errorf(r.line, r.name, "there is already a global label %s", clip(r.name.text)).WithNote(global.Pos, "it is defined here")
		default:
			local.Global = true
			u.globals[r.name.text] = local
		}
	}
}

func (u *unit) lookup(name string) *label {
	if local := u.locals[name]; local != nil {
		return local
	}
	return u.globals[name]
}

// resolve returns the label's address, or reports that there is none.
func (r reference) resolve() (uint32, bool) {
	u, name := r.unit, r.name.text
	if found := u.lookup(name); found != nil {
		return found.Address, true
	}
	if u.log.Stopped() {
		return 0, false
	}
	if r.line.pos.Source == u.StartUp {
		u.log.Errorf(source.Pos{}, "%s starts a program at the label main, and there is none", u.Tool)
		return 0, false
	}
	d := u.errorf(r.line, r.name, "there is no label %s", clip(written(name)))
	visible := slices.AppendSeq(slices.Collect(maps.Keys(u.locals)), maps.Keys(u.globals))
	slices.Sort(visible)
	private := slices.IndexFunc(u.labels, func(l *label) bool { return l.Name == name && !l.Library })
	otherCase := slices.IndexFunc(visible, func(other string) bool { return strings.EqualFold(other, name) })
	switch {
	case private >= 0:
		d.WithHint("to share it, add .globl %s to the file that defines it", name).WithNote(u.labels[private].Pos, "it is private to this file")
	case otherCase >= 0:
		d.WithHint("letter case matters in labels: did you mean %s?", visible[otherCase])
	default:
		d.Suggest(name, slices.Values(visible))
	}
	return 0, false
}
