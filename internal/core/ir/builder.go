package ir

// Builder is how a lifter writes one instruction.
//
// Operations happen in the order written: a Get sees an earlier Put. Write plainly and compute every flag;
// the optimiser folds constants, drops needless extensions and removes what nobody reads.
// Two rules, which [Instruction.Verify] checks: no load after a store, and no variable charge after a helper.
type Builder struct {
	in *Instruction
}

// NewBuilder starts the instruction at a key. Its successors are in mode 0 unless the lifter says otherwise.
func NewBuilder(at Key) *Builder { return NewBuilderIn(nil, at) }

// NewBuilderIn is NewBuilder, writing operations over those of a list that is no longer needed.
func NewBuilderIn(room []Op, at Key) *Builder {
	return &Builder{&Instruction{
		Site:   &Site{Address: at.PC},
		Mode:   at.Mode,
		Ops:    append(room[:0], Op{}),
		Counts: [2]uint8{1, 1},
	}}
}

// Instruction returns the instruction as it stands.
func (b *Builder) Instruction() *Instruction { return b.in }

// Describe gives the address after the instruction, and its class. Every lifter calls it.
func (b *Builder) Describe(next uint32, class Class) { b.in.Next, b.in.Class = next, class }

func (b *Builder) emit(op Op) Value {
	b.in.Ops = append(b.in.Ops, op)
	return Value(len(b.in.Ops) - 1)
}

// Const is a constant.
func (b *Builder) Const(v uint32) Value { return b.emit(Op{Code: Const, Imm: v}) }

// Known returns a value if it is computed from constants alone.
func (b *Builder) Known(v Value) (uint32, bool) {
	op := &b.in.Ops[v]
	if !op.Code.Computes() {
		return op.Imm, op.Code <= Const
	}
	var args [len(Args{})]uint32
	for i, arg := range op.Args {
		var ok bool
		if args[i], ok = b.Known(arg); !ok {
			return 0, false
		}
	}
	return op.Eval(args[0], args[1], args[2], args[3]), true
}

// Get reads a whole register.
func (b *Builder) Get(reg Reg) Value { return b.GetPart(reg, 0, 4) }

// GetPart reads size bytes at offset of a register, zero-extended.
func (b *Builder) GetPart(reg Reg, offset, size uint8) Value {
	return b.emit(Op{Code: Get, Offset: offset, Size: size, Imm: uint32(reg)})
}

// Put writes a whole register. A flag must be given 0 or 1.
func (b *Builder) Put(reg Reg, v Value) { b.PutPart(reg, 0, 4, v) }

// PutPart writes the low size bytes of v at offset of a register, and keeps the rest.
func (b *Builder) PutPart(reg Reg, offset, size uint8, v Value) {
	b.emit(Op{Code: Put, Offset: offset, Size: size, Imm: uint32(reg), Args: Args{v}})
}

// Load reads size bytes, zero-extended, at a byte address that must be a multiple of align.
func (b *Builder) Load(size, align uint8, address Value) Value {
	return b.emit(Op{Code: Load, Size: size, Offset: align, Args: Args{address}})
}

// Store writes the low size bytes of v at a byte address that must be a multiple of align.
func (b *Builder) Store(size, align uint8, address, v Value) {
	b.emit(Op{Code: Store, Size: size, Offset: align, Args: Args{address, v}})
}

// Invoke calls a helper with up to three arguments. The instruction then always takes the slow path.
func (b *Builder) Invoke(helper *Helper, args ...Value) Value {
	return b.InvokeIf(None, helper, args...)
}

// InvokeIf calls a helper if condition is not 0, and is 0 otherwise. Only the call takes the slow path.
func (b *Builder) InvokeIf(condition Value, helper *Helper, args ...Value) Value {
	call := HelperCall{Helper: helper}
	copy(call.Args[:], args)
	b.in.Calls = append(b.in.Calls, call)
	return b.emit(Op{Code: Invoke, Imm: uint32(len(b.in.Calls) - 1), Args: Args{condition}})
}

// Failing is the name of a helper that always returns an error, and so leaves nothing to undo.
const Failing = "fail"

