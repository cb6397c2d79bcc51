package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"perf/internal/testenv"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"perf": main}) }

// Each script in testdata uses the command as a person would. Beyond testscript's own, it has:
//
//	status N ARGS...   run perf, and expect this exit status
//	needs PROGRAM      skip the rest without an outside program, or fail in CI
//	documented PAGE    run the examples of a page of the manual
//	replace FILE A B   edit a file, which must have A
//	$ROOT              the repository
func TestScripts(t *testing.T) {
	type testKey struct{}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", testenv.Root())
			cache, _ := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output() // under Wine there is no go
			env.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
			env.Values[testKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":     expectStatus,
			"documented": runDocumented,
			"replace":    replaceText,
			"needs": func(ts *testscript.TestScript, _ bool, programs []string) {
				test, _ := ts.Value(testKey{}).(testing.TB)
				testenv.Program(test, programs[0])
			},
		},
	})
}

func expectStatus(ts *testscript.TestScript, _ bool, arguments []string) {
	status := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("perf", arguments[1:]...)); ok {
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != arguments[0] {
		ts.Fatalf("the exit status is %d, want %s", status, arguments[0])
	}
}

func replaceText(ts *testscript.TestScript, _ bool, arguments []string) {
	before, after, found := strings.Cut(ts.ReadFile(arguments[0]), arguments[1])
	if !found {
		ts.Fatalf("%s does not have %q", arguments[0], arguments[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(arguments[0]), []byte(before+arguments[2]+after), 0o600))
}

var (
	codeBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")
	namedFile = regexp.MustCompile(`^[#|;] (\S+\.\w+)\n`)
)

// runDocumented saves each block that starts with a comment naming a file, and runs each perf command of an sh block.
func runDocumented(ts *testscript.TestScript, _ bool, pages []string) {
	commands := 0
	for _, block := range codeBlock.FindAllStringSubmatch(ts.ReadFile(testenv.Root(pages[0])), -1) {
		if name := namedFile.FindStringSubmatch(block[2]); name != nil {
			ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name[1])), 0o700))
			ts.Check(os.WriteFile(ts.MkAbs(name[1]), []byte(block[2]), 0o600))
			continue
		}
		for line := range strings.Lines(block[2]) {
			line = strings.NewReplacer("go run ./cmd/perf", "perf", " benchmarks/", " "+testenv.Root("benchmarks")+"/").Replace(line)
			if block[1] == "sh" && strings.HasPrefix(line, "perf ") {
				ts.Check(ts.Exec("sh", "-c", line))
				commands++
			}
		}
	}
	if commands == 0 {
		ts.Fatalf("%s has no commands", pages[0])
	}
}
