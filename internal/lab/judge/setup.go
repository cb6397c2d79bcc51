package judge

import (
	"cmp"
	"errors"
	"slices"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/lab"
)

type label struct {
	name    string
	library bool
}

// written is memory that a case set up.
type written struct {
	address uint32
	bytes   []byte
}

// missingLabel is the program's fault, where any other error in setting up is the lab's.
type missingLabel string

func (m missingLabel) Error() string { return "the program has no label " + string(m) }

func (s *Session) lookup(l label) (uint32, bool) {
	if address, ok := s.labels[l]; ok {
		return address, true
	}
	symbol, ok := s.Config().Program.Lookup(l.name, l.library)
	if ok {
		s.labels[l] = symbol.Address
	}
	return symbol.Address, ok
}

// resolve finds a label among the case's buffers, in the library, or in the program, in that order.
func (s *Session) resolve(v lab.Scalar) (uint32, error) {
	if v.Label == "" {
		return v.Value, nil
	}
	if i := slices.IndexFunc(s.run.buffers, func(b lab.Pair[string, uint32]) bool { return b.Key == v.Label }); i >= 0 {
		return s.run.buffers[i].Value, nil
	}
	for _, library := range []bool{true, false} {
		if address, ok := s.lookup(label{v.Label, library}); ok {
			return address, nil
		}
	}
	return 0, missingLabel(v.Label)
}

func (s *Session) byteAddress(v lab.Scalar) (uint32, error) {
	address, err := s.resolve(v)
	return address * s.Config().Unit, err
}

func (s *Session) encode(d *lab.Data) []byte {
	bytes := make([]byte, len(d.Values)*int(d.Size))
	for i, value := range d.Values {
		s.Encode(bytes[i*int(d.Size):][:d.Size], value)
	}
	return bytes
}

func (s *Session) write(address uint32, d *lab.Data) error {
	bytes := s.encode(d)
	s.run.setup = append(s.run.setup, written{address, bytes})
	return s.Provide(address, bytes)
}

func (s *Session) setUp(c *lab.Case) error {
	s.Reset()
	if s.Seed != nil {
		s.Seed(c.Seed)
	}
	s.Files.Folder = s.folderOf(c)
	if s.run.subroutine != "" {
		s.scramble()
	} else if err := s.passArguments(c); err != nil {
		return err
	}
	if err := errors.Join(s.placeBuffers(c), s.setMemory(c)); err != nil {
		return err
	}
	if s.run.subroutine != "" {
		if err := s.enter(c); err != nil {
			return err
		}
	} else if !s.Config().Program.HasEntry {
		return missingLabel("at which to start")
	}
	for _, setting := range c.Registers {
		reg, err := s.Register(setting.Key)
		if err != nil {
			return err
		}
		value, err := s.resolve(setting.Value)
		if err != nil {
			return err
		}
		s.Give(reg, s.Fit(reg, value))
	}
	for _, reg := range s.Convention.Preserved {
		s.run.preserved = append(s.run.preserved, s.Regs[reg])
	}
	return nil
}

// passArguments leaves it to a check of the lab to say that a guest takes none: such a lab has always run.
func (s *Session) passArguments(c *lab.Case) error {
	if c.Words == nil || s.PassArguments == nil {
		return nil
	}
	if err := s.GiveArguments(c.Words); err != nil {
		return err
	}
	for address := range s.Changes() {
		s.run.setup = append(s.run.setup, written{address, slices.Clone(s.Peek(address, 1))})
	}
	return nil
}

// scramble makes sure that a subroutine cannot rely on what it finds in a register.
func (s *Session) scramble() {
	if s.scrambled == nil {
		for _, reg := range slices.Concat(s.Convention.Scratch, s.Convention.Preserved) {
			if !slices.Contains(s.Convention.Fixed, reg) {
				s.scrambled = append(s.scrambled, lab.Pair[ir.Reg, uint32]{Key: reg, Value: s.Fit(reg, junk(reg))})
			}
		}
	}
	for _, setting := range s.scrambled {
		s.Regs[setting.Key] = setting.Value
	}
}

// placeBuffers puts data where a caller's local variables would be.
func (s *Session) placeBuffers(c *lab.Case) error {
	if len(c.Buffers) > 0 && (!s.Convention.KeepsStack || s.run.subroutine == "") {
		return errors.New("buffers need a subroutine and a stack: use memory, with an address")
	}
	top := &s.Regs[s.Convention.StackPointer]
	for _, buffer := range c.Buffers {
		*top = (*top - uint32(len(buffer.Value.Values))*uint32(buffer.Value.Size)) &^ 7
		s.run.buffers = append(s.run.buffers, lab.Pair[string, uint32]{Key: buffer.Key, Value: *top})
		if err := s.write(*top, buffer.Value); err != nil {
			return err
		}
	}
	s.run.stackTop = *top
	return nil
}

var errNotInMemory = errors.New("this machine's screen is not in its memory, so a case can only look at it afterwards")

func (s *Session) setMemory(c *lab.Case) error {
	if c.Screen != nil {
		if err := fits(c.Screen, s.Display); err != nil {
			return err
		}
		if s.Display.Canvas != nil {
			return errNotInMemory
		}
		if err := s.write(s.Display.Address, &lab.Data{Size: uint8(s.Display.PixelBytes), Values: c.Screen.Pixels}); err != nil {
			return err
		}
	}
	for _, contents := range c.Memory {
		address, err := s.byteAddress(contents.Key)
		if err == nil {
			err = s.write(address, contents.Value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) enter(c *lab.Case) (err error) {
	var ok bool
	if s.run.entry, ok = s.lookup(label{name: s.run.subroutine}); !ok {
		return missingLabel(s.run.subroutine)
	}
	var arguments []guest.Argument
	for _, argument := range c.Arguments {
		value, err := s.resolve(argument)
		if err != nil {
			return err
		}
		arguments = append(arguments, guest.Argument{Size: cmp.Or(argument.Size, s.Convention.WordBytes), Value: value})
	}
	s.run.stack, err = s.Convention.Call(s.run.entry, arguments)
	return err
}

// watchFill ends the run once every pixel has been written in one colour.
func (s *Session) watchFill(fill uint32) (stop func(), err error) {
	display := s.Display
	if display == nil {
		return nil, errors.New("until_filled needs a screen")
	} else if display.Canvas != nil {
		return nil, errNotInMemory
	}
	done := make([]bool, display.Width*display.Height)
	left := len(done)
	return s.Watch(display.Address, display.Bytes(), func(address uint32, _ uint8, value uint32) error {
		if i := int(address-display.Address) / display.PixelBytes; value == fill && i < len(done) && !done[i] {
			done[i] = true
			left--
		}
		s.run.filled = left == 0
		if s.run.filled {
			return machine.Halt(0)
		}
		return nil
	}), nil
}
