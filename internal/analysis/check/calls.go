package check

import (
	"slices"

	"perf/internal/core/ir"
	"perf/internal/sys/limits"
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
