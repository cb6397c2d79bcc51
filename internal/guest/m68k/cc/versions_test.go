package cc

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"perf/internal/source"
	"perf/internal/testkit"
)

func TestEveryVersionTakesTheSameLanguage(t *testing.T) {
	for major, want := range map[int][2]bool{7: {false, false}, 12: {true, false}, 14: {true, true}, 16: {true, true}} {
		flags, err := (&compiler{major: major}).flags("2")
		if got := [2]bool{slices.Contains(flags, "-std=gnu17"), slices.Contains(flags, "-fpermissive")}; got != want || err != nil {
			t.Errorf("gcc %d gets %q, %v", major, flags, err)
		}
	}
}

// The script gives Debian's compiler the size_t of m68k-elf's.
func TestHelpersFollowTheCompilersSizes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in compiler is a shell script")
	}
	usual, elf := testkit.Program(t, "m68k-linux-gnu-gcc"), filepath.Join(t.TempDir(), "gcc")
	script := "#!/bin/sh\nexec " + usual + ` -U__SIZE_TYPE__ '-D__SIZE_TYPE__=long unsigned int' -fno-builtin "$@"`
	if err := os.WriteFile(elf, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	src := source.New("t.c", "#include <string.h>\nvoid f(char *a, char *b, size_t n) { memcpy(a, b, n); }")
	for name, want := range map[string]*source.File{usual: shortHelpers, elf: longHelpers} {
		var log source.Log
		program, err := Build([]*source.File{src}, Options{Compiler: name}, &log)
		if err != nil || program == nil {
			t.Fatal(err, log.String())
		}
		if !slices.Contains(program.Sources, want) {
			t.Errorf("%s is linked with the other helpers", name)
		}
	}
}
