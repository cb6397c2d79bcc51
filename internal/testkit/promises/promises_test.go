package promises

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perf/internal/testkit"
)

var (
	record = flag.String("record", "", "write the lists of the release with this `name`")
	tree   = flag.String("tree", testkit.Root(), "the checkout to test or to record")
)

// binFolder holds the binary, which is built once.
var binFolder string

func TestMain(m *testing.M) {
	flag.Parse()
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) (err error) {
	binFolder, err = os.MkdirTemp("", "perf-promises")
	if err != nil {
		return err
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binFolder, "./cmd/perf")
	build.Dir = *tree
	build.Stderr = os.Stderr
	if err = build.Run(); err == nil {
		m.Run()
	}
	return errors.Join(err, os.RemoveAll(binFolder))
}

// perf returns what a command prints.
func perf(t *testing.T, arguments ...string) string {
	t.Helper()
	var complaint strings.Builder
	command := exec.CommandContext(t.Context(), filepath.Join(binFolder, "perf"), arguments...)
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		t.Fatalf("perf %s: %v\n%s", strings.Join(arguments, " "), err, &complaint)
	}
	return string(output)
}

func eachRelease(t *testing.T, test func(t *testing.T, folder string)) {
	t.Helper()
	releases, err := os.ReadDir("testdata")
	if err != nil || len(releases) == 0 {
		t.Fatal("no releases: ", err)
	}
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) { test(t, filepath.Join("testdata", release.Name())) })
	}
}

func readList(t *testing.T, folder, name string) []string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil || len(text) == 0 {
		t.Fatalf("no list %s: %v", name, err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

func TestListsContainEachReleases(t *testing.T) {
	for name, list := range map[string]func(*testing.T) []string{
		"commands.txt":    listCommands,
		"json-fields.txt": listJSONFields,
		"go-api.txt":      listGoAPI,
	} {
		t.Run(name, func(t *testing.T) {
			today := slices.Compact(slices.Sorted(slices.Values(list(t))))
			if *record != "" {
				text := strings.Join(today, "\n") + "\n"
				if err := os.WriteFile(filepath.Join("testdata", *record, name), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
				return
			}
			eachRelease(t, func(t *testing.T, folder string) {
				for _, promised := range readList(t, folder, name) {
					if !slices.Contains(today, promised) {
						t.Errorf("gone or changed: %s", promised)
					}
				}
			})
		})
	}
}
