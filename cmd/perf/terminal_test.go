//go:build linux

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"perf/internal/testkit"
)

// exchange is what a person types, and what they then wait to see.
type exchange struct{ typed, shown string }

// The codes are a PC's scan code and character.
var conversations = map[string]struct {
	status    int
	exchanges []exchange
}{
	"keys": {0, []exchange{
		{"", "╔name?"}, {"Adx\x7fa\r", "00000003"},
		{"a", "00001E61"}, {"\x1b[A", "00004800"}, {"\x1b", "0000011B"}, {"\r", "00001C0D"},
		{"l", "name?"}, {"Bo\r", "00000002"},
		{"q", "Ran to its end"},
	}},
	"Ctrl-C in a line":      {1, []exchange{{"", "name?"}, {"\x03", "interrupted"}}},
	"Ctrl-C in a busy loop": {1, []exchange{{"", "name?"}, {"\r", "00000000"}, {"s", "00001F73"}, {"\x03", "interrupted"}}},
}

func TestAtATerminal(t *testing.T) {
	t.Parallel()
	converse(t, false, func(arguments ...string) *exec.Cmd { return exec.Command("perf", arguments...) })
}

func TestAtAWindowsConsole(t *testing.T) {
	t.Parallel()
	converse(t, true, windowsPerf(t))
}

func converse(t *testing.T, underWine bool, perf func(...string) *exec.Cmd) {
	for name, conversation := range conversations {
		t.Run(name, func(t *testing.T) {
			command := perf("run", testkit.Root("cmd", "perf", "testdata", "hosts", "keys.asm"), "--max-cycles=0")
			terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 50, Cols: 200})
			if err != nil {
				t.Fatal(err)
			}
			defer terminal.Close()
			defer time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() }).Stop()
			echoes := func() bool {
				modes, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
				return err == nil && modes.Lflag&unix.ECHO != 0
			}
			screen, seen := bufio.NewReader(terminal), ""
			for _, e := range conversation.exchanges {
				// Wine takes the terminal over at the first read, and would misread what came earlier.
				for tries := 0; underWine && e.typed != "" && echoes() && tries < 3000; tries++ {
					time.Sleep(10 * time.Millisecond)
				}
				_, err := terminal.WriteString(e.typed)
				for from := len(seen); err == nil && !strings.Contains(seen[from:], e.shown); {
					var c rune
					c, _, err = screen.ReadRune()
					seen += string(c)
				}
				if err != nil {
					t.Fatalf("after %q there is no %q in %q: %v", e.typed, e.shown, seen, err)
				}
			}
			if _ = command.Wait(); command.ProcessState.ExitCode() != conversation.status {
				t.Errorf("it ended with %s, want %d", command.ProcessState, conversation.status)
			}
			const yellowOnBlue, plain = "\x1b[93;44m", "\x1b[0m"
			if _, after, _ := strings.Cut(seen, yellowOnBlue); !strings.Contains(after, plain) {
				t.Errorf("the colours are not set and then reset in %q", seen)
			}
			if !underWine && !echoes() {
				t.Error("the terminal is left without echo")
			}
		})
	}
}

func TestAGameAtATerminalDrawsItsSeed(t *testing.T) {
	t.Parallel()
	game := filepath.Join(t.TempDir(), "game.asm")
	text := "li $a1,1000000000\nli $v0,42\nsyscall\nli $v0,1\nsyscall\n"
	if err := os.WriteFile(game, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	play := func(flags ...string) (number, seed string) {
		command := exec.Command("perf", append([]string{"run", game}, flags...)...)
		terminal, err := pty.Start(command)
		if err != nil {
			t.Fatal(err)
		}
		defer terminal.Close()
		shown, _ := io.ReadAll(terminal) // a terminal ends in an error
		_ = command.Wait()
		return regexp.MustCompile(`^\d+`).FindString(string(shown)), regexp.MustCompile(`--seed \d+`).FindString(string(shown))
	}
	number, seed := play()
	if again, _ := play(strings.Fields(seed)...); number == "" || seed == "" || again != number {
		t.Fatalf("it drew %q, and with %q draws %q", number, seed, again)
	}
	second, _ := play()
	if third, _ := play(); second == number && third == number {
		t.Errorf("it draws %s every time", number)
	}
}
