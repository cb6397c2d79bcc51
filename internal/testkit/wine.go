package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Wine returns a way to run Windows programs until the test ends. The commands' Env is set, so append to it.
func Wine(t testing.TB) func(exe string, args ...string) *exec.Cmd {
	t.Helper()
	wine := Program(t, "wine")
	cache, err := os.UserCacheDir()
	must(t, err)
	prefix := filepath.Join(cache, "perf-tests", "wine")
	must(t, os.MkdirAll(prefix, 0o700))
	command := func(exe string, args ...string) *exec.Cmd {
		cmd := exec.Command(wine, append([]string{exe}, args...)...)
		cmd.Env = append(os.Environ(), "WINEPREFIX="+prefix, "WINEDEBUG=-all",
			"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe,winedbg.exe=", // no downloads, menus or dialogs
			"DISPLAY=", "WAYLAND_DISPLAY=",
			"LC_ALL=C.UTF-8") // how Wine reads the names of files
		return cmd
	}
	unlock, err := lockedfile.MutexAt(prefix + ".lock").Lock()
	must(t, err)
	defer unlock()
	keepRunning(t, command("cmd"))
	supplyProcessPrng(t, filepath.Join(prefix, "drive_c", "windows", "system32"))
	return command
}

// keepRunning leaves a shell waiting at its prompt until the test ends.
// The first program in a prefix starts Wine's services, which inherit its pipes, and so it must not be one whose output is awaited.
func keepRunning(t testing.TB, shell *exec.Cmd) {
	t.Helper()
	keyboard, err := shell.StdinPipe()
	must(t, err)
	screen, err := shell.StdoutPipe()
	must(t, err)
	must(t, shell.Start())
	t.Cleanup(func() { _, _ = keyboard.Close(), shell.Wait() })
	if _, err := screen.Read(make([]byte, 1)); err != nil {
		t.Fatalf("%s did not start: %v", shell, err)
	}
}

// supplyProcessPrng adds the source of random bytes that Go's runtime needs and Wine 8 lacks.
func supplyProcessPrng(t testing.TB, system string) {
	t.Helper()
	library := filepath.Join(system, "bcryptprimitives.dll")
	if _, err := os.Stat(library); err == nil {
		return
	}
	compile := exec.Command(Program(t, "x86_64-w64-mingw32-gcc"), "-shared", "-o", library+".new", "-x", "c", "-", "-ladvapi32")
	compile.Stdin = strings.NewReader(`
		#include <windows.h>
		BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
		__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return SystemFunction036(bytes, count); }`)
	mustRun(t, compile)
	must(t, os.Rename(library+".new", library))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
