package perf_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"perf"
	"perf/internal/testkit"
)

// TestAnotherModule builds the manual's program as a user would, and runs it.
func TestAnotherModule(t *testing.T) {
	manual, err := os.ReadFile(testkit.Root("docs", "reference", "go.md"))
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```go\n(package main.*?)```.*?```text\n(.*?)```").FindSubmatch(manual)
	if blocks == nil {
		t.Fatal("the manual has no program with its output")
	}
	folder := t.TempDir()
	for name, text := range map[string]string{
		"main.go": string(blocks[1]),
		"go.mod":  "module mine\n\ngo 1.26.0\n",
		"go.work": fmt.Sprintf("go 1.26.0\n\nuse .\nuse %q\n", testkit.Root()),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.CopyFS(filepath.Join(folder, "programs"), os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), testkit.Program(t, "go"), "run", ".")
	command.Dir = folder
	output, err := command.CombinedOutput()
	if err != nil || string(output) != string(blocks[2]) {
		t.Fatalf("%v\n%s", err, output)
	}
	if page := read(t, filepath.Join(folder, "square.html")); !strings.Contains(page, "mulu") {
		t.Error("the report lacks the source")
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestMistakesInARequest(t *testing.T) {
	square := []string{"testdata/square.s"}
	for want, request := range map[string]perf.Request{
		"names no file":               {},
		"cannot read":                 {Files: []string{"absent.s"}},
		"no instruction set":          {Files: square, ISA: "z80"},
		"--forwarding does not apply": {Files: square, Settings: map[string]string{"forwarding": "off"}},
		"no such label":               {Files: square, Call: "cube"},
	} {
		if r, err := perf.Run(t.Context(), request); r != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestMaxCycles(t *testing.T) {
	for limit, want := range map[uint64]perf.Status{0: perf.OK, 57: perf.Limit, 58: perf.OK, perf.NoLimit: perf.OK} {
		request := perf.Request{Files: []string{"testdata/square.s"}, Call: "square", Set: []string{"d1=0"}, MaxCycles: limit}
		if r, err := perf.Run(t.Context(), request); err != nil || r.Status != want {
			t.Errorf("with %d: %v, %v", limit, r, err)
		}
	}
}
