//go:build linux

package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"perf/internal/testkit"
)

func windowsPerf(t *testing.T) func(arguments ...string) *exec.Cmd {
	wine, exe := testkit.Wine(t), testkit.Build(t, "windows", "amd64", "build", "./cmd/perf")
	return func(arguments ...string) *exec.Cmd { return wine(exe, arguments...) }
}

// The script has one more command, "windows N ARGS...", which is "status" for perf.exe.
func TestOnWindows(t *testing.T) {
	t.Parallel()
	perf, params := windowsPerf(t), scriptParams(t)
	params.Files = []string{"testdata/hosts/windows.txtar"}
	params.Cmds["windows"] = func(ts *testscript.TestScript, _ bool, arguments []string) {
		command := perf(arguments[1:]...)
		command.Dir, command.Stdout, command.Stderr = ts.MkAbs("."), ts.Stdout(), ts.Stderr()
		command.Env = append(command.Env, "WINEPATH=Z:"+strings.ReplaceAll(ts.MkAbs("bin"), "/", `\`))
		checkStatus(ts, command.Run(), arguments[0])
	}
	testscript.Run(t, params)
}
