package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"perf/internal/source"
)

// OpenFiles reads the files that a user named. Their includes may reach what lies under the current folder,
// if they do themselves, and otherwise what lies under their own.
func OpenFiles(paths []string) ([]*source.File, error) {
	var sources []*source.File
	for _, path := range paths {
		folder, file, err := confine(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		src, err := OpenSource(folder, file, filepath.ToSlash(path))
		if err != nil {
			return nil, err
		}
		sources = append(sources, src)
	}
	return sources, nil
}

// OpenSource reads text, or machine code if the name says so.
func OpenSource(folder fs.FS, file, name string) (*source.File, error) {
	if guestOfObject(name) != nil {
		return source.OpenObject(folder, file, name)
	}
	return source.Open(folder, file, name)
}

func confine(path string) (folder fs.FS, file string, err error) {
	path, err = realPath(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return nil, "", err
	}
	top, file := filepath.Split(path)
	if here, err := realPath("."); err == nil {
		if below, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(below) {
			top, file = here, below
		}
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, "", err
	}
	return root.FS(), filepath.ToSlash(file), nil
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}
