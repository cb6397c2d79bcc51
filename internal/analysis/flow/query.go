package flow

import (
	"slices"
	"strings"

	"perf/internal/core/ir"
)

// Register finds a register by name.
func (p *Program) Register(name string) (ir.Reg, bool) {
	if hex := p.language.Layout.Hex; hex != "" && strings.HasPrefix(name, hex) {
		return 0, false
	}
	reg, err := p.system.Register(name)
	return reg, err == nil
}

// Encodings returns the bytes of each of the statement's instructions.
func (s *Statement) Encodings() (encodings [][]byte) {
	system := s.Program.system
	unit := system.Config().Unit
	for _, in := range s.code {
		encodings = append(encodings, system.Peek(in.Address*unit, (in.Next-in.Address)*unit))
	}
	return encodings
}

// Named returns the whole of the named registers.
func (p *Program) Named(names ...string) Set {
	var set Set
	for _, name := range names {
		if reg, ok := p.Register(name); ok {
			set = set.With(Whole(reg))
		}
	}
	return set
}

// Only returns the one register, flags apart, that a set has bytes of.
func (p *Program) Only(set Set) (ir.Reg, bool) {
	set = set.Without(p.Flags)
	for reg := range ir.Reg(p.count) {
		if set.Has(reg) {
			return reg, set.Without(Whole(reg)).Empty()
		}
	}
	return 0, false
}

// Name returns a register's name, as the guest's table has it.
func (p *Program) Name(reg ir.Reg) string { return p.system.Config().Registers[reg].Name }

// Before returns the statement above, if the only way to this one is from there.
func (s *Statement) Before() *Statement {
	if s == nil || s.Entry || len(s.From) != 1 || s.From[0].Next != s {
		return nil
	}
	return s.From[0]
}

// After returns the statement below, if the only way to that is from this one.
func (s *Statement) After() *Statement {
	if s == nil || s.Next.Before() != s {
		return nil
	}
	return s.Next
}

// Is reports whether there is a statement, and its Op is one of these.
func (s *Statement) Is(ops ...string) bool { return s != nil && slices.Contains(ops, s.Op) }

// Arg returns an operand, counting from the end if i is negative, or "".
func (s *Statement) Arg(i int) string {
	if i < 0 {
		i += len(s.Args)
	}
	if i < 0 || i >= len(s.Args) {
		return ""
	}
	return s.Args[i]
}

// Plain reports whether a rule may move the statement: it has text, and control passes straight through it.
func (s *Statement) Plain() bool { return s != nil && s.Op != "" && !s.Branches && !s.Calls }

// Stores reports whether the statement itself writes memory.
func (s *Statement) Stores() bool {
	return slices.ContainsFunc(s.Accesses, func(a Access) bool { return a.Store })
}

// Pure reports whether all that the statement does is to write registers, from registers or variables that it names.
func (s *Statement) Pure() bool {
	return s.Plain() && !slices.ContainsFunc(s.Accesses, func(a Access) bool { return a.Store || !s.Program.IsVariable(a) })
}

// IsVariable reports whether an access is to a fixed place in the user's data, and so to no device.
func (p *Program) IsVariable(a Access) bool {
	config := p.system.Config()
	span, ok := config.Program.SpanAt(a.Address / config.Unit)
	return a.Fixed && ok && !span.Code && span.Pos.IsUsers()
}

// IsConstant reports whether a load is of a word from a pool of constants.
func (p *Program) IsConstant(a Access) bool {
	span, _ := p.system.Config().Program.SpanAt(a.Address / p.system.Config().Unit)
	return p.language.Pools && p.IsVariable(a) && span.Size == 1 && !p.changing[a.Address]
}

// FlagsDead reports whether no flag is read after the statement before it is next written.
func (s *Statement) FlagsDead() bool { return !s.LiveOut.Meets(s.Program.Flags) }

// CallsOnlyLibrary reports whether none of the user's code can run during the statement's calls.
func (s *Statement) CallsOnlyLibrary() bool {
	return !s.lost && !slices.ContainsFunc(s.Callees, func(callee *Statement) bool { return !callee.library })
}
