package tasks

import (
	"perf/internal/core/ir"
	"perf/internal/core/machine"
)

// mouseState is what task 61 reports.
type mouseState struct{ flags, place uint32 }

// mouseFlags gives the key of each bit. Bit 3 is a double click, which no event has.
var mouseFlags = map[int]machine.Key{
	0: machine.LeftButton, 1: machine.RightButton, 2: machine.MiddleButton, 4: machine.Shift, 5: machine.Alt, 6: machine.Control,
}

func mouseNow(controls *machine.Controls) mouseState {
	state := mouseState{place: uint32(controls.Y)<<16 | uint32(uint16(controls.X))}
	for bit, key := range mouseFlags {
		state.flags |= ir.Bit(controls.Down[key]) << bit
	}
	return state
}

// look lets the next event take place, if it is due, and requests its interrupt.
func (s *Simulator) look(keys ...machine.Key) error {
	event, err := s.m.Console.Look(keys...)
	isMouse := event.Key.IsMouse()
	s.request(s.levels[trigger{isMouse, event.Action}])
	switch {
	case isMouse && event.Action == machine.Press:
		s.mouseAtPress = mouseNow(s.m.Console.Controls())
	case isMouse && event.Action == machine.Release:
		s.mouseAtRelease = mouseNow(s.m.Console.Controls())
	}
	return err
}

// keyStates answers each byte of D1 with $FF if that key is down. If D1 is 0, it gives the last keys to go up and down.
func (s *Simulator) keyStates() error {
	codes, controls := s.m.Regs[d1], s.m.Console.Controls()
	var keys []machine.Key
	for rest := codes; rest != 0; rest >>= 8 {
		if key := machine.Key(rest); key != machine.AnyKey {
			keys = append(keys, key)
		}
	}
	if codes == 0 {
		keys = append(keys, machine.AnyKey)
	}
	if err := s.look(keys...); err != nil {
		return err
	}
	states := uint32(0)
	for shift := 0; shift < 32; shift += 8 {
		states |= 0xff * ir.Bit(controls.Down[machine.Key(codes>>shift)]) << shift
	}
	if codes == 0 {
		states = uint32(controls.LastReleased)<<16 | uint32(controls.LastPressed)
	}
	s.m.Regs[d1] = states
	return nil
}

// readMouse gives the mouse as it is, or as it was when a button last went up or down.
func (s *Simulator) readMouse() error {
	if err := s.look(machine.Pointer); err != nil {
		return err
	}
	states := []mouseState{mouseNow(s.m.Console.Controls()), s.mouseAtRelease, s.mouseAtPress}
	s.m.Regs[d0] = 0
	if which := int(uint8(s.m.Regs[d1])); which < len(states) {
		s.m.Regs[d0], s.m.Regs[d1] = states[which].flags, states[which].place
	}
	return nil
}

// playSound succeeds, and nothing is heard.
func (s *Simulator) playSound() error {
	s.set(d0, 2, 1)
	return nil
}
