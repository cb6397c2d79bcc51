package mips

import "perf/internal/core/ir"

// The registers of MARS's keyboard and display, from the start of the devices.
const (
	keyboardControl = 0
	keyboardData    = 4
	displayControl  = 8
	displayData     = 12
	terminalSize    = 16

	ready           = 1
	interruptEnable = 2
)

const (
	displayDelay = 5      // cycles for which the display is busy with a character
	keyInterval  = 10_000 // cycles between looks at the keyboard, when it may interrupt
)

// terminalState is what the keyboard and display remember.
type terminalState struct {
	attached       bool // until then its registers are plain memory, as on MARS's command line
	words          [terminalSize / 4]uint32
	displayReadyAt uint64
	displayOwes    bool // an interrupt, once it is ready
}

// terminal is the processor as a [machine.Device].
type terminal struct{ *processor }

func (t terminal) Load(address uint32, _ uint8) (uint32, error) {
	offset := address - t.memory.Devices.Base
	t.attached = t.attached || offset == keyboardControl || offset == displayControl
	var err error
	switch register := offset &^ 3; {
	case !t.attached:
	case register == keyboardControl:
		var pressed bool
		pressed, err = t.m.Console.KeyReady()
		t.setReady(keyboardControl, pressed)
	case register == displayControl:
		t.setReady(displayControl, t.m.Cycles() >= t.displayReadyAt)
	case register == keyboardData:
		err = t.takeKey()
	}
	return t.words[offset/4] >> (8 * (offset % 4)), err
}

func (t terminal) setReady(control uint32, isReady bool) {
	t.words[control/4] = t.words[control/4]&^ready | ready*ir.Bit(isReady)
}

// takeKey latches the next key, if there is one.
func (t terminal) takeKey() error {
	if pressed, err := t.m.Console.KeyReady(); !pressed {
		return err
	}
	key, err := t.m.Console.ReadKey()
	t.words[keyboardData/4] = uint32(key)
	return err
}

func (t terminal) Store(address uint32, size uint8, value uint32) error {
	offset := address - t.memory.Devices.Base
	t.words[offset/4] = ir.Inserted(t.words[offset/4], uint8(offset%4), size, value)
	interrupts := t.hasHandler && (t.enabled(keyboardControl) || t.enabled(displayControl))
	t.m.Regs[mayInterrupt], t.attached = ir.Bit(interrupts), t.attached || interrupts
	if offset != displayData || !t.attached {
		return nil
	}
	t.displayReadyAt, t.displayOwes = t.m.Cycles()+displayDelay+1, true
	t.lookAgainIn(displayDelay + 1)
	return t.printByte(value)
}

func (p *processor) enabled(control uint32) bool { return p.words[control/4]&interruptEnable != 0 }

func (p *processor) lookAgainIn(cycles uint32) { p.m.Regs[nextLook] = cycles - p.m.Regs[ir.Fuel] }

// checkInterrupts comes before each instruction of a program that has a handler.
func (l *lifter) checkInterrupts() {
	due := l.Compare(ir.NotNegative, 4, l.Clock(), l.Get(nextLook))
	l.InvokeIf(l.And(l.Get(mayInterrupt), due), l.interrupt)
}

// lookAtDevices raises the interrupt that is due, if any.
func (p *processor) lookAtDevices(_, _, _ uint32) (uint32, error) {
	p.lookAgainIn(keyInterval)
	if p.m.Regs[status]&(interruptsAllowed|inException) != interruptsAllowed {
		return 0, nil
	}
	if p.displayOwes && p.enabled(displayControl) {
		p.displayOwes = false
		return 0, &exception{cause: displayCause, message: "the display is ready"}
	}
	if !p.enabled(keyboardControl) {
		return 0, nil
	}
	if pressed, err := p.m.Console.KeyReady(); !pressed {
		return 0, err
	}
	return 0, &exception{cause: keyboardCause, message: "a key was pressed"}
}
