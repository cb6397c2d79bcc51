package machine

import (
	"bytes"
	"slices"
)

// Key is a key or a mouse button, by Windows' virtual-key code. EASy68K, Irvine32 and a browser's keyCode all use these.
type Key uint8

// The keys that are not their capital letter or digit.
const (
	LeftButton   Key = 0x01
	RightButton  Key = 0x02
	MiddleButton Key = 0x04
	Backspace    Key = 0x08
	Enter        Key = 0x0d
	Shift        Key = 0x10
	Control      Key = 0x11
	Alt          Key = 0x12
	Escape       Key = 0x1b
	LeftArrow    Key = 0x25
	UpArrow      Key = 0x26
	RightArrow   Key = 0x27
	DownArrow    Key = 0x28

	// These two are no keys, but what a program may [Console.Look] at.
	AnyKey  Key = 0x00
	Pointer Key = 0xff
)

// IsMouse reports whether a key is one of the mouse's buttons, or its pointer.
func (k Key) IsMouse() bool {
	return k == LeftButton || k == RightButton || k == MiddleButton || k == Pointer
}

// Action is what happens in an [Event].
type Action uint8

// The actions.
const (
	NoAction Action = iota
	Press
	Release
	Move // of the Pointer
)

// Event is one change of the keys or the mouse.
type Event struct {
	Action Action
	Key    Key
	X, Y   int // for the mouse, in the pixels of the guest's display
}

// Controller supplies the events of a host that sees keys go down and up, as the debugger's page does.
// Such a host still sends the characters that they type through its [Keyboard].
type Controller interface {
	// Events returns what has happened since the last call, without waiting.
	Events() ([]Event, error)
}

// Controls is the state of the keys and the mouse.
type Controls struct {
	Down                      [256]bool
	LastPressed, LastReleased Key // never a mouse button
	X, Y                      int
}

func (c *Controls) apply(event Event) {
	if event.Action != Move {
		c.Down[event.Key] = event.Action == Press
	}
	switch {
	case event.Key.IsMouse():
		c.X, c.Y = event.X, event.Y
	case event.Action == Press:
		c.LastPressed = event.Key
	default:
		c.LastReleased = event.Key
	}
}

// controls is the console's part in events.
type controls struct {
	state  Controls
	queue  []Event
	unseen [256]bool // the keys that the program has not looked at since the last event

	// A typed key stays in the input while it is down, so that a program may read its character too.
	// This is the count of bytes typed up to the end of that keystroke.
	strokeEnd int
}

// Controls returns the keys and the mouse as the last [Console.Look] left them.
func (c *Console) Controls() *Controls { return &c.controls.state }

// Look is a program asking about some keys. It returns the event that takes place first, if one does.
//
// A game asks about its keys one after another, once a frame. So that it misses no event however slow its frames are,
// the next one takes place only when it asks about a key for the second time since the last.
// With no Controller, the events are the keystrokes of the text input.
func (c *Console) Look(keys ...Key) (event Event, err error) {
	if slices.ContainsFunc(keys, func(key Key) bool { return !c.controls.unseen[key] }) {
		event, err = c.nextEvent(!slices.ContainsFunc(keys, func(key Key) bool { return !key.IsMouse() }))
	}
	if event.Action != NoAction {
		c.controls.state.apply(event)
		for key := range c.controls.unseen {
			c.controls.unseen[key] = true
		}
	}
	for _, key := range keys {
		c.controls.unseen[key] = false
	}
	return event, err
}

func (c *Console) nextEvent(mouseOnly bool) (event Event, err error) {
	queue := &c.controls.queue
	switch {
	case len(*queue) > 0:
	case c.Controller != nil:
		err = c.askController()
	default:
		err = c.takeKeystroke(mouseOnly)
	}
	for len(*queue) > 0 && (event.Action == NoAction || event.Action == Move) { // of several moves, only the last matters
		if event.Action == Move && (*queue)[0].Action != Move {
			break
		}
		event, *queue = (*queue)[0], (*queue)[1:]
	}
	if event.Action == Release && !event.Key.IsMouse() && c.Controller == nil {
		c.typed = c.typed[max(c.controls.strokeEnd-(c.everTyped-len(c.typed)), 0):]
	}
	return event, err
}

func (c *Console) askController() (err error) {
	if err := c.Flush(); err != nil {
		return err
	}
	c.listened = true
	c.controls.queue, err = c.Controller.Events()
	c.requests++
	return err
}

// takeKeystroke queues the events that the input starts with. A program that only watches the mouse leaves keys to be read.
func (c *Console) takeKeystroke(mouseOnly bool) error {
	if ready, err := c.KeyReady(); !ready {
		return err
	}
	if event, size := mouseReport(c.typed); size > 0 {
		c.typed = c.typed[size:]
		c.controls.queue = []Event{event}
	} else if !mouseOnly {
		key, size := keystroke(c.typed)
		c.controls.strokeEnd = c.everTyped - len(c.typed) + size
		c.controls.queue = []Event{{Action: Press, Key: key}, {Action: Release, Key: key}}
	}
	return nil
}

// Snapshot returns a function that brings the console back to what it is now, any number of times.
// What it is connected to stays as it then is.
func (c *Console) Snapshot() (restore func()) {
	saved := c.detached()
	return func() {
		then := saved.detached()
		then.Keyboard, then.Controller = c.Keyboard, c.Controller
		then.Screen, then.Interactive = c.Screen, c.Interactive
		then.Pacer = c.Pacer
		*c = then
	}
}

// detached returns a copy that shares no buffer.
func (c *Console) detached() Console {
	clone := *c
	clone.typed = bytes.Clone(c.typed)
	clone.unflushed = bytes.Clone(c.unflushed)
	return clone
}
