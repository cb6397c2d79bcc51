package run

import (
	"errors"
	"fmt"
	"slices"

	"perf/internal/core/ir"
	"perf/internal/result"
)

// Listing returns the user's code and data by address, with what each instruction costs when reached from the one above.
func (a *Assembly) Listing() (listing []result.Listed, err error) {
	system, err := a.Boot(Instruments{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, system.Close()) }()
	unit, next := system.Config().Unit, ir.Key{}
	for _, span := range a.Program.Spans {
		if !span.Pos.IsUsers() {
			continue
		}
		listed := result.Listed{
			Place: result.At(span.Pos), Address: span.Address, Bytes: slices.Clone(system.Peek(span.Address*unit, span.Size*unit)),
		}
		if next.PC != span.Address {
			next = ir.Key{PC: span.Address}
		}
		if span.Code {
			listed.Instruction = a.Guest.Disassemble(listed.Bytes, span.Address)
			listed.Code = system.Inspector().Code(span.Address, span.End())
			if in, err := system.Lifted(next); err == nil {
				listed.Cost = describeCost(in)
				next, _ = in.FallsThrough()
			}
		}
		listing = append(listing, listed)
	}
	return listing, nil
}

// describeCost is "8"; "10/8" for a branch taken and not; "38-70" if it depends on data.
func describeCost(in *ir.Instruction) string {
	least, most := in.Range()
	taken, notTaken := in.Fixed(true), in.Fixed(false)
	switch {
	case least == most:
		return fmt.Sprint(least)
	case in.Condition != ir.None && most == max(taken, notTaken):
		return fmt.Sprintf("%d/%d", taken, notTaken)
	default:
		return fmt.Sprintf("%d-%d", least, most)
	}
}
