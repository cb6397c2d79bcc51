package ir

import (
	"errors"
	"fmt"
)

// Verify checks the rules that a lifter must keep.
func (in *Instruction) Verify() error {
	stored, invoked := false, false
	for v, op := range in.Ops {
		err := op.verify(func(arg Value) bool { return int(arg) < v })
		switch {
		case err != nil:
		case op.Code == Leave || op.Code == Log || op.Code == Heat:
			err = errors.New("it belongs in a region")
		case op.Code == Put && Reg(op.Imm) == Fuel:
			err = errors.New("a lifter may not write the fuel")
		case op.Code == Load && stored:
			err = errors.New("a load follows a store")
		case (op.Code == Charge || op.Code == Retry) && invoked:
			err = errors.New("it follows a helper, which cannot be undone")
		}
		if err != nil {
			return fmt.Errorf("instruction at %#x, v%d (%s): %w", in.Address, v, op.Code, err)
		}
		stored = stored || op.Code == Store
		invoked = invoked || op.Code == Invoke && in.Calls[op.Imm].Helper.Name != Failing
	}
	if (in.Transfer == FallThrough) != (in.Target == None) || in.Transfer == FallThrough && in.Condition != None {
		return fmt.Errorf("instruction at %#x: its transfer, target and condition disagree", in.Address)
	}
	return nil
}

func (op *Op) verify(available func(Value) bool) error {
	for i, arg := range op.Args {
		if arg == None && i < codeTable[op.Code].args || arg != None && !available(arg) {
			return fmt.Errorf("argument %d is not available", i)
		}
	}
	switch op.Code {
	case Get, Put, Insert, ZeroExtend, SignExtend, Compare:
		if !validSize(op.Size) || op.Offset+op.Size > 4 {
			return fmt.Errorf("no word has %d bytes at offset %d", op.Size, op.Offset)
		}
	case Floating:
		if !op.Float.Valid() {
			return fmt.Errorf("there is no %s", op.Float)
		}
	case Load, Store:
		if !validSize(op.Size) || !validSize(op.Offset) && op.Offset != 8 {
			return fmt.Errorf("size %d with alignment %d", op.Size, op.Offset)
		}
	default:
	}
	return nil
}

func validSize(size uint8) bool { return size == 1 || size == 2 || size == 4 }

// Verify checks what engines rely on.
func (r *Region) Verify() error {
	for _, block := range r.Blocks {
		if err := block.verify(); err != nil {
			return fmt.Errorf("block at %#x: %w", block.Key.PC, err)
		}
	}
	return nil
}

func (b *Block) verify() error {
	done := make([]bool, len(b.Ops))
	available := func(v Value) bool { return done[v] || b.Ops[v].Code == Const || b.Ops[v].Code == Get }
	for i, v := range b.Order {
		op := &b.Ops[v]
		if err := op.verify(available); err != nil {
			return fmt.Errorf("v%d (%s): %w", v, op.Code, err)
		}
		if op.Code == Put || op.Code == Invoke || op.Code == Retry || done[v] {
			return fmt.Errorf("v%d (%s) does not belong here", v, op.Code)
		}
		if last := i == len(b.Order)-1; last != (op.Code == Leave && op.Args[0] == None) {
			return errors.New("it must end in its only unconditional leave")
		}
		if op.MayLeave() {
			if err := b.verifyExit(b.Exits[op.Exit], done, available); err != nil {
				return fmt.Errorf("exit %d: %w", op.Exit, err)
			}
		}
		done[v] = true
	}
	return nil
}

func (b *Block) verifyExit(exit *Exit, done []bool, available func(Value) bool) error {
	defer func() {
		for _, v := range exit.Order {
			done[v] = false
		}
	}()
	for _, v := range exit.Order {
		op := &b.Ops[v]
		if op.verify(available) != nil || !op.Code.Computes() || done[v] {
			return fmt.Errorf("v%d cannot be computed here", v)
		}
		done[v] = true
	}
	for _, write := range exit.Writes {
		if !available(write.Value) {
			return fmt.Errorf("v%d is written but never computed", write.Value)
		}
	}
	if exit.Target != None && !available(exit.Target) {
		return errors.New("its target is never computed")
	}
	return nil
}
