// Package output writes a graded class. Everything is first made in a folder of its own, and moved into place
// only when all of it is there, so that a run that fails or is interrupted leaves the earlier results whole.
package output

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"perf/internal/sys/safefile"
)

// The layout. Only Feedback, its zip for Canvas and the leaderboard are for students.
const (
	Grades     = "grades.json"
	Index      = "index.html"
	Feedback   = "feedback"
	MarksSheet = "staff/marks.csv"
	ChangeList = "staff/changes.csv"

	gradesTable = "grades.csv"
	leaderboard = "leaderboard.html"
	canvasZip   = "feedback-canvas.zip"
	sources     = "staff/sources"
	patched     = "staff/patched"
	staging     = ".unfinished-"
)

// Folder is a class's results, and those that are being made to replace them.
type Folder struct {
	path, stage string
}

// Occupied returns a file that results would overwrite, in a folder that has held none; or "".
func Occupied(folder string) string {
	exists := func(name string) bool { _, err := os.Lstat(filepath.Join(folder, name)); return err == nil }
	for _, name := range []string{Index, gradesTable, leaderboard, "gradebook.csv"} {
		if exists(name) && !exists(ChangeList) {
			return filepath.Join(folder, name)
		}
	}
	return ""
}

// Open starts a new set of results. It must be closed.
func Open(folder string) (*Folder, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil { //nolint:gosec // the user's umask decides
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), staging) { // left by a run that was killed
			err = errors.Join(err, safefile.RemoveAll(filepath.Join(folder, entry.Name())))
		}
	}
	if err != nil {
		return nil, err
	}
	stage, err := os.MkdirTemp(folder, staging)
	return &Folder{folder, stage}, err
}

// Close drops whatever was not committed.
func (f *Folder) Close() error { return safefile.RemoveAll(f.stage) }

func makeParent(file string) error { return os.MkdirAll(filepath.Dir(file), 0o777) } //nolint:gosec // likewise

// Write makes a file, which takes its place at the commit.
func (f *Folder) Write(name string, fill func(io.Writer) error) error {
	target := filepath.Join(f.stage, name)
	if err := makeParent(target); err != nil {
		return err
	}
	file, err := os.Create(target)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	return errors.Join(fill(buffered), buffered.Flush(), file.Close())
}

// WriteBytes is Write for contents that are at hand.
func (f *Folder) WriteBytes(name string, contents []byte) error {
	return f.Write(name, func(w io.Writer) error { _, err := w.Write(contents); return err })
}

// read returns the newest contents of a file, or none.
func (f *Folder) read(name string) ([]byte, error) {
	for _, folder := range []string{f.stage, f.path} {
		if contents, err := os.ReadFile(filepath.Join(folder, name)); !errors.Is(err, fs.ErrNotExist) {
			return contents, err
		}
	}
	return nil, nil
}

// Commit removes files that no longer apply and moves the new ones into place, each in one step.
// The grades go before the sheet that was written from them, since they hold what was typed in the old one.
func (f *Folder) Commit(obsolete []string) error {
	move := func(name string) error {
		target := filepath.Join(f.path, name)
		err := makeParent(target)
		if err == nil && path.Dir(name) == sources {
			err = safefile.RemoveAll(target)
		}
		if err == nil {
			err = safefile.Move(filepath.Join(f.stage, name), target)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", target, err)
		}
		return nil
	}
	for _, name := range obsolete {
		if err := safefile.RemoveAll(filepath.Join(f.path, name)); err != nil {
			return err
		}
	}
	if err := fs.WalkDir(os.DirFS(f.stage), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, name == Grades, name == MarksSheet, entry.IsDir() && path.Dir(name) != sources:
			return err
		case entry.IsDir():
			if err := move(name); err != nil {
				return err
			}
			return fs.SkipDir
		default:
			return move(name)
		}
	}); err != nil {
		return err
	}
	if err := move(Grades); err != nil {
		return err
	}
	return move(MarksSheet)
}
