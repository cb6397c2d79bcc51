package check

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"perf/internal/ir"
	"perf/internal/limits"
)

// calls is the checker's own call stack, which knows what each subroutine was handed.
type calls struct {
	frames  []frame
	uses    [ir.Regs]lastUse
	answers map[answer]bool
}

type answer struct {
	subroutine uint32
	reg        ir.Reg
}

// lastUse is when a register was last read and written, in steps.
type lastUse struct {
	read, written int
	writer        int    // when the frame that wrote it began
	writtenAt     uint32 // the instruction
	loaded        bool   // from memory
	destroyed     bool   // that frame overwrote a value of another's which nobody had read
	blamed        bool   // a subroutine has been reported for not undoing this write
}

type frame struct {
	call     *ir.Site // nil for the host's
	entry    uint32
	began    int
	found    []foundRegister
	lastCall *ir.Site // that it made itself
	deepest  int      // how much of shadow.stack it, or its callees, may have set
}

// foundRegister is a register as a subroutine found it.
type foundRegister struct {
	value   uint32
	unset   bool
	callers bool // the caller itself had written it
}

func (c *Checker) frame() *frame { return &c.frames[len(c.frames)-1] }

func (c *Checker) wrote(reg ir.Reg, loaded bool) {
	use := &c.uses[reg]
	if use.writer != c.frame().began {
		use.writer, use.destroyed = c.frame().began, use.read <= use.written
	}
	use.written, use.writtenAt, use.loaded, use.blamed = c.steps, c.here, loaded, false
}

func (c *Checker) startCalls() {
	c.frames = c.frames[:0]
	clear(c.uses[:len(c.registers)])
	c.enter(nil, c.system.PC().PC, -1)
}

func (c *Checker) called() {
	if len(c.frames) == limits.CheckedCalls {
		c.frames = slices.Delete(c.frames, 1, limits.CheckedCalls/2)
		c.frames[0].found = nil // see returned
	}
	c.frame().lastCall = c.step.Site
	c.enter(c.step.Site, c.step.To, c.frame().began)
}

func (c *Checker) enter(call *ir.Site, entry uint32, caller int) {
	c.frames = slices.Grow(c.frames, 1)[:len(c.frames)+1]
	f := c.frame()
	*f = frame{call: call, entry: entry, began: c.steps, found: f.found[:0]}
	for reg := range c.registers {
		f.found = append(f.found, foundRegister{c.system.Regs[reg], c.regs[reg][0].bits != 0, c.uses[reg].writer == caller && c.uses[reg].written > 0})
	}
}

// returned finds the call that a return answers. Some jump out of several at once, or skip arguments that follow the call.
func (c *Checker) returned() {
	const near, inlineArguments = 64, 64
	step, top := c.step, len(c.frames)-1
	for i := top; i >= 0 && top-i < near; i-- {
		if call := c.frames[i].call; call != nil && call.Next == step.To || call == nil && step.Exits {
			c.leave(i)
			return
		}
	}
	f := c.frame()
	_, labelled := c.labels[step.To]
	switch {
	case step.Library, f.found == nil: // the calls that it answers may have been forgotten
	case len(c.system.Convention.Link) > 0 && f.lastCall != nil && f.lastCall.Next == step.To:
		c.loseReturn("the call %s overwrote %s: save it before that call, and restore it before returning", c.cite(f.lastCall.Address), c.linkName())
	case f.call != nil && step.To-f.call.Next < inlineArguments && c.isData(f.call.Next):
		c.leave(top)
	case labelled: // a computed jump
	case len(c.system.Convention.Link) > 0:
		reg := c.system.Convention.Link[0]
		if link := c.uses[reg]; link.written > f.began && (f.call != nil || c.system.Given(reg)) { // else there was none to lose
			c.loseReturn("%s was changed %s", c.linkName(), c.cite(link.writtenAt))
		}
	case c.stackShift(f) < 0 && c.isCode(step.To): // likewise, to an address that it pushed
	case c.stackShift(f) != 0:
		c.loseReturn("the stack pointer is %s than on entry: pushes and pops must pair up", describeShift(c.stackShift(f)))
	default:
		c.loseReturn("something overwrote it on the stack")
	}
}

func (c *Checker) isData(address uint32) bool {
	span, ok := c.program.SpanAt(address)
	return ok && !span.Code
}

func (c *Checker) isCode(address uint32) bool {
	span, ok := c.program.SpanAt(address)
	return ok && span.Code && span.Address == address
}

func (c *Checker) linkName() string { return c.registers[c.system.Convention.Link[0]].Name }

func (c *Checker) loseReturn(cause string, args ...any) {
	c.derailed = true
	c.report(lostReturn, c.here, 0, "the return address is lost, since "+cause, args...)
}

// stackShift is how far the stack pointer is, at a return, from where the subroutine found it.
func (c *Checker) stackShift(f *frame) int32 {
	sp := c.system.Convention.StackPointer
	if len(c.system.Convention.Link) == 0 {
		return int32(c.step.Before[sp] - f.found[sp].value)
	}
	return int32(c.system.Regs[sp] - f.found[sp].value)
}

func (c *Checker) leave(index int) {
	f, convention := &c.frames[index], c.system.Convention
	isProgram := f.call == nil && c.program.HasEntry && f.entry == c.program.Entry
	if !c.step.Library && f.found != nil && index == len(c.frames)-1 {
		c.checkStack(f)
		if !isProgram {
			c.checkPreserved(f)
		}
	}
	if f.call == nil {
		if result := c.regs[convention.Result][0]; result.wasRead && !isProgram {
			c.use(result)
		}
		return
	}
	if !f.call.Library && !c.isCompiled(f.call.Address) && len(convention.Results) < len(convention.Scratch) {
		c.spoilScratch(f, c.frames[index-1].began)
	}
	for _, inner := range c.frames[index:] {
		c.frames[index-1].deepest = max(c.frames[index-1].deepest, inner.deepest)
	}
	// What the subroutine left below the stack pointer is nobody's now.
	if free, onStack := c.stackIndex(c.system.Regs[convention.StackPointer] - 1); onStack && free < f.deepest {
		clear(c.stack[free:f.deepest])
		c.frames[index-1].deepest = free
	}
	c.frames = c.frames[:index]
}

// isCompiled knows the code of a compiler, which may see what a callee really changes.
func (c *Checker) isCompiled(address uint32) bool {
	return c.program.Compiler != "" && !slices.Contains([]string{".s", ".asm"}, strings.ToLower(path.Ext(c.lineOf(address).File())))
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
