//go:build unix

package cc

import (
	"fmt"
	"os/exec"
	"syscall"

	"perf/internal/sys/limits"
)

// runLimited runs the compiler in a process group of its own: gcc is only a driver, and its child must stop too.
func runLimited(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	// A shell sets the limits before gcc starts: KiB of memory, and seconds in case we are gone before it is.
	// Not every system has both, so failing to set one is no error.
	limited := fmt.Sprintf(`ulimit -v %d 2>/dev/null; ulimit -t 60 2>/dev/null; exec "$@"`, limits.CompilerKiB)
	command.Args = append([]string{"sh", "-c", limited, "sh"}, command.Args...)
	command.Path = "/bin/sh"
	return command.Run()
}
