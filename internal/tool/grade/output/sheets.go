package output

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"perf/internal/sys/safefile"
)

// People save the marks sheet whenever they like, and take no lock. So it is never overwritten: it is renamed,
// which takes whatever was saved last, and dropped only if that is what the grades were made from.
const (
	setAside      = "staff/unmerged-marks-%03d.csv"
	anySetAside   = "staff/unmerged-marks-[0-9][0-9][0-9].csv"
	earlierSheets = "staff/earlier-sheets/marks-%.4x.csv"
)

// Sheet is a marks sheet of the results, as it was when it was read.
type Sheet struct {
	Path     string
	Contents []byte
}

// Sheets reads those that were set aside unmerged, oldest first, and then the present one.
// The commit drops whichever are still as this last found them.
func (f *Folder) Sheets() ([]Sheet, error) {
	f.merged = nil
	for _, name := range append(f.setAside(), MarksSheet) {
		path := filepath.Join(f.path, name)
		contents, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		f.merged = append(f.merged, Sheet{path, contents})
	}
	return f.merged, nil
}

func (f *Folder) setAside() []string {
	names, _ := fs.Glob(os.DirFS(f.path), anySetAside) // the pattern is sound
	return names
}

// KeepSheet saves a copy of a sheet that is about to be rewritten, and may have columns of someone's own.
func (f *Folder) KeepSheet(contents []byte) error {
	return f.WriteBytes(fmt.Sprintf(earlierSheets, sha256.Sum256(contents)), contents)
}

// replaceSheet returns the sheets that were saved too late to be merged.
func (f *Folder) replaceSheet() (unmerged []string, err error) {
	target, last := filepath.Join(f.path, MarksSheet), 0
	for _, name := range f.setAside() {
		_, _ = fmt.Sscanf(name, setAside, &last) // it matched the pattern
	}
	err = safefile.Move(target, filepath.Join(f.path, fmt.Sprintf(setAside, last+1)))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot write %s: %w", target, err)
	}
	// A link, unlike a rename, fails if someone has saved the sheet in this very moment. Not every file system has links.
	if err := os.Link(filepath.Join(f.stage, MarksSheet), target); errors.Is(err, fs.ErrExist) {
		unmerged = append(unmerged, target)
	} else if err != nil {
		if err := f.move(MarksSheet); err != nil {
			return nil, err
		}
	}
	for _, name := range f.setAside() {
		path := filepath.Join(f.path, name)
		if !f.wasMerged(path) {
			unmerged = append(unmerged, path)
		} else if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	return unmerged, nil
}

func (f *Folder) wasMerged(path string) bool {
	contents, err := os.ReadFile(path)
	for _, sheet := range f.merged {
		if err == nil && bytes.Equal(contents, sheet.Contents) {
			return true
		}
	}
	return false
}
