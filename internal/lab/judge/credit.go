package judge

import (
	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/lab/match"
	"perf/internal/result"
)

// flaw is something wrong with a case. The zero value is nothing.
type flaw struct {
	message string
	kind    string      // the same for all who went wrong in this way
	right   match.Share // of what was checked
}

// The kinds of flaw, beyond a run's status and those that a script names.
const (
	wrongValue     = "a wrong value in a register"
	wrongCalls     = "wrong calls"
	wrongMemory    = "wrong values in memory"
	wrongOutput    = "wrong output"
	wrongFile      = "a wrong or missing file"
	wrongPicture   = "a wrong picture"
	strayWrites    = "writes to memory that is not its own"
	brokenContract = "breaks the calling convention"
	noLabel        = "a label is missing"
	tooSlow        = "too slow"
	luckyBug       = "works only by luck"
	failedCheck    = "fails the lab's check"
)

var statusKinds = map[machine.Status]string{
	machine.Fault:   "stops with a fault",
	machine.Limit:   "runs past a limit",
	machine.NoInput: "waits for more input",
	machine.OK:      "ends when it should not",
	machine.Failed:  wrongCalls,
}

// and reports the first of two flaws, with the share of the worse.
func (f flaw) and(other flaw) flaw {
	if f.message == "" {
		return other
	}
	if other.message != "" && other.right.Less(f.right) {
		f.right = other.right
	}
	return f
}

// start is what a case's memory and screen held before it ran. Only a case with credit for a near miss keeps it.
type start struct {
	memory [][]uint32
	pixels []uint32
}

func (s *Session) noteStart(e *lab.Expectation) error {
	if e.NearMiss == 0 {
		return nil
	}
	for _, place := range e.Memory {
		values, err := s.ReadData(place.Key, place.Value.Size, len(place.Value.Values))
		if err != nil {
			return err
		}
		s.run.start.memory = append(s.run.start.memory, values)
	}
	if e.Screen != nil && s.Display != nil {
		s.run.start.pixels = s.Pixels()
	}
	return nil
}

// creditFor rounds down, so that a case that fails never earns all.
func creditFor(nearMiss result.Points, right match.Share) result.Points {
	return result.Points(int64(nearMiss) * int64(right.Part) / int64(max(right.Whole, 1)))
}
