package machine

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
)

// Tape stands between a machine and its host's input. It records whatever the program takes,
// and when the machine is put back to an earlier moment it gives the same answers again, without asking the host.
//
// A moment is the number of requests that the console has made. That is part of the console's snapshot,
// so a tape has no position of its own to restore.
type Tape struct {
	// Takes are in order. A request that got nothing has none.
	Takes []Take

	// Length is the number of requests recorded. Later ones go to the host.
	Length uint64

	m          *Machine
	keyboard   Keyboard
	controller Controller
}

// Take is the answer to one request.
type Take struct {
	Request uint64
	Cycle   uint64 // as [Machine.Cycles] had it
	Text    []byte
	Ended   bool // the text input ends here
	Events  []Event
}

// Connect puts the tape in front of the keyboard and the controller that the machine's console has.
// A tape may be connected to a fresh machine with the same program and seed, and then replays from its start.
func (t *Tape) Connect(m *Machine) {
	t.m, t.keyboard, t.controller = m, m.Console.Keyboard, m.Console.Controller
	m.Console.Keyboard = t
	if t.controller != nil {
		m.Console.Controller = t
	}
}

// Replaying reports whether the machine's next request has been answered before.
func (t *Tape) Replaying() bool { return t.m.Console.requests < t.Length }

// Cut forgets what lies after the machine's moment, so that the run can go another way from here.
func (t *Tape) Cut() {
	i, _ := t.find()
	t.Takes = t.Takes[:i]
	t.Length = t.m.Console.requests
}

// More implements [Keyboard].
func (t *Tape) More(want Want) ([]byte, error) {
	take, err := t.answer(func(take *Take) error {
		if t.keyboard == nil {
			return io.EOF
		}
		text, err := t.keyboard.More(want)
		take.Text = bytes.Clone(text)
		return err
	})
	if take.Ended {
		err = io.EOF
	}
	return take.Text, err
}

// Events implements [Controller].
func (t *Tape) Events() ([]Event, error) {
	take, err := t.answer(func(take *Take) error {
		events, err := t.controller.Events()
		take.Events = slices.Clone(events)
		return err
	})
	return take.Events, err
}

func (t *Tape) find() (index int, found bool) {
	return slices.BinarySearchFunc(t.Takes, t.m.Console.requests, func(take Take, request uint64) int {
		return cmp.Compare(take.Request, request)
	})
}

// answer replays the present request, or else asks the host and records it. The host's errors are not recorded:
// one that breaks off a wait leaves a request that got nothing, and the console asks again.
func (t *Tape) answer(ask func(*Take) error) (Take, error) {
	if t.Replaying() {
		if i, found := t.find(); found {
			return t.Takes[i], nil
		}
		return Take{}, nil
	}
	take := Take{Request: t.m.Console.requests, Cycle: t.m.Cycles()}
	err := ask(&take)
	take.Ended = errors.Is(err, io.EOF)
	t.Length = take.Request + 1
	if len(take.Text) > 0 || len(take.Events) > 0 || take.Ended {
		t.Takes = append(t.Takes, take)
	}
	return take, err
}
