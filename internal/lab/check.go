package lab

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/sys/limits"
)

// firstUnmet returns what is wrong with the first expectation that a run does not meet, or "".
func (s *Session) firstUnmet(c *Case) (string, error) {
	if s.run.subroutine != "" && c.ends == nil && !s.run.stop.Returned && !s.run.filled {
		return s.run.subroutine + " ended the program instead of returning", nil
	}
	if c.untilFill != nil && !s.run.filled {
		return "the run ended before every pixel had been written in the colour wanted", nil
	}
	expected, err := s.expectationOf(c)
	if err != nil {
		return "", err
	}
	for _, check := range [...]func(*Session, *expectation) (string, error){
		(*Session).checkRegisters, (*Session).checkCalls, (*Session).checkMemory, (*Session).checkOutput,
		(*Session).checkScreen, (*Session).checkStrayWrites, (*Session).checkConvention,
	} {
		if problem, err := check(s, expected); problem != "" || err != nil {
			return problem, err
		}
	}
	return "", nil
}

func (s *Session) checkRegisters(e *expectation) (string, error) {
	if problem, err := s.mismatch(s.Convention.Result, e.returns); problem != "" || err != nil {
		return cmp.Or(s.run.subroutine, "the program") + " returned " + problem, err
	}
	for _, register := range e.registers {
		reg, err := s.Register(register.key)
		if err != nil {
			return "", err
		}
		if problem, err := s.mismatch(reg, register.value); problem != "" || err != nil {
			return register.key + " is " + problem, err
		}
	}
	return "", nil
}

func (s *Session) mismatch(reg ir.Reg, options []wanted) (string, error) {
	var given string
	var expected []string
	for _, option := range options {
		size := cmp.Or(option.size, s.Convention.WordBytes)
		want, err := s.resolve(option.scalar)
		got := s.Regs[reg] & ir.Mask(size)
		if option.truth {
			got = ir.Bit(got != 0)
		}
		if err != nil || got == want&ir.Mask(size) {
			return "", err
		}
		show := func(v uint32) string {
			if option.truth {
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

func (s *Session) readData(where scalar, size uint8, count int) ([]uint32, error) {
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

func (s *Session) checkMemory(e *expectation) (string, error) {
	for _, contents := range e.memory {
		want := contents.value
		got, err := s.readData(contents.key, want.size, len(want.values))
		if err != nil {
			return "", err
		}
		if wrong := differing(got, want.values); len(wrong) > 0 {
			i := wrong[0]
			return fmt.Sprintf("%s[%d] is %s, expected %s (%d of its %d values are wrong)", contents.key, i,
				describeNumber(want.size, got[i]), describeNumber(want.size, want.values[i]), len(wrong), len(got)), nil
		}
	}
	return "", nil
}

func (s *Session) checkOutput(e *expectation) (string, error) {
	if len(e.output) == 0 {
		return "", nil
	}
	got := s.run.output.String()
	if slices.Contains(e.output, got) {
		return "", nil
	}
	const context = 30
	want, same := e.output[0], 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	from := max(0, same-context)
	excerpt := func(text string) string { return text[from:min(len(text), same+context)] }
	return fmt.Sprintf("line %d of the output has %q, expected %q", 1+strings.Count(got[:same], "\n"), excerpt(got), excerpt(want)), nil
}

func (s *Session) checkScreen(e *expectation) (string, error) {
	if e.screen == nil {
		return "", nil
	}
	if err := e.screen.fits(s.Display); err != nil {
		return "", err
	}
	got := s.Pixels()
	wrong := differing(got, e.screen.pixels)
	if len(wrong) <= e.tolerance {
		return "", nil
	}
	s.run.wrongPicture = e.screen
	first := wrong[0]
	return fmt.Sprintf("wrong pixels: %d; the first, at (%d, %d), is %#x, expected %#x",
		len(wrong), first%e.screen.width, first/e.screen.width, got[first], e.screen.pixels[first]), nil
}

func (s *Session) checkConvention(e *expectation) (string, error) {
	if !s.run.stop.Returned || s.run.subroutine == "" {
		return "", nil
	}
	var changed []string
	for i, reg := range s.Convention.Preserved {
		if e.preserved && s.Regs[reg] != s.run.preserved[i] {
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
