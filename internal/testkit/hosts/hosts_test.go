// Package hosts_test checks that every host gives the same results: arm64 under QEMU, and Windows under Wine.
package hosts_test

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"perf/internal/testkit"
)

// host is a system and a processor, with a way to run its programs here.
type host struct {
	goos, goarch string
	command      func(program string, args ...string) *exec.Cmd
}

var here = host{runtime.GOOS, runtime.GOARCH, exec.Command}

func (h host) build(t *testing.T, goArgs ...string) string {
	t.Helper()
	return testkit.Build(t, h.goos, h.goarch, goArgs...)
}

func onOtherHosts(t *testing.T, test func(*testing.T, host)) {
	t.Helper()
	t.Run("linux-arm64", func(t *testing.T) {
		qemu := testkit.Program(t, "qemu-aarch64")
		test(t, host{"linux", "arm64", func(program string, args ...string) *exec.Cmd {
			return exec.Command(qemu, append([]string{"-cpu", "cortex-a53", program}, args...)...) // Armv8.0, the least
		}})
	})
	t.Run("windows-amd64", func(t *testing.T) { test(t, host{"windows", "amd64", testkit.Wine(t)}) })
}

func TestEngines(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, h host) {
		for folder, names := range map[string]string{"jit": ".", "internal/run/engine": "Agree", "internal/core/timing": "Recorded|Budget"} {
			tests := h.command(h.build(t, "test", "-c", "./"+folder), "-test.short", "-test.v", "-test.run=^Test.*("+names+")")
			tests.Dir = testkit.Root(folder)
			output, err := tests.CombinedOutput()
			// The JIT's own tests skip on a host that lacks one.
			if err != nil || !strings.Contains(string(output), "--- PASS") || strings.Contains(string(output), "--- SKIP") {
				t.Errorf("%s: %v\n%s", folder, err, output)
			}
		}
	})
}
