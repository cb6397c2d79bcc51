package cycletable

import (
	"maps"
	"slices"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

// Mnemonics returns the names of a disassembled instruction, in lower case: with its size, then without.
func Mnemonics(instruction string) [2]string {
	mnemonic, _, _ := strings.Cut(strings.ToLower(instruction), " ")
	unsized, _, _ := strings.Cut(mnemonic, ".")
	return [2]string{mnemonic, unsized}
}

// Unmatched lists the mnemonics that no program has had so far. They may be misspelt.
func (t *Table) Unmatched() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t.rows)), func(key string) bool {
		return t.rows[key].matched.Load() || key == otherwise || strings.HasPrefix(key, classPrefix)
	})
}

// Apply makes a machine that has not run yet count by the table.
func (t *Table) Apply(m *machine.Machine, disassemble func(code []byte, address uint32) string) {
	m.Decorate(decorator{t, m, disassemble})
}

var cause = ir.Work.Cause("the course's table")

type decorator struct {
	*Table
	machine     *machine.Machine
	disassemble func(code []byte, address uint32) string
}

func (decorator) Before(*ir.Builder, ir.Key) {}

func (d decorator) After(b *ir.Builder, _ ir.Key) {
	in, unit := b.Instruction(), d.machine.Config().Unit
	code := d.machine.Peek(d.machine.OnBus(in.Address*unit), (in.Next-in.Address)*unit)
	counts := in.Counts
	if len(code) == 0 || counts == [2]uint8{} { // the host's own doings are free under any model
		return
	}
	names := Mnemonics(d.disassemble(code, in.Address))
	for _, key := range [...]string{names[0], names[1], classPrefix + in.Class.String(), otherwise} {
		if r := d.rows[key]; r != nil {
			r.matched.Store(true)
			b.Waive()
			in.Counts = counts
			b.ChargeWhen(ir.IfNotTaken, cause, r.cycles)
			b.ChargeWhen(ir.IfTaken, cause, r.taken)
			return
		}
	}
}
