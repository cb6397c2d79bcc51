//go:build !windows

package terminal

import (
	"bytes"

	"golang.org/x/term"

	"perf/internal/core/machine"
)

// keyboard makes a terminal raw for keys. It reads ahead, so that a busy program still sees Ctrl-C.
type keyboard struct {
	console *Console
	cooked  *term.State // while it is raw
	chunks  chan []byte
}

func (k *keyboard) more(want machine.Want) ([]byte, error) {
	if err := k.setRaw(want != machine.WantLine); err != nil {
		return nil, err
	}
	if k.chunks == nil {
		const unread = 4096 // keys that a stuck program may ignore before the Ctrl-C
		k.chunks = make(chan []byte, unread)
		go k.readAhead()
	}
	if want == machine.WantPoll && len(k.chunks) == 0 {
		return nil, nil
	}
	return k.console.await(k.chunks)
}

func (k *keyboard) restore() error { return k.setRaw(false) }

func (k *keyboard) setRaw(raw bool) (err error) {
	switch descriptor := int(k.console.in.Fd()); {
	case raw == (k.cooked != nil):
	case raw:
		k.cooked, err = term.MakeRaw(descriptor)
	default:
		err, k.cooked = term.Restore(descriptor, k.cooked), nil
	}
	return err
}

func (k *keyboard) readAhead() {
	const ctrlC, ctrlD = 3, 4 // a raw terminal leaves these to us
	defer close(k.chunks)
	for {
		chunk := make([]byte, chunkBytes)
		n, _ := k.console.in.Read(chunk) // a failure ends the input
		switch chunk = chunk[:n]; {
		case bytes.IndexByte(chunk, ctrlC) >= 0:
			k.console.interrupt()
		case n == 0, bytes.IndexByte(chunk, ctrlD) >= 0:
			return
		default:
			k.chunks <- chunk
		}
	}
}
