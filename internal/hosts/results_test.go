package hosts_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"perf/internal/testenv"
	"perf/labs"
)

// job is one `perf run`. That its result is right is for each guest's tests to say.
type job struct {
	name   string
	folder string
	args   []string
}

type outcome struct {
	Status       int
	Output, JSON string
}

func recordedCases(t *testing.T) (jobs []job) {
	t.Helper()
	for _, isa := range []string{"m68k", "lc3", "mips", "x86"} {
		folder := testenv.Shared(t, "conformance", isa)
		var cases []struct {
			Name, Stdin, Call string
			Files             []string
			Palm              any
		}
		if err := json.Unmarshal(read(t, folder, "cases.json"), &cases); err != nil || len(cases) == 0 {
			t.Fatalf("no cases for %s: %v", isa, err)
		}
		for _, c := range cases {
			args := append([]string{"--isa", isa, "--engine", "jit", "--call", c.Call, "--input", c.Stdin}, c.Files...)
			jobs = append(jobs, job{isa + "/" + c.Name, folder, args})
			if c.Palm != nil {
				jobs = append(jobs, job{"palm/" + c.Name, folder, append(slices.Clip(args), "--dialect", "palm")})
			}
		}
	}
	return jobs
}

// solutions has a program for each built-in lab. They run on the default engine, as users would have it.
var solutions = map[string]string{
	"quarto":         "benchmarks/m68k/win/divide.s",
	"lc3-tic":        "internal/guest/lc3/testdata/tic.asm",
	"mips-dots":      "internal/guest/mips/testdata/dots/seeded.asm",
	"masm-tictactoe": "internal/guest/x86/testdata/tictactoe/chatty.asm",
}

func builtInLabs(t *testing.T) (jobs []job) {
	t.Helper()
	folders, err := fs.ReadDir(labs.FS, ".")
	if err != nil {
		t.Fatal(err)
	}
	for _, lab := range folders {
		if solutions[lab.Name()] == "" {
			t.Fatalf("the lab %s needs a solution to run", lab.Name())
		}
		folder, file := filepath.Split(testenv.Root(solutions[lab.Name()]))
		jobs = append(jobs, job{lab.Name(), folder, []string{file, "--lab", lab.Name()}})
	}
	return jobs
}

func TestRecordedCasesGiveTheSameJSON(t *testing.T) { compareHosts(t, recordedCases(t)) }
func TestBuiltInLabsGiveTheSameJSON(t *testing.T)   { compareHosts(t, builtInLabs(t)) }

func compareHosts(t *testing.T, jobs []job) {
	t.Helper()
	var want []outcome
	onOtherHosts(t, func(t *testing.T, h host) {
		if want == nil {
			want = here.run(t, jobs)
		}
		for i, got := range h.run(t, jobs) {
			if difference := cmp.Diff(want[i], got); difference != "" {
				t.Errorf("%s differs here (-) and there (+):\n%s", jobs[i].name, difference)
			}
			var result struct{ Engine string }
			if err := json.Unmarshal([]byte(got.JSON), &result); err != nil || result.Engine != "jit" {
				t.Errorf("%s: the engine is %q: %v", jobs[i].name, result.Engine, err)
			}
		}
	})
}

// run runs each job in a scratch copy of its folder, since some programs save files.
func (h host) run(t *testing.T, jobs []job) (outcomes []outcome) {
	t.Helper()
	perf, scratch := h.build(t, "build", "./cmd/perf"), map[string]string{}
	for _, j := range jobs {
		if scratch[j.folder] == "" {
			scratch[j.folder] = t.TempDir()
			if err := os.CopyFS(scratch[j.folder], os.DirFS(j.folder)); err != nil {
				t.Fatal(err)
			}
		}
		var output, summary strings.Builder
		result := strings.ReplaceAll(j.name, "/", "-") + ".json"
		command := h.command(perf, append([]string{"run", "--json", result}, j.args...)...)
		command.Dir, command.Stdout, command.Stderr = scratch[j.folder], &output, &summary
		err := command.Run()
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
			t.Fatalf("%s on %s/%s: %v\n%s", j.name, h.goos, h.goarch, err, &summary)
		}
		outcomes = append(outcomes, outcome{command.ProcessState.ExitCode(), output.String(), string(read(t, command.Dir, result))})
	}
	return outcomes
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
