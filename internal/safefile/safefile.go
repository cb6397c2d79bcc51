// Package safefile writes files whole or not at all.
package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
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
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func replace(path string, contents []byte) error {
	// A link, a pipe or a device such as /dev/stdout must be written through, not replaced.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, contents, 0o666)
	}
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".perf-%x.tmp", rand.Uint64()))
	err := os.WriteFile(temporary, contents, 0o666)
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may never have been made
	}
	return err
}
