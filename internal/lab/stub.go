package lab

import (
	"errors"
	"fmt"

	"go.starlark.net/starlark"
)

// Stub is a subroutine of the lab's library that the student calls. It is ordinary guest code and costs what that does.
// At no cost, its arguments are checked on the way in, and on the way out it ruins all that the convention lets it.
type Stub struct {
	Name       string
	Parameters []*Parameter
	Sizes      []uint8
	Returns    int // bytes
	Record     bool
}

// Parameter is an argument of a stub.
type Parameter struct {
	Name string
	size int
	Most uint32
}

func newArgument(c call) (starlark.Value, error) {
	p := &Parameter{Most: ^uint32(0)}
	if err := c.unpack("name", &p.Name, "size", &p.size, "most?", &p.Most); err != nil {
		return nil, err
	}
	return wrap(c, p), checkSize(p.size, false)
}

func newStub(c call) (starlark.Value, error) {
	s := &Stub{}
	var parameters starlark.Value
	err := c.unpack("name", &s.Name, "args?", &parameters, "returns?", &s.Returns, "record?", &s.Record)
	if err != nil {
		return nil, err
	}
	s.Parameters, err = listOf[*Parameter](parameters, "args")
	for _, p := range s.Parameters {
		s.Sizes = append(s.Sizes, uint8(p.size))
	}
	if s.Record && len(s.Parameters) > MostRecorded {
		err = fmt.Errorf("a recorded stub can have at most %d arguments", MostRecorded)
	}
	return wrap(c, s), errors.Join(err, checkSize(s.Returns, true))
}

// MostRecorded is how many arguments a recorded stub may have: as many as a helper takes.
const MostRecorded = 3
