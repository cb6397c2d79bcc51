package service

import (
	"fmt"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/guest/mars/java"
)

// MARS's dialogs are held on the console: the message is printed on a line, and the next line of input answers it.

// What a dialog reports in a1.
const (
	answered   = 0
	unparsable = -1
	unanswered = -3
	cutShort   = -4
)

func (h *Host) tell(message, _, _ uint32) error { return h.printString(message, "\n") }

func (h *Host) tellInteger(message, n, _ uint32) error {
	return h.printString(message, fmt.Sprintln(int32(n)))
}

// ShowFloat is the dialog that shows the number in a register.
func (h *Host) ShowFloat(reg ir.Reg, f ir.Format) Row {
	reads := h.FloatSet(reg, f)
	reads.Add(h.Argument, 0, 4)
	show := func(message, _, _ uint32) error { return h.printString(message, h.floatText(reg, f)+"\n") }
	return NewRow("show a "+formatNames[f], show, reads, ir.RegSet{})
}

var formatNames = [...]string{ir.Single: "float", ir.Double: "double"}

func (h *Host) tellString(message, text, _ uint32) error {
	if err := h.printString(message, ""); err != nil {
		return err
	}
	return h.printString(text, "\n")
}

func (h *Host) ask(message uint32) (string, error) {
	if err := h.printString(message, "\n"); err != nil {
		return "", err
	}
	return h.ReadLine()
}

// confirm takes anything but yes or no for Cancel.
func (h *Host) confirm(message, _, _ uint32) error {
	const yes, no, cancel = 0, 1, 2
	line, err := h.ask(message)
	if err != nil {
		return err
	}
	switch strings.ToLower(java.Trim(line)) {
	case "y", "yes", "0":
		*h.a(0) = yes
	case "n", "no", "1":
		*h.a(0) = no
	default:
		*h.a(0) = cancel
	}
	return nil
}

// answer takes in what was typed, and says how that went.
type answer func(line string) (outcome int32, err error)

func (h *Host) dialog(take answer) Func {
	return func(message, _, _ uint32) error {
		line, err := h.ask(message)
		if err != nil {
			return err
		}
		outcome, err := take(line)
		if line == "" {
			outcome = unanswered
		}
		if err == nil {
			*h.a(1) = uint32(outcome)
		}
		return err
	}
}

func (h *Host) answerInteger(line string) (int32, error) {
	value, ok := java.ParseInt(line)
	if !ok {
		*h.a(0) = 0
		return unparsable, nil
	}
	*h.a(0) = uint32(value)
	return answered, nil
}

// AskFloat is the dialog that reads a number into a register.
func (h *Host) AskFloat(reg ir.Reg, f ir.Format) Row {
	writes := h.FloatSet(reg, f)
	writes.Add(h.Argument+1, 0, 4)
	return NewRow("ask for a "+formatNames[f], h.dialog(func(line string) (int32, error) {
		value, ok := java.ParseFloat(line, WidthOf(f))
		h.SetFloat(reg, f, value)
		if !ok {
			return unparsable, nil
		}
		return answered, nil
	}), ir.Set(h.Argument), writes)
}

func (h *Host) answerString(line string) (int32, error) {
	if line == "" {
		return unanswered, nil
	}
	size := *h.a(2)
	err := h.StoreLine(line, *h.a(1), size)
	if len(line) >= int(int32(size)) {
		return cutShort, err
	}
	return answered, err
}
