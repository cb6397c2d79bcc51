package run

import (
	"fmt"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/result"
	"perf/internal/source"
)

// Explain says where a run that did not end well stopped, and with what in the registers that a faulty instruction read.
func (m *Machine) Explain(stop *machine.Stop) *result.Problem {
	system := m.System
	problem := blame(system, stop.At, stop.Message)
	problem.AtLimit = stop.Status == machine.Limit
	if problem.AtLimit && returnsToItself(system, stop.At) {
		problem.Message = explainLostLink(system)
	}
	if stop.Status != machine.Fault {
		return problem
	}
	at := system.PC()
	if at.PC != stop.At {
		at = ir.Key{PC: stop.At}
	}
	in, err := system.Lifted(at)
	if err != nil {
		return problem
	}
	involved := inputs(system, in)
	for i, register := range system.Config().Registers {
		if register.Kind == ir.Word && involved.Touches(ir.Reg(i)) {
			problem.Registers = append(problem.Registers, result.Register{Name: register.Name, Value: system.Regs[i]})
		}
	}
	return problem
}

// returnsToItself finds what comes of a call just before a return, in a subroutine that did not save its link register.
func returnsToItself(system *guest.System, address uint32) bool {
	link := system.Convention.Link
	if len(link) == 0 || system.Regs[link[0]] != address || system.PC().PC != address {
		return false
	}
	in, err := system.Lifted(system.PC())
	return err == nil && in.Transfer == ir.Return
}

func explainLostLink(system *guest.System) string {
	name := system.Config().Registers[system.Convention.Link[0]].Name
	message := fmt.Sprintf("an endless loop: this returns to itself, since the call before it overwrote %s: "+
		"save %[1]s before that call, and restore it before returning", name)
	if hint := system.Convention.LinkHint; hint != "" {
		message += ". " + hint
	}
	return message
}

// inputs returns the registers that an instruction reads before it writes them. Of the library's, only a helper's are the user's.
func inputs(system *guest.System, in *ir.Instruction) ir.RegSet {
	var read, written ir.RegSet
	for _, op := range in.Ops {
		switch reg := ir.Reg(op.Imm); {
		case op.Code == ir.Get && !written.Touches(reg) && !in.Library:
			read.Add(reg, 0, 4)
		case op.Code == ir.Put:
			written.Add(reg, 0, 4)
		}
	}
	for _, call := range in.Calls {
		var selector uint32
		if first := in.Ops[call.Args[0]]; first.Code == ir.Get {
			selector = system.Regs[first.Imm]
		}
		reads, _ := call.Helper.Touches(selector)
		read.Union(&reads)
	}
	return read
}

// Conclude fails a run whose only fault is what the checker found, and gives each problem that is a limit the loop that ran into it.
func Conclude(r *result.Result) {
	if r.Status == machine.OK && len(r.Findings) > 0 {
		r.Status, r.Error = machine.Failed, r.Findings[0].Problem
	}
	r.NameStuckLoops()
}

// blame finds the user's line for the instruction at an address, and those of the calls that led to it.
// If that instruction is the library's, or has no source, the nearest call stands in for it.
func blame(system *guest.System, address uint32, message string) *result.Problem {
	const deepest = 8
	addresses := []uint32{address}
	for _, returnTo := range system.Callers(deepest) {
		addresses = append(addresses, returnTo-1)
	}
	var places []result.Place
	for _, at := range addresses {
		if span, ok := system.Config().Program.SpanAt(at); ok && span.Pos.IsUsers() {
			places = append(places, result.At(span.Pos))
		}
	}
	problem := &result.Problem{Message: source.Printable(message)}
	if len(places) > 0 {
		problem.Place, problem.Callers = places[0], places[1:]
	}
	return problem
}
