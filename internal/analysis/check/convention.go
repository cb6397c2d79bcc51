package check

import (
	"cmp"
	"fmt"
	"slices"

	"perf/internal/core/ir"
)

// What a subroutine and its caller owe each other, checked at each return.

// isCompiled knows the code of a compiler, which may see what a callee really changes.
func (c *Checker) isCompiled(address uint32) bool {
	return c.program.IsCompiled(c.lineOf(address).Source)
}

func (c *Checker) name(f *frame) string { return cmp.Or(c.labels[f.entry].Name, "the subroutine") }

func (c *Checker) checkStack(f *frame) {
	shift, sp := c.stackShift(f), c.system.Convention.StackPointer
	if shift == 0 || !c.system.Convention.KeepsStack {
		return
	}
	c.report(stackMoved, c.here, 0, "%s returns with %s %s than it found it: give back all the stack that it takes", c.name(f), c.registers[sp].Name, describeShift(shift))
	for i := range c.frames[:len(c.frames)-1] {
		if outer := c.frames[i].found; outer != nil {
			outer[sp].value += uint32(shift) // its callers are not to blame
		}
	}
}

// isBound reports whether a subroutine, and its caller, must keep to the convention.
// The others are at fault only where the one destroys what the other had put by.
func (c *Checker) isBound(f *frame) bool {
	return !c.system.Convention.GlobalsOnly || f.call == nil || c.step.Library || c.labels[f.entry].Global
}

// destroys reports whether a helper has overwritten what its caller had put by.
// A register that it has also written when the caller had nothing there is taken for one of its answers.
func (c *Checker) destroys(f *frame, reg ir.Reg) bool {
	use, key := c.uses[reg], answer{f.entry, reg}
	if use.written <= f.began {
		return false
	}
	if !f.found[reg].callers {
		c.answers[key] = true
	}
	return use.destroyed && !c.answers[key]
}

func (c *Checker) checkPreserved(f *frame) {
	for _, reg := range c.system.Convention.Preserved {
		use, found := &c.uses[reg], f.found[reg]
		// One that was unset and is now set has been overwritten, even if with the value that it happened to have.
		changed := c.system.Regs[reg] != found.value || found.unset && c.regs[reg][0].bits == 0
		if changed && !use.blamed && (c.isBound(f) || c.destroys(f, reg)) {
			use.blamed = true
			c.report(notRestored, c.here, reg, "%s returns without restoring %s, which was changed %s: its caller may rely on that register",
				c.name(f), c.registers[reg].Name, c.cite(use.writtenAt))
		}
	}
}

// spoilScratch takes from a caller the registers that the convention does not promise it.
func (c *Checker) spoilScratch(f *frame, caller int) {
	convention, bound := c.system.Convention, c.isBound(f)
	for _, reg := range convention.Scratch {
		use, found, now := &c.uses[reg], &f.found[reg], &c.regs[reg][0]
		written := use.written > f.began
		switch {
		case now.bits != 0 && now.origin.rule != scratchKept, slices.Contains(convention.Link, reg):
		case written && use.loaded && c.system.Regs[reg] == found.value && found.callers: // it was saved and restored
			use.writer = caller
		case reg == convention.Result && (written || use.read > f.began): // an answer, or an argument handed back
		case written && !c.step.Library && slices.Contains(convention.Results, reg):
		case !bound && !c.destroys(f, reg):
		case written && !found.callers && (!c.step.Library || slices.Contains(convention.Results, reg)): // the caller had nothing there, so the two have agreed on it
		case now.bits != 0 && !now.wasRead && !now.origin.reported && now.origin.reg == reg:
			now.origin.call = f.call.Address
		default:
			c.spoil(&origin{rule: scratchKept, reg: reg, call: f.call.Address})
		}
	}
}

func describeShift(bytes int32) string {
	if bytes < 0 {
		return fmt.Sprintf("%d bytes lower", -int64(bytes))
	}
	return fmt.Sprintf("%d bytes higher", bytes)
}
