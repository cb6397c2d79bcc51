package hosts_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"perf/internal/testkit"
	"perf/labs"
)

// That a result is right is for each guest's tests to say. Here it need only be the same everywhere.

func TestRecordedCasesGiveTheSameJSON(t *testing.T) {
	recorded := os.DirFS(testkit.Recorded("conformance"))
	compareHosts(t, func(t *testing.T, h host, folder string) {
		if err := os.CopyFS(folder, recorded); err != nil { // some programs save files
			t.Fatal(err)
		}
		runIn(t, folder, h.command(h.build(t, "build", "./internal/testkit/hosts/replay")))
	})
}

// solutions has a program for each built-in lab.
var solutions = map[string]string{
	"quarto":         "benchmarks/m68k/win/divide.s",
	"lc3-tic":        "internal/guest/lc3/testdata/tic.asm",
	"transpose":      "internal/guest/mips/testdata/transpose/best.asm",
	"mips-dots":      "internal/guest/mips/testdata/dots/seeded.asm",
	"masm-tictactoe": "internal/guest/x86/testdata/tictactoe/chatty.asm",
}

func TestBuiltInLabsGiveTheSameJSON(t *testing.T) {
	builtIn, err := fs.ReadDir(labs.FS, ".")
	if err != nil {
		t.Fatal(err)
	}
	compareHosts(t, func(t *testing.T, h host, folder string) {
		perf := h.build(t, "build", "./cmd/perf")
		for _, lab := range builtIn {
			name := lab.Name()
			if solutions[name] == "" {
				t.Fatalf("the lab %s needs a solution to run", name)
			}
			runIn(t, testkit.Root(), h.command(perf, "run", solutions[name], "--lab", name, "--json", filepath.Join(folder, name+".json")))
		}
	})
}

// compareHosts has each host save results in a folder of its own.
func compareHosts(t *testing.T, save func(t *testing.T, h host, folder string)) {
	t.Helper()
	resultsOn := func(t *testing.T, h host) map[string]string {
		folder := t.TempDir()
		save(t, h, folder)
		return readResults(t, folder)
	}
	var want map[string]string
	onOtherHosts(t, func(t *testing.T, h host) {
		if want == nil {
			want = resultsOn(t, here)
		}
		got := resultsOn(t, h)
		if difference := cmp.Diff(want, got); difference != "" || len(got) == 0 {
			t.Errorf("%d results, which differ here (-) and there (+):\n%s", len(got), difference)
		}
		for _, name := range slices.Sorted(maps.Keys(got)) {
			var result struct{ Engine string }
			if err := json.Unmarshal([]byte(got[name]), &result); err != nil || result.Engine != "jit" {
				t.Errorf("%s: the engine is %q: %v", name, result.Engine, err)
			}
		}
		t.Logf("%d results", len(got))
	})
}

func readResults(t *testing.T, folder string) map[string]string {
	t.Helper()
	results := map[string]string{}
	names, _ := fs.Glob(os.DirFS(folder), "*.json") // the pattern is valid
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		results[name] = string(text)
	}
	return results
}

func runIn(t *testing.T, folder string, command *exec.Cmd) {
	t.Helper()
	command.Dir = folder
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
}
