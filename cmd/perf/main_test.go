package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"perf/internal/testkit"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"perf": main, "asmperf": main}) }

var keep = flag.String("keep", "", "keep what the scripts write in this `folder`, as docs/images/redraw.sh does")

// Each script in testdata uses the command as a person would. Beyond testscript's own, it has:
//
//	status N ARGS...   run perf, and expect this exit status
//	needs PROGRAM      skip the rest without an outside program, or fail in CI
//	documented PAGE    run the examples of a page of the manual
//	examples           run the examples of every --help
//	replace FILE A B   edit a file, which must have A
//	$ROOT              the repository
func TestScripts(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	params := scriptParams(t)
	params.Dir = "testdata"
	params.WorkdirRoot = *keep
	testscript.Run(t, params)
}

func scriptParams(t *testing.T) testscript.Params {
	return testscript.Params{
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", testkit.Root())
			cache, _ := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output() // under Wine there is no go
			env.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
			env.Setenv("AppData", env.WorkDir) // where pprof keeps its settings on Windows
			env.Values[testKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":     expectStatus,
			"documented": runDocumented,
			"examples":   runExamples,
			"replace":    replaceText,
			"needs":      func(ts *testscript.TestScript, _ bool, programs []string) { testkit.Program(testOf(ts), programs[0]) },
		},
	}
}

type testKey struct{}

func testOf(ts *testscript.TestScript) testing.TB { return ts.Value(testKey{}).(testing.TB) }

func expectStatus(ts *testscript.TestScript, _ bool, arguments []string) {
	checkStatus(ts, ts.Exec("perf", arguments[1:]...), arguments[0])
}

func checkStatus(ts *testscript.TestScript, err error, want string) {
	status := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != want {
		ts.Fatalf("the exit status is %d, want %s", status, want)
	}
}

func replaceText(ts *testscript.TestScript, _ bool, arguments []string) {
	before, after, found := strings.Cut(ts.ReadFile(arguments[0]), arguments[1])
	if !found {
		ts.Fatalf("%s does not have %q", arguments[0], arguments[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(arguments[0]), []byte(before+arguments[2]+after), 0o600))
}
