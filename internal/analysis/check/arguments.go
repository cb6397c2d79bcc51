package check

import (
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

// push is a value that the user's code pushed, and has not popped.
type push struct {
	machine.Stored
	at uint32 // the instruction
}

func (c *Checker) notePushes() {
	const mostKept = 16
	step, sp := c.step, c.system.Convention.StackPointer
	if c.scope != AllRules || step.Library || len(c.pushes)+len(step.Stores) == 0 {
		return
	}
	top := c.system.Regs[sp]
	c.pushes = slices.DeleteFunc(c.pushes, func(p push) bool {
		overwrites := func(s machine.Stored) bool {
			return s.Address < p.Address+uint32(p.Size) && p.Address < s.Address+uint32(s.Size)
		}
		return p.Address < top || slices.ContainsFunc(step.Stores, overwrites)
	})
	if top < step.Before[sp] && len(step.Stores) == 1 && step.Transfer == ir.FallThrough && !c.isCompiled(step.Address) {
		c.pushes = append(c.pushes[max(0, len(c.pushes)-mostKept):], push{step.Stores[0], step.Address})
	}
}

func (c *Checker) pushAt(address uint32) *push {
	i := slices.IndexFunc(c.pushes, func(p push) bool { return address-p.Address < uint32(p.Size) })
	if i < 0 {
		return nil
	}
	return &c.pushes[i]
}

// checkArgument reports a load of the library's that differs in size from what was pushed, and so gets another value.
// It is silent where the difference may be meant: a byte shifted up in its word, or a long that is pushed in halves.
func (c *Checker) checkArgument(op *ir.Op, got uint32) {
	if !c.step.Library {
		return
	}
	pushed := c.pushAt(c.place(op, 0))
	if pushed == nil || pushed.Size == op.Size {
		return
	}
	meant := pushed.Value & ir.Mask(pushed.Size)
	if op.Size < pushed.Size {
		if got != 0 || meant == 0 || meant > ir.Mask(op.Size) {
			return
		}
	} else {
		rest := c.pushAt(c.place(op, op.Size-1))
		extension := got >> (8 * pushed.Size)
		if extension == 0 || extension == ir.Mask(op.Size-pushed.Size) || rest == nil || c.lineOf(rest.at) == c.lineOf(pushed.at) {
			return
		}
	}
	c.report(argumentSize, pushed.at, 0, "this pushes %d as %s, but %s takes %s, and so gets %d: push the size that it takes",
		meant, sizeNames[pushed.Size], c.name(c.frame()), sizeNames[op.Size], got)
}

var sizeNames = map[uint8]string{1: "1 byte", 2: "2 bytes", 4: "4 bytes"}
