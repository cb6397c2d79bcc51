package hosts_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"perf/internal/testkit"
)

const hardened = "PERF_TEST_HARDENED"

// TestMain also serves as a launcher that has the kernel refuse executable memory, as systemd's MemoryDenyWriteExecute does.
func TestMain(m *testing.M) {
	if os.Getenv(hardened) == "" {
		os.Exit(m.Run())
	}
	err := unix.Prctl(unix.PR_SET_MDWE, unix.PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0)
	if err == nil {
		err = unix.Exec(os.Args[1], os.Args[1:], nil)
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(3)
}

func TestWithoutExecutableMemory(t *testing.T) {
	if _, err := unix.PrctlRetInt(unix.PR_GET_MDWE, 0, 0, 0, 0); err != nil {
		t.Skip("refusing executable memory takes Linux 6.3")
	}
	launcher, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	perf := here.build(t, "build", "./cmd/perf")
	for _, c := range []struct {
		args     string
		status   int
		refusals int
		says     string
	}{
		{"run divide.s --json -", 0, 1, `"engine": "interp"`},
		{"compare divide.s mask.s fast.s", 0, 1, "so the interpreter runs instead"},
		{"run divide.s --engine interp", 0, 0, "Correct"},
		{"run divide.s --engine jit", 2, 1, "use --engine interp"},
	} {
		command := exec.Command(launcher, append([]string{perf}, strings.Fields(c.args)...)...)
		command.Dir, command.Env = testkit.Root("benchmarks", "m68k", "win"), []string{hardened + "=1"}
		output, _ := command.CombinedOutput()
		if text := string(output); command.ProcessState.ExitCode() != c.status ||
			strings.Count(text, "refuses the executable memory") != c.refusals || !strings.Contains(text, c.says) {
			t.Errorf("%s: %s\n%.2000s", c.args, command.ProcessState, text)
		}
	}
}
