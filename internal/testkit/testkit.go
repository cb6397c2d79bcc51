// Package testkit finds the data and programs that tests need, and builds and runs programs for other hosts.
// A missing thing skips the test on a laptop and fails it in CI, where skipping would hide it.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Root returns the path of a file in the repository.
func Root(elements ...string) string { return filepath.Join(root, filepath.Join(elements...)) }

// root is found before any test can leave its package's folder. Under -trimpath this file's own path would not tell.
var root = func() string {
	folder, _ := os.Getwd() // without one, tests fail to find their files
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return folder
}()

// Recorded returns the path of our own data, recorded from the real tools. testdata/README.md describes it.
func Recorded(elements ...string) string {
	return Root("internal", "testkit", "testdata", filepath.Join(elements...))
}

// Shared returns the path of other people's data, which stays in the folder "shared" beside the repository.
func Shared(t testing.TB, elements ...string) string {
	t.Helper()
	Slow(t)
	path := Root("..", "shared", filepath.Join(elements...))
	if _, err := os.Stat(path); err != nil {
		missing(t, "../shared/"+filepath.Join(elements...))
	}
	return path
}

// Program returns the path of an outside program.
func Program(t testing.TB, name string) string {
	t.Helper()
	Slow(t)
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name+" on PATH")
	}
	return path
}

// Slow keeps a test out of the quick loop, "go test -short". So does needing an outside program or other people's data.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("this test is too slow for -short")
	}
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("this test needs %s, and CI must provide it", what)
	}
	t.Skipf("this test needs %s", what)
}
