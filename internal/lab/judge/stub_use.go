package judge

import (
	"perf/internal/core/ir"
	"perf/internal/lab"
)

// StubUse is how a stub that answers a question has been called.
type StubUse struct {
	Name             string
	Calls, Different int // the second counts lists of arguments

	linked linkedStub
	seen   map[[lab.MostRecorded]uint32]bool
}

// CountStubs returns counts that are kept up from now on. Call it before the first case.
func (s *Session) CountStubs() []*StubUse {
	counter := stubCounter{Session: s}
	for _, linked := range s.stubs {
		if linked.Returns > 0 && !linked.Record && len(linked.Sizes) > 0 && len(linked.Sizes) <= lab.MostRecorded {
			counter.uses = append(counter.uses, &StubUse{Name: linked.Name, linked: linked, seen: map[[lab.MostRecorded]uint32]bool{}})
		}
	}
	s.Decorate(counter)
	return counter.uses
}

type stubCounter struct {
	*Session
	uses []*StubUse
}

func (c stubCounter) Before(b *ir.Builder, at ir.Key) {
	for _, use := range c.uses {
		if use.linked.start != at.PC {
			continue
		}
		var values []ir.Value
		for index := range use.linked.Sizes {
			values = append(values, c.Convention.Argument(b, use.linked.Sizes, index))
		}
		b.Invoke(&ir.Helper{Name: "count " + use.Name, Run: func(x, y, z uint32) (uint32, error) {
			use.seen[[...]uint32{x, y, z}] = true
			use.Calls, use.Different = use.Calls+1, len(use.seen)
			return 0, nil
		}}, values...)
	}
}

func (stubCounter) After(*ir.Builder, ir.Key) {}