// Fail ends the instruction with an error.
func (b *Builder) Fail(err error) { b.FailIf(None, err) }

// FailIf ends the instruction with an error if condition is not 0.
func (b *Builder) FailIf(condition Value, err error) {
	b.InvokeIf(condition, &Helper{Name: Failing, Run: func(_, _, _ uint32) (uint32, error) { return 0, err }})
}

// RetryIf drops the instruction, at no cost, if condition is not 0, and runs it as lifted in another mode.
// That keeps an uncommon case out of the common one's code, and both at full speed.
func (b *Builder) RetryIf(condition Value, mode uint32) {
	b.emit(Op{Code: Retry, Imm: mode, Args: Args{condition}})
}

// Jump goes to target after the instruction. A target made by Const keeps a loop in one region.
func (b *Builder) Jump(target Value) { b.in.Transfer, b.in.Target = Jump, target }

// Call is a jump that is expected to come back to the next instruction. Saving that address is the lifter's job.
func (b *Builder) Call(target Value) { b.in.Transfer, b.in.Target = Call, target }

// Return is a jump that is expected to match a call.
func (b *Builder) Return(target Value) { b.in.Transfer, b.in.Target = Return, target }

// OnlyIf makes the jump, call or return depend on condition not being 0.
func (b *Builder) OnlyIf(condition Value) { b.in.Condition = condition }

// BranchIf is a conditional jump to a fixed address.
func (b *Builder) BranchIf(condition Value, target uint32) {
	b.Jump(b.Const(target))
	b.OnlyIf(condition)
}

// RepeatIf runs the instruction again if condition is not 0. All its rounds count as one instruction.
func (b *Builder) RepeatIf(condition Value) {
	b.BranchIf(condition, b.in.Address)
	b.in.Counts[1] = 0
}

// SetModes gives the mode of the next instruction when the transfer is not taken, and when it is.
func (b *Builder) SetModes(next, taken uint32) { b.in.NextMode, b.in.TakenMode = next, taken }

// Charge adds a fixed cost.
func (b *Builder) Charge(cause Cause, cycles uint32) { b.ChargeWhen(Always, cause, cycles) }

// ChargeWhen adds a fixed cost to one outcome.
func (b *Builder) ChargeWhen(when When, cause Cause, cycles uint32) {
	if cycles > 0 {
		b.in.Costs = append(b.in.Costs, Cost{cause, cycles, when})
	}
}

// ChargeValue adds a cost that depends on data. It must never exceed most, or the budget may be overrun.
func (b *Builder) ChargeValue(cause Cause, cycles Value, most uint32) {
	if fixed, ok := b.Known(cycles); ok {
		b.Charge(cause, fixed)
		return
	}
	b.in.Costs = append(b.in.Costs, Cost{cause, most, Variable})
	b.emit(Op{Code: Charge, Imm: uint32(len(b.in.Costs) - 1), Args: Args{cycles}})
}

// Uncount makes the instruction count as none, though it keeps its costs: it stands for the entry to an interrupt.
func (b *Builder) Uncount() { b.in.Counts = [2]uint8{} }

// Pause makes the instruction a call of a helper that takes no time and counts as nothing.
// The real one at the address then follows, in a mode. It lets a device act between instructions that may be retried.
func (b *Builder) Pause(helper *Helper, address, mode uint32) {
	b.Describe(address, System)
	b.Invoke(helper)
	b.Uncount()
	b.SetModes(mode, mode)
}

// Waive makes the instruction, once lifted, cost nothing and count as nothing.
func (b *Builder) Waive() {
	b.in.Costs, b.in.Counts = nil, [2]uint8{}
	for i, op := range b.in.Ops {
		if op.Code == Charge {
			b.in.Ops[i] = Op{}
		}
	}
}

// Clock is the time in cycles at which the instruction starts. Its origin moves, so only its signed
// difference from a [Time] register has meaning; a moment long past, or never set, reads as at least 65,536 ago.
func (b *Builder) Clock() Value { return b.Neg(b.Get(Fuel)) }
