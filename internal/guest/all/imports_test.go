package all_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"perf/internal/testkit"
)

func TestImportsPointOneWay(t *testing.T) {
	const (
		guests  = `internal/guest/(m68k|lc3|mips|x86|all)`
		engines = `interp|jit|internal/core/opt`
		drivers = `internal/(run|tool)`
	)
	forbidden := map[string]string{
		engines + `|internal/(core|asm|source)`: `internal/guest|` + drivers + `|internal/lab|profile|reports`,
		guests:                                  engines + `|` + drivers + `|internal/lab|profile|reports`,
		`profile|reports|internal/(result|lab)`: guests + `|` + engines + `|` + drivers,
	}
	list := exec.CommandContext(t.Context(), testkit.Program(t, "go"), "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	list.Dir = testkit.Root()
	output, err := list.Output()
	if err != nil || len(output) == 0 {
		t.Fatal("no packages: ", err)
	}
	among := func(pattern, path string) bool {
		return regexp.MustCompile(`^perf/(` + pattern + `)(/|$)`).MatchString(path)
	}
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		if among(drivers+`|internal/testkit`, paths[0]) { // they stand above the rest, even the one in the lab's folder
			continue
		}
		for importers, imported := range forbidden {
			for _, path := range paths[1:] {
				if among(importers, paths[0]) && among(imported, path) {
					t.Errorf("%s imports %s", paths[0], path)
				}
			}
		}
	}
}
