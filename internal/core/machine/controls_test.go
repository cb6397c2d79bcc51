package machine_test

import (
	"fmt"
	"io"
	"slices"
	"testing"

	"perf/internal/core/machine"
)

// frames asks about some keys one by one, as a game does, and lists those that are down in each frame.
func frames(t *testing.T, c *machine.Console, count int, keys ...machine.Key) []string {
	t.Helper()
	seen := make([]string, count)
	for frame := range seen {
		for _, key := range keys {
			if _, err := c.Look(key); err != nil {
				t.Fatal(err)
			}
			if c.Controls().Down[key] {
				seen[frame] += fmt.Sprintf("%02x", key)
			}
		}
	}
	return seen
}

func TestTypedKeysAreDownForOneFrame(t *testing.T) {
	var c machine.Console
	c.Type([]byte("dD\x1b[A\r\n?"))
	got := frames(t, &c, 11, 'A', 'D', machine.UpArrow, machine.Enter, 0xbf)
	if want := []string{"44", "", "44", "", "26", "", "0d", "", "bf", "", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAKeyThatIsDownCanBeRead(t *testing.T) {
	var c machine.Console
	c.Type([]byte("ab"))
	frames(t, &c, 1, 'A')
	key, err := c.ReadKey()
	frames(t, &c, 1, 'A')
	if key != 'a' || err != nil || c.Pending() != "b" {
		t.Errorf("read %q, %v, and left %q", key, err, c.Pending())
	}
}

func TestMouseReports(t *testing.T) {
	var c machine.Console
	c.Type([]byte("\x1b[<35;5;6M\x1b[<2;30;40M\x1b[<2;31;41mq"))
	for _, want := range []machine.Event{
		{Action: machine.Move, Key: machine.Pointer, X: 5, Y: 6},
		{Action: machine.Press, Key: machine.RightButton, X: 30, Y: 40},
		{Action: machine.Release, Key: machine.RightButton, X: 31, Y: 41},
		{}, {},
	} {
		if got, err := c.Look(machine.Pointer); got != want || err != nil {
			t.Errorf("got %+v, %v, want %+v", got, err, want)
		}
	}
	if c.Pending() != "q" || c.Controls().X != 31 {
		t.Errorf("left %q, with x at %d", c.Pending(), c.Controls().X)
	}
}

// player answers every third request, and never in the same way.
type player struct{ requests int }

func (p *player) More(machine.Want) ([]byte, error) {
	p.requests++
	if p.requests > 60 {
		return nil, io.EOF
	}
	if p.requests%3 != 0 {
		return nil, nil
	}
	return []byte{byte(p.requests)}, nil
}

func (p *player) Events() ([]machine.Event, error) {
	p.requests++
	if p.requests%3 != 0 {
		return nil, nil
	}
	return []machine.Event{{Action: machine.Move, Key: machine.Pointer, X: p.requests}}, nil
}

func TestTapeReplaysFromACheckpoint(t *testing.T) {
	m, err := machine.New(machine.Config{Segments: []machine.Segment{{Size: 1024}}})
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	}()
	host := &player{}
	m.Console.Keyboard, m.Console.Controller = host, host
	var tape machine.Tape
	tape.Connect(m)
	play := func(rounds int) (log string) {
		for range rounds {
			ready, _ := m.Console.KeyReady()
			event, _ := m.Console.Look(machine.Pointer)
			if ready {
				key, _ := m.Console.ReadKey()
				log += fmt.Sprint(key)
			}
			log += fmt.Sprint(event)
		}
		return log
	}
	play(5)
	restore := m.Console.Snapshot()
	first, asked := play(40), host.requests
	restore()
	if again := play(40); again != first || host.requests != asked {
		t.Errorf("the replay asked the host %d times, and gave\n%s\nfor\n%s", host.requests-asked, again, first)
	}
	restore()
	tape.Cut()
	if tape.Replaying() || play(40) == first {
		t.Error("a tape that was cut still replays")
	}
}
