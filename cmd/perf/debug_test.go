//go:build unix

package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func savePainter(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "dot.asm")
	if err := os.WriteFile(path, []byte(".ORIG x3000\nSTI R6, AT\nHALT\nAT .FILL xC001\n.END"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestDebugServesUntilInterrupted(t *testing.T) {
	t.Parallel()
	command := exec.CommandContext(t.Context(), "perf", "debug", savePainter(t), "--no-browser")
	output, err := command.StdoutPipe()
	if err != nil || command.Start() != nil {
		t.Fatal("it does not start: ", err)
	}
	first, _ := bufio.NewReader(output).ReadString('\n')
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, regexp.MustCompile(`http://127\.0\.0\.1:\d+/\w+/`).FindString(first), nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatalf("its first line is %q: %v", first, err)
	}
	page, _ := io.ReadAll(response.Body)
	if response.Body.Close() != nil || !strings.Contains(string(page), "Step back") {
		t.Errorf("the page is %q", page)
	}
	if err := command.Process.Signal(os.Interrupt); err != nil || command.Wait() != nil {
		t.Errorf("Ctrl-C ended it with %v, %v", command.ProcessState, err)
	}
}

func TestRunMentionsTheDebuggerOnlyAtATerminal(t *testing.T) {
	t.Parallel()
	path := savePainter(t)
	piped, _ := exec.CommandContext(t.Context(), "perf", "run", path).CombinedOutput()
	command := exec.CommandContext(t.Context(), "perf", "run", path)
	terminal, err := pty.Start(command)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	seen, _ := io.ReadAll(terminal) // it ends with an error, as the terminal closes
	if command.Wait() != nil || strings.Count(string(seen), "perf debug ") != 1 || strings.Contains(string(piped), "perf debug") {
		t.Errorf("a terminal got %q, and a pipe %q", seen, piped)
	}
}
