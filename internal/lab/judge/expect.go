package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/lab"
	"perf/internal/lab/match"
	"perf/internal/sys/limits"
)

// unmet returns the first expectation that a run does not meet. Where a near miss earns something, the worst sets its share.
func (s *Session) unmet(c *lab.Case, expected *lab.Expectation) (worst flaw, err error) {
	if s.run.subroutine != "" && c.Ends == nil && !s.run.stop.Returned && !s.run.filled {
		return flaw{message: s.run.subroutine + " ended the program instead of returning", kind: brokenContract}, nil
	}
	if c.UntilFill != nil && !s.run.filled {
		return flaw{message: "the run ended before every pixel had been written in the colour wanted", kind: wrongPicture}, nil
	}
	for _, check := range checks {
		found, err := check(s, expected)
		worst = worst.and(found)
		if err != nil || worst.message != "" && expected.NearMiss == 0 {
			return worst, err
		}
	}
	return worst, nil
}

type check func(*Session, *lab.Expectation) (flaw, error)

var checks = [...]check{
	allOrNothing(wrongValue, (*Session).checkRegisters),
	allOrNothing(wrongCalls, (*Session).checkCalls),
	(*Session).checkMemory,
	(*Session).checkOutput,
	(*Session).checkFiles,
	(*Session).checkScreen,
	allOrNothing(strayWrites, (*Session).checkStrayWrites),
	allOrNothing(brokenContract, (*Session).checkConvention),
}

func allOrNothing(kind string, find func(*Session, *lab.Expectation) (string, error)) check {
	return func(s *Session, e *lab.Expectation) (flaw, error) {
		message, err := find(s, e)
		return flaw{message: message, kind: kind}, err
	}
}

func (s *Session) checkRegisters(e *lab.Expectation) (string, error) {
	if problem, err := s.mismatch(s.Convention.Result, e.Returns); problem != "" || err != nil {
		return cmp.Or(s.run.subroutine, "the program") + " returned " + problem, err
	}
	for _, register := range e.Registers {
		reg, err := s.Register(register.Key)
		if err != nil {
			return "", err
		}
		if problem, err := s.mismatch(reg, register.Value); problem != "" || err != nil {
			return register.Key + " is " + problem, err
		}
	}
	return "", nil
}

func (s *Session) mismatch(reg ir.Reg, options []lab.Wanted) (string, error) {
	var given string
	var expected []string
	for _, option := range options {
		size := cmp.Or(option.Size, s.Convention.WordBytes)
		want, err := s.resolve(option.Scalar)
		got := s.Regs[reg] & ir.Mask(size)
		if option.Truth {
			got = ir.Bit(got != 0)
		}
		if err != nil || got == want&ir.Mask(size) {
			return "", err
		}
		show := func(v uint32) string {
			if option.Truth {
				return fmt.Sprint(v != 0)
			}
			return describeNumber(size, v)
		}
		given, expected = show(got), append(expected, show(want&ir.Mask(size)))
	}
	if given == "" {
		return "", nil
	}
	return fmt.Sprintf("%s, expected %s", given, strings.Join(expected, " or ")), nil
}

func describeNumber(size uint8, v uint32) string {
	if v < 10 {
		return fmt.Sprint(v)
	}
	return fmt.Sprintf("%d (%#x)", int32(ir.Signed(size, v)), v)
}

// ReadData is for [lab.State].
func (s *Session) ReadData(where lab.Scalar, size uint8, count int) ([]uint32, error) {
	address, err := s.byteAddress(where)
	if err != nil {
		return nil, err
	}
	memory := s.Peek(address, uint32(min(count, limits.LabElements))*uint32(size))
	if len(memory) != count*int(size) {
		return nil, fmt.Errorf("there are no %d bytes of memory at %s", count*int(size), where)
	}
	values := make([]uint32, count)
	for i := range values {
		values[i] = s.Decode(memory[i*int(size):][:size])
	}
	return values, nil
}

func (s *Session) checkMemory(e *lab.Expectation) (problem flaw, err error) {
	var all, allWanted []uint32
	for _, contents := range e.Memory {
		want := contents.Value
		got, err := s.ReadData(contents.Key, want.Size, len(want.Values))
		if err != nil {
			return problem, err
		}
		if wrong := lab.Differing(got, want.Values); len(wrong) > 0 && problem.message == "" {
			i := wrong[0]
			problem.kind = wrongMemory
			problem.message = fmt.Sprintf("%s[%d] is %s, expected %s (%d of its %d values are wrong)", contents.Key, i,
				describeNumber(want.Size, got[i]), describeNumber(want.Size, want.Values[i]), len(wrong), len(got))
		}
		if e.NearMiss > 0 {
			all = append(all, got...)
			allWanted = append(allWanted, want.Values...)
		} else if problem.message != "" {
			break
		}
	}
	problem.right = match.Progress(all, allWanted, slices.Concat(s.run.start.memory...))
	return problem, nil
}

func (s *Session) checkScreen(e *lab.Expectation) (flaw, error) {
	if e.Screen == nil {
		return flaw{}, nil
	}
	if err := fits(e.Screen, s.Display); err != nil {
		return flaw{}, err
	}
	got := s.Pixels()
	wrong := lab.Differing(got, e.Screen.Pixels)
	if len(wrong) <= e.Tolerance {
		return flaw{}, nil
	}
	s.run.wrongPicture = e.Screen
	first := wrong[0]
	message := fmt.Sprintf("wrong pixels: %d; the first, at (%d, %d), is %#x, expected %#x",
		len(wrong), first%e.Screen.Width, first/e.Screen.Width, got[first], e.Screen.Pixels[first])
	return flaw{message, wrongPicture, match.Progress(got, e.Screen.Pixels, s.run.start.pixels)}, nil
}

func (s *Session) checkConvention(e *lab.Expectation) (string, error) {
	if !s.run.stop.Returned || s.run.subroutine == "" {
		return "", nil
	}
	var changed []string
	for i, reg := range s.Convention.Preserved {
		if e.Preserved && s.Regs[reg] != s.run.preserved[i] {
			changed = append(changed, s.Config().Registers[reg].Name)
		}
	}
	if len(changed) > 0 {
		return fmt.Sprintf("%s did not restore %s, which its caller relies on", s.run.subroutine, strings.Join(changed, ", ")), nil
	}
	if moved := int32(s.Regs[s.Convention.StackPointer] - s.run.stack); moved != 0 && s.Convention.KeepsStack {
		return fmt.Sprintf("%s returned with the stack pointer off by %+d", s.run.subroutine, moved), nil
	}
	return "", nil
}
