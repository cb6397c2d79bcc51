package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// Build runs the go command for another host, as in Build(t, "linux", "arm64", "test", "-c", "./jit"), and returns the program's path.
// It compiles as a release does, so that all builds for one host share Go's cache, but has no version, like the test itself.
// Run a test binary from within the repository.
func Build(t testing.TB, goos, goarch string, goArgs ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "perf")
	if goos == "windows" {
		program += ".exe"
	}
	build := exec.Command(Program(t, "go"), slices.Insert(slices.Clone(goArgs), 1, "-trimpath", "-ldflags=-s -w", "-buildvcs=false", "-o", program)...)
	build.Dir = Root()
	build.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0")
	mustRun(t, build)
	return program
}

func mustRun(t testing.TB, command *exec.Cmd) {
	t.Helper()
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
}
