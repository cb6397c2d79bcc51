package safefile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perf/internal/sys/safefile"
)

func TestAFailureLosesNothingAndLeavesNothing(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "grades.csv")
	write := func(path, text string, failure error) error {
		return safefile.Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return errors.Join(err, failure)
		})
	}
	if err := errors.Join(write(path, "first", nil), write(path, "second", nil)); err != nil {
		t.Fatal(err)
	}
	if err := write(path, "third", io.ErrUnexpectedEOF); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
	for _, bad := range []string{filepath.Join(folder, "absent", "a"), filepath.Join(folder, strings.Repeat("n", 300))} {
		if err := write(bad, "", nil); err == nil || !strings.HasPrefix(err.Error(), "cannot write "+bad+": ") || strings.Contains(err.Error(), ".tmp") {
			t.Errorf("got %v", err)
		}
	}
	text, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(folder); string(text) != "second" || len(entries) != 1 {
		t.Errorf("the folder has %v, and the file %q", entries, text)
	}
}

func TestANewFileHasTheUsualMode(t *testing.T) {
	folder := t.TempDir()
	ours, usual := filepath.Join(folder, "ours"), filepath.Join(folder, "usual")
	if err := errors.Join(safefile.Write(ours, func(io.Writer) error { return nil }), os.WriteFile(usual, nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	got, _ := os.Stat(ours)
	want, _ := os.Stat(usual)
	if got.Mode() != want.Mode() {
		t.Errorf("the mode is %v, want %v", got.Mode(), want.Mode())
	}
}
