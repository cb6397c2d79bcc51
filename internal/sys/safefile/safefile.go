// Package safefile writes files whole or not at all, and moves and removes them in ways that work on Windows too.
package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/natefinch/atomic"
	"github.com/rogpeppe/go-internal/robustio"
)

// Write puts what fill makes at path. An earlier file there survives any failure or interruption.
func Write(path string, fill func(io.Writer) error) error {
	var contents bytes.Buffer
	err := fill(&contents)
	if err == nil {
		err = replace(path, contents.Bytes())
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err // it would name the temporary file
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, explainLock(err))
	}
	return nil
}

func replace(path string, contents []byte) error {
	// A link, a pipe or a device such as /dev/stdout must be written through, not replaced.
	info, err := os.Lstat(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, contents, 0o666)
	}
	// The library keeps an existing file's mode but gives a new one 0600, so the file is made first, under the umask.
	// That also finds the usual failures, in errors that do not name a temporary file.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666) //nolint:gosec // outputs get the user's umask
	if err != nil {
		return err
	}
	file.Close()
	err = atomic.WriteFile(path, bytes.NewReader(contents))
	if err != nil && isNew {
		_ = os.Remove(path) // the first error is the one to tell
	}
	return err
}

// Move renames a file over any other, and its error names neither.
// On Windows it waits out a virus scanner, which holds a new file open for a moment.
func Move(from, to string) error {
	err := robustio.Rename(from, to)
	if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkError.Err
	}
	return explainLock(err)
}

func explainLock(err error) error {
	const sharingViolation = syscall.Errno(32)
	if runtime.GOOS == "windows" && (errors.Is(err, fs.ErrPermission) || errors.Is(err, sharingViolation)) {
		return fmt.Errorf("%w (is it open in another program?)", err)
	}
	return err
}

// RemoveAll is os.RemoveAll with a second try, file by file: Wine 8 lacks the system call of the first.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		entries, _ := os.ReadDir(path) // what is left makes the last step fail
		for _, entry := range entries {
			if err := RemoveAll(filepath.Join(path, entry.Name())); err != nil {
				return err
			}
		}
	}
	return os.Remove(path)
}
