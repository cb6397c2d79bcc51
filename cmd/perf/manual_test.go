package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"perf/internal/testkit"
)

var (
	codeBlock      = regexp.MustCompile("(?s)```(\\w+) ?(\\S*)\n(.*?)```")
	namedFile      = regexp.MustCompile(`^[#|;] (\S+\.\w+)\n`)
	prompt         = regexp.MustCompile(`(?m)^\$ `)
	repositoryPath = regexp.MustCompile(` ((?:benchmarks|docs|examples|internal)/\S+)`)
)

// runDocumented does what a page of the manual tells its reader to. docs/internals/testing.md lists the kinds of block.
func runDocumented(ts *testscript.TestScript, _ bool, pages []string) {
	commands := 0
	for _, block := range codeBlock.FindAllStringSubmatch(ts.ReadFile(testkit.Root(pages[0])), -1) {
		language, file, text := block[1], block[2], block[3]
		name := namedFile.FindStringSubmatch(text)
		switch {
		case language == "console":
			commands += runTranscript(ts, text)
		case language == "diff" && file != "":
			applyEdit(ts, file, text)
		case file != "":
			if !strings.Contains(ts.ReadFile(file), text) {
				ts.Fatalf("%s does not have:\n%s", file, text)
			}
		case name != nil:
			ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name[1])), 0o700))
			ts.Check(os.WriteFile(ts.MkAbs(name[1]), []byte(text), 0o600))
		case language == "sh":
			for line := range strings.Lines(text) {
				if strings.HasPrefix(line, "perf ") && !strings.HasPrefix(line, "perf debug") {
					ts.Check(runLine(ts, line))
					commands++
				}
			}
		}
	}
	if commands == 0 {
		ts.Fatalf("%s has no commands", pages[0])
	}
}

// runTranscript runs each command after a prompt, compares what it prints, and returns how many there were.
func runTranscript(ts *testscript.TestScript, transcript string) int {
	exchanges := prompt.Split(transcript, -1)[1:]
	for _, exchange := range exchanges {
		command, shown, _ := strings.Cut(exchange, "\n")
		err := runLine(ts, "exec 2>&1; "+command)
		// The manual shows wrong programs, whose status is 1, but no wrong commands.
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
			ts.Check(err)
		}
		if !isShownBy(ts.ReadFile("stdout"), shown) {
			ts.Fatalf("for %q the manual shows:\n%s", command, shown)
		}
	}
	return len(exchanges)
}

// isShownBy reports whether printed is the text shown, in which a line of three dots stands for any lines.
func isShownBy(printed, shown string) bool {
	var pattern strings.Builder
	for line := range strings.Lines(shown) {
		if line == "...\n" {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line))
		}
	}
	return regexp.MustCompile("^" + pattern.String() + "$").MatchString(printed)
}

func TestTranscriptsAreComparedWhole(t *testing.T) {
	for shown, want := range map[string]bool{
		"a\nb\nc\n": true, "a\n...\n": true, "...\nb\n...\n": true,
		"": false, "a\nb\n": false, "b\n...\n": false, "a\n.\nc\n": false, "...\nc\n...\na\n": false,
	} {
		if got := isShownBy("a\nb\nc\n", shown); got != want {
			t.Errorf("%q: got %t, want %t", shown, got, want)
		}
	}
}

// applyEdit replaces the lines that a diff marks with - by those that it marks with +.
func applyEdit(ts *testscript.TestScript, file, diff string) {
	var before, after strings.Builder
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before.WriteString(line[1:])
		}
		if line[0] != '-' {
			after.WriteString(line[1:])
		}
	}
	replaceText(ts, false, []string{file, before.String(), after.String()})
}

// runExamples runs those in the help of every command, and every command must have one.
func runExamples(ts *testscript.TestScript, _ bool, _ []string) {
	done := map[string]bool{}
	for _, command := range withDescendants(rootCommand()) {
		if command.Hidden {
			continue
		}
		ts.Check(ts.Exec("perf", append(strings.Fields(command.CommandPath())[1:], "--help")...))
		_, examples, found := strings.Cut(ts.ReadFile("stdout"), "\nExamples:\n")
		if !found {
			ts.Fatalf("%s has no examples", command.CommandPath())
		}
		examples, _, _ = strings.Cut(examples, "\n\n")
		for line := range strings.SplitSeq(examples, "\n") {
			if strings.HasPrefix(line, "  perf search") {
				line += " --effort 0.1"
			}
			if servesForEver := strings.Contains(line, " -http ") || strings.HasPrefix(line, "  perf debug"); !servesForEver && !done[line] {
				ts.Check(runLine(ts, line))
			}
			done[line] = true
		}
	}
}

func runLine(ts *testscript.TestScript, line string) error {
	if _, err := exec.LookPath("sh"); err != nil {
		testOf(ts).Skip("the examples are written for a shell")
	}
	ts.Logf("$ %s", line)
	for _, path := range repositoryPath.FindAllStringSubmatch(line, -1) {
		copyFromRepository(ts, path[1])
	}
	return ts.Exec("sh", "-c", line)
}

// copyFromRepository copies a folder, or the one that a file is in, so that a command prints the paths that it would in a clone.
func copyFromRepository(ts *testscript.TestScript, path string) {
	if filepath.Ext(path) != "" {
		path = filepath.Dir(path)
	}
	if _, err := os.Stat(ts.MkAbs(path)); err != nil {
		ts.Check(os.CopyFS(ts.MkAbs(path), os.DirFS(testkit.Root(path))))
	}
}
