package promises

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"perf/internal/testkit"

	"github.com/rogpeppe/go-internal/testscript"
)

// Each script runs in a copy of its release's files. Beyond testscript's own commands, it has:
//
//	status N ARGS...   run perf, and expect this exit status
//	keeps OLD NEW      the JSON in NEW has every field of OLD, with the same value
func TestStoredFilesStillWork(t *testing.T) {
	testkit.Slow(t)
	eachRelease(t, func(t *testing.T, folder string) {
		scripts, _ := filepath.Glob(filepath.Join(folder, "*.txtar")) // with none, Run fails
		testscript.Run(t, testscript.Params{
			Files: scripts,
			Setup: func(env *testscript.Env) error {
				env.Setenv("PATH", binFolder)
				return os.CopyFS(env.WorkDir, os.DirFS(filepath.Join(folder, "files")))
			},
			Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus, "keeps": keeps},
		})
	})
}

func expectStatus(ts *testscript.TestScript, _ bool, arguments []string) {
	status := 0
	err := ts.Exec("perf", arguments[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != arguments[0] {
		ts.Fatalf("the exit status is %d, want %s", status, arguments[0])
	}
}

func keeps(ts *testscript.TestScript, _ bool, files []string) {
	var old, today any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(files[0])), &old))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(files[1])), &today))
	if lost := losses("", "", old, today); len(lost) > 0 {
		ts.Fatalf("%s differs from %s:\n%s", files[1], files[0], strings.Join(lost, "\n"))
	}
}

// free are the fields that must stay but whose text may change: prose for people, and what depends on the host or build.
var free = []string{"message", "title", "flaw", "flags", "notes", "problem", "engine", "perf_version"}

// losses lists what an old JSON value has and today's lacks. Field is the last name in path.
func losses(path, field string, old, today any) (lost []string) {
	if reflect.TypeOf(old) != reflect.TypeOf(today) {
		return []string{fmt.Sprintf("%s was %v, and is %v", path, old, today)}
	}
	switch old := old.(type) {
	case map[string]any:
		for name, value := range old {
			lost = append(lost, losses(path+"."+name, name, value, today.(map[string]any)[name])...)
		}
	case []any:
		items := today.([]any)
		if len(items) != len(old) {
			return []string{fmt.Sprintf("%s had %d items, and has %d", path, len(old), len(items))}
		}
		for i := range old {
			lost = append(lost, losses(fmt.Sprintf("%s[%d]", path, i), field, old[i], items[i])...)
		}
	default:
		if old != today && !slices.Contains(free, field) {
			lost = append(lost, fmt.Sprintf("%s was %v, and is %v", path, old, today))
		}
	}
	return lost
}
