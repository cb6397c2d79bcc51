package lab

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

// stub is a subroutine of the lab's library that the student calls. It is ordinary guest code and costs what that does.
// At no cost, its arguments are checked on the way in, and on the way out it ruins all that the convention lets it.
type stub struct {
	name       string
	parameters []*parameter
	sizes      []uint8
	returns    int // bytes
	record     bool
}

type parameter struct {
	name string
	size int
	most uint32
}

func newArgument(c call) (starlark.Value, error) {
	p := &parameter{most: ^uint32(0)}
	if err := c.unpack("name", &p.name, "size", &p.size, "most?", &p.most); err != nil {
		return nil, err
	}
	return wrap(c, p), checkSize(p.size, false)
}

func newStub(c call) (starlark.Value, error) {
	s := &stub{}
	var parameters starlark.Value
	err := c.unpack("name", &s.name, "args?", &parameters, "returns?", &s.returns, "record?", &s.record)
	if err != nil {
		return nil, err
	}
	s.parameters, err = listOf[*parameter](parameters, "args")
	for _, p := range s.parameters {
		s.sizes = append(s.sizes, uint8(p.size))
	}
	if s.record && len(s.parameters) > mostRecorded {
		err = fmt.Errorf("a recorded stub can have at most %d arguments", mostRecorded)
	}
	return wrap(c, s), errors.Join(err, checkSize(s.returns, true))
}

const mostRecorded = 3 // what a helper takes

// linkedStub is a stub's code in one program: from its label to the next stub or global label.
type linkedStub struct {
	*stub
	start, end uint32
}

func (s *Session) linkStubs() error {
	program := s.Config().Program
	for _, declared := range s.lab.stubs {
		symbol, ok := program.Lookup(declared.name, true)
		if !ok {
			return fmt.Errorf("the library does not define the stub %s", declared.name)
		}
		linked := linkedStub{declared, symbol.Address, ^uint32(0)}
		for _, other := range program.Symbols {
			if other.Address > linked.start && (other.Global || !other.Library || s.isStub(other)) {
				linked.end = min(linked.end, other.Address)
			}
		}
		s.stubs = append(s.stubs, linked)
	}
	if len(s.stubs) > 0 {
		s.Decorate(stubDecorator{s})
	}
	return nil
}

func (s *Session) isStub(symbol asm.Symbol) bool {
	return slices.ContainsFunc(s.lab.stubs, func(declared *stub) bool { return declared.name == symbol.Name })
}

type stubDecorator struct{ *Session }

func (d stubDecorator) Before(b *ir.Builder, at ir.Key) {
	i := slices.IndexFunc(d.stubs, func(s linkedStub) bool { return s.start == at.PC })
	if i < 0 {
		return
	}
	called := d.stubs[i]
	var values []ir.Value
	for index, p := range called.parameters {
		value := d.Convention.Argument(b, called.sizes, index)
		values = append(values, value)
		b.InvokeIf(b.CompareConst(ir.Above, 4, value, p.most), &ir.Helper{Name: ir.Failing, Run: func(given, _, _ uint32) (uint32, error) {
			message := fmt.Sprintf("%s was called with %s = %d, which must be from 0 to %d", called.name, p.name, given, p.most)
			return 0, &machine.Stop{Status: machine.Failed, Message: message}
		}}, value)
	}
	if called.record {
		b.Invoke(&ir.Helper{Name: "record " + called.name, Run: func(x, y, z uint32) (uint32, error) {
			d.run.calls = append(d.run.calls, recordedCall{called.stub, [...]uint32{x, y, z}})
			return 0, nil
		}}, values...)
	}
}

func (d stubDecorator) After(b *ir.Builder, at ir.Key) {
	i := slices.IndexFunc(d.stubs, func(s linkedStub) bool { return s.start <= at.PC && at.PC < s.end })
	if i < 0 || b.Instruction().Transfer != ir.Return {
		return
	}
	for _, reg := range d.Convention.Scratch {
		ruined := b.Const(d.Fit(reg, ^junk(reg)))
		if returns := uint8(d.stubs[i].returns); reg == d.Convention.Result && returns > 0 {
			ruined = b.Or(b.AndConst(ruined, ^ir.Mask(returns)), b.GetPart(reg, 0, returns))
		}
		b.Put(reg, ruined)
	}
}

// junk is a different value for each register, with no byte that is 0 or 0xff. It is odd or even by turns.
func junk(reg ir.Reg) uint32 { return 0x5a3c2d19 + uint32(reg%32)*0x03050503 }

type recordedCall struct {
	*stub
	values [mostRecorded]uint32
}
