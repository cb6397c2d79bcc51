// Package terminal connects a guest's console to the process's own input and output.
package terminal

import (
	"bytes"
	"context"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"perf/internal/machine"
)

// Is reports whether a stream is a terminal.
func Is(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Width returns the columns of a terminal, or 0 for anything else.
func Width(stream any) int {
	if file, ok := stream.(*os.File); ok {
		width, _, _ := term.GetSize(int(file.Fd())) // 0 on failure
		return width
	}
	return 0
}

// Console is a keyboard and a screen. At a terminal a request for a line gets the usual editing,
// and a request for a key gets it at once, unechoed.
type Console struct {
	in          io.Reader
	out         io.Writer
	interrupted <-chan struct{}
	interrupt   context.CancelFunc

	terminal int // its descriptor, or -1
	cooked   *term.State
	chunks   chan []byte
}

// Open returns a console, and a context that also ends at a Ctrl-C which it reads. Close it.
func Open(ctx context.Context, in io.Reader, out io.Writer) (*Console, context.Context) {
	ctx, interrupt := context.WithCancel(ctx)
	c := &Console{in: in, out: out, interrupted: ctx.Done(), interrupt: interrupt, terminal: -1}
	if file, ok := in.(*os.File); ok && Is(file) {
		c.terminal = int(file.Fd())
	}
	return c, ctx
}

// Close gives the terminal back as it was.
func (c *Console) Close() error {
	c.interrupt()
	return c.setRaw(false)
}

func (c *Console) setRaw(raw bool) (err error) {
	switch {
	case c.terminal < 0 || raw == (c.cooked != nil):
	case raw:
		c.cooked, err = term.MakeRaw(c.terminal)
	default:
		err, c.cooked = term.Restore(c.terminal, c.cooked), nil
	}
	return err
}

// More waits for input. Only a poll of a terminal does not, so that a run on a file or a pipe can be repeated.
func (c *Console) More(want machine.Want) ([]byte, error) {
	if err := c.setRaw(want != machine.WantLine); err != nil {
		return nil, err
	}
	if c.chunks == nil {
		c.chunks = make(chan []byte, 64)
		go c.read()
	}
	if want == machine.WantPoll && c.terminal >= 0 && len(c.chunks) == 0 {
		const breather = 20 * time.Microsecond // a polling loop need not heat the laptop
		time.Sleep(breather)
		return nil, nil
	}
	select {
	case chunk, ok := <-c.chunks:
		if !ok {
			return nil, io.EOF
		}
		return chunk, nil
	case <-c.interrupted:
		return nil, machine.ErrInterrupted
	}
}

func (c *Console) read() {
	const ctrlC, ctrlD = 3, 4
	defer close(c.chunks)
	for {
		chunk := make([]byte, 4096)
		n, err := c.in.Read(chunk)
		if chunk = chunk[:n]; c.terminal >= 0 {
			// A raw terminal leaves these to us.
			if bytes.IndexByte(chunk, ctrlC) >= 0 {
				c.interrupt()
				continue
			}
			if bytes.IndexByte(chunk, ctrlD) >= 0 {
				return
			}
			chunk = bytes.ReplaceAll(bytes.ReplaceAll(chunk, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
		}
		if n > 0 {
			c.chunks <- chunk
		}
		if err != nil {
			return
		}
	}
}

func (c *Console) Write(text []byte) (int, error) {
	if c.cooked == nil || !Is(c.out) {
		return c.out.Write(text)
	}
	_, err := c.out.Write(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
	return len(text), err
}
