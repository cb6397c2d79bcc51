package terminal

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"perf/internal/core/machine"
)

// Console is a keyboard and a screen. At a terminal a request for a line gets the usual editing,
// and a request for a key gets it at once, unechoed.
type Console struct {
	in          *os.File
	keyboard    *keyboard // nil unless in is a terminal
	interrupted <-chan struct{}
	interrupt   context.CancelFunc

	out        *os.File
	toTerminal bool
	styled     bool // the program has sent an escape sequence
}

// Open returns a console, and a context that also ends at a Ctrl-C which it reads. Close it.
func Open(ctx context.Context, in, out *os.File) (*Console, context.Context) {
	ctx, interrupt := context.WithCancel(ctx)
	c := &Console{in: in, interrupted: ctx.Done(), interrupt: interrupt, out: out, toTerminal: Is(out)}
	if Is(in) {
		c.keyboard = &keyboard{console: c}
	}
	return c, ctx
}

// Interactive reports whether a person both types and watches.
func (c *Console) Interactive() bool { return c.keyboard != nil && c.toTerminal }

// Close gives the terminal back as it was, whatever colours the program left.
func (c *Console) Close() (err error) {
	const plainWithCursor = "\x1b[0m\x1b[?25h"
	c.interrupt()
	if c.styled {
		_, err = c.out.WriteString(plainWithCursor)
	}
	if c.keyboard != nil {
		err = errors.Join(err, c.keyboard.restore())
	}
	return err
}

// More waits for input. Only a poll of a terminal does not, so that a run on a file or a pipe can be repeated.
func (c *Console) More(want machine.Want) ([]byte, error) {
	if c.keyboard == nil {
		return c.read()
	}
	typed, err := c.keyboard.more(want)
	if want == machine.WantPoll && len(typed) == 0 {
		const breather = 20 * time.Microsecond // a polling loop need not heat the laptop
		time.Sleep(breather)
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(typed, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n")), err
}

const chunkBytes = 4096

// read waits for some bytes. An interruption leaves the read behind, since nothing can end it.
func (c *Console) read() ([]byte, error) {
	chunks := make(chan []byte, 1)
	go func() {
		defer close(chunks)
		chunk := make([]byte, chunkBytes)
		if n, _ := c.in.Read(chunk); n > 0 { // a failure ends the input
			chunks <- chunk[:n]
		}
	}()
	return c.await(chunks)
}

func (c *Console) await(chunks <-chan []byte) ([]byte, error) {
	select {
	case chunk, ok := <-chunks:
		if !ok {
			return nil, io.EOF
		}
		return chunk, nil
	case <-c.interrupted:
		return nil, machine.ErrInterrupted
	}
}

func (c *Console) Write(text []byte) (int, error) {
	if !c.toTerminal {
		return c.out.Write(text)
	}
	c.styled = c.styled || bytes.IndexByte(text, '\x1b') >= 0
	return returning{c.out}.Write(text)
}

// Beside returns a writer for another stream, whose lines stay whole while a console has the terminal raw.
func Beside(stream *os.File) io.Writer {
	if Is(stream) {
		return returning{stream}
	}
	return stream
}

// returning adds the carriage returns that a raw terminal does not.
type returning struct{ terminal *os.File }

func (r returning) Write(text []byte) (int, error) {
	_, err := r.terminal.Write(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
	return len(text), err
}
