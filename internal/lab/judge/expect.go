package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/lab"
	"perf/internal/sys/limits"
)

// firstUnmet returns what is wrong with the first expectation that a run does not meet, or "".
func (s *Session) firstUnmet(c *lab.Case) (string, error) {
	if s.run.subroutine != "" && c.Ends == nil && !s.run.stop.Returned && !s.run.filled {
		return s.run.subroutine + " ended the program instead of returning", nil
	}
	if c.UntilFill != nil && !s.run.filled {
		return "the run ended before every pixel had been written in the colour wanted", nil
	}
	expected, err := s.expectationOf(c)
	if err != nil {
		return "", err
	}
	for _, check := range [...]func(*Session, *lab.Expectation) (string, error){
		(*Session).checkRegisters, (*Session).checkCalls, (*Session).checkMemory, (*Session).checkOutput,
		(*Session).checkScreen, (*Session).checkStrayWrites, (*Session).checkConvention,
	} {
		if problem, err := check(s, expected); problem != "" || err != nil {
			return problem, err
		}
	}
	return "", nil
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

func (s *Session) checkMemory(e *lab.Expectation) (string, error) {
	for _, contents := range e.Memory {
		want := contents.Value
		got, err := s.ReadData(contents.Key, want.Size, len(want.Values))
		if err != nil {
			return "", err
		}
		if wrong := lab.Differing(got, want.Values); len(wrong) > 0 {
			i := wrong[0]
			return fmt.Sprintf("%s[%d] is %s, expected %s (%d of its %d values are wrong)", contents.Key, i,
				describeNumber(want.Size, got[i]), describeNumber(want.Size, want.Values[i]), len(wrong), len(got)), nil
		}
	}
	return "", nil
}

func (s *Session) checkOutput(e *lab.Expectation) (string, error) {
	if len(e.Output) == 0 {
		return "", nil
	}
	got := s.run.output.String()
	if slices.Contains(e.Output, got) {
		return "", nil
	}
	const context = 30
	want, same := e.Output[0], 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	from := max(0, same-context)
	excerpt := func(text string) string { return text[from:min(len(text), same+context)] }
	return fmt.Sprintf("line %d of the output has %q, expected %q", 1+strings.Count(got[:same], "\n"), excerpt(got), excerpt(want)), nil
}

func (s *Session) checkScreen(e *lab.Expectation) (string, error) {
	if e.Screen == nil {
		return "", nil
	}
	if err := fits(e.Screen, s.Display); err != nil {
		return "", err
	}
	got := s.Pixels()
	wrong := lab.Differing(got, e.Screen.Pixels)
	if len(wrong) <= e.Tolerance {
		return "", nil
	}
	s.run.wrongPicture = e.Screen
	first := wrong[0]
	return fmt.Sprintf("wrong pixels: %d; the first, at (%d, %d), is %#x, expected %#x",
		len(wrong), first%e.Screen.Width, first/e.Screen.Width, got[first], e.Screen.Pixels[first]), nil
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
