package mips

import (
	"fmt"
	"strings"

	"perf/internal/guest/mips/isa"
	"perf/internal/guest/mips/java"
)

// MARS's dialogs are held on the console: the message is printed on a line, and the next line of input answers it.

// What a dialog reports in $a1.
const (
	answered   = 0
	unparsable = -1
	unanswered = -3
	cutShort   = -4
)

func (p *processor) tell(message, _, _ uint32) error { return p.printString(message, "\n") }

func (p *processor) tellInteger(message, n, _ uint32) error {
	return p.printString(message, fmt.Sprintln(int32(n)))
}

func tellFloat(f format) service {
	return func(p *processor, message, _, _ uint32) error { return p.printString(message, p.floatText(f)+"\n") }
}

func (p *processor) tellString(message, text, _ uint32) error {
	if err := p.printString(message, ""); err != nil {
		return err
	}
	return p.printString(text, "\n")
}

func (p *processor) ask(message uint32) (string, error) {
	if err := p.printString(message, "\n"); err != nil {
		return "", err
	}
	return p.readLine()
}

// confirm takes anything but yes or no for Cancel.
func (p *processor) confirm(message, _, _ uint32) error {
	const yes, no, cancel = 0, 1, 2
	line, err := p.ask(message)
	if err != nil {
		return err
	}
	switch strings.ToLower(java.Trim(line)) {
	case "y", "yes", "0":
		p.m.Regs[isa.A0] = yes
	case "n", "no", "1":
		p.m.Regs[isa.A0] = no
	default:
		p.m.Regs[isa.A0] = cancel
	}
	return nil
}

// answer takes in what was typed, and says how that went.
type answer func(p *processor, line string) (outcome int32, err error)

func dialog(take answer) service {
	return func(p *processor, message, _, _ uint32) error {
		line, err := p.ask(message)
		if err != nil {
			return err
		}
		outcome, err := take(p, line)
		if line == "" {
			outcome = unanswered
		}
		if err == nil {
			p.m.Regs[isa.A1] = uint32(outcome)
		}
		return err
	}
}

func (p *processor) answerInteger(line string) (int32, error) {
	value, ok := java.ParseInt(line)
	if !ok {
		p.m.Regs[isa.A0] = 0
		return unparsable, nil
	}
	p.m.Regs[isa.A0] = uint32(value)
	return answered, nil
}

func answerFloat(f format) answer {
	return func(p *processor, line string) (int32, error) {
		value, ok := java.ParseFloat(line, widthOf(f))
		p.returnFloat(f, value)
		if !ok {
			return unparsable, nil
		}
		return answered, nil
	}
}

func (p *processor) answerString(line string) (int32, error) {
	if line == "" {
		return unanswered, nil
	}
	size := p.m.Regs[isa.A2]
	err := p.storeLine(line, p.m.Regs[isa.A1], size)
	if len(line) >= int(int32(size)) {
		return cutShort, err
	}
	return answered, err
}
