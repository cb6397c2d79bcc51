// Package output writes a graded class. Everything is first made in a folder of its own, and moved into place
// only when all of it is there, so that a run that fails or is interrupted leaves the earlier results whole.
package output

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"perf/internal/sys/safefile"
)

// The layout. Only Feedback, its zips for an LMS and the leaderboard are for students.
const (
	Grades     = "grades.json"
	Index      = "index.html"
	Feedback   = "feedback"
	MarksSheet = "staff/marks.csv"
	ChangeList = "staff/changes.csv"

	gradesTable = "grades.csv"
	leaderboard = "leaderboard.html"
	lockFile    = ".lock"
	sources     = "staff/sources"
	patched     = "staff/patched"
	staging     = ".unfinished-"
)

// Folder is a class's results, and those that are being made to replace them.
type Folder struct {
	path, stage string
	lock        *flock.Flock
	merged      []Sheet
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

// Open locks a folder, and starts a new set of results for it. It must be closed.
// The lock is the operating system's, so it ends with the process, however that ends.
func Open(folder string) (*Folder, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil { //nolint:gosec // the user's umask decides
		return nil, err
	}
	f := &Folder{path: folder, lock: flock.New(filepath.Join(folder, lockFile), flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", folder, err)
	} else if !locked {
		return nil, fmt.Errorf("%s: %w", folder, ErrBusy)
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), staging) { // left by a run that was killed
			err = errors.Join(err, safefile.RemoveAll(filepath.Join(folder, entry.Name())))
		}
	}
	if err == nil {
		f.stage, err = os.MkdirTemp(folder, staging)
	}
	if err != nil {
		return nil, errors.Join(err, f.lock.Unlock())
	}
	return f, nil
}

// ErrBusy refuses a second run into one folder.
var ErrBusy = errors.New("another run is grading into this folder: try again when it has ended")

// Close drops whatever was not committed, and unlocks the folder.
func (f *Folder) Close() error { return errors.Join(safefile.RemoveAll(f.stage), f.lock.Unlock()) }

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
// It returns the marks sheets that were saved too late for these grades, which the next run merges.
func (f *Folder) Commit(obsolete []string) (unmerged []string, err error) {
	// This goes first because it shows the folder to be ours, should the run be killed before the grades are there.
	if err := f.move(ChangeList); err != nil {
		return nil, err
	}
	for _, name := range obsolete {
		if err := safefile.RemoveAll(filepath.Join(f.path, name)); err != nil {
			return nil, err
		}
	}
	if err := fs.WalkDir(os.DirFS(f.stage), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, name == Grades, name == MarksSheet, entry.IsDir() && path.Dir(name) != sources:
			return err
		case entry.IsDir():
			return cmp.Or(f.move(name), fs.SkipDir)
		default:
			return f.move(name)
		}
	}); err != nil {
		return nil, err
	}
	if err := f.move(Grades); err != nil {
		return nil, err
	}
	return f.replaceSheet()
}

func (f *Folder) move(name string) error {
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
