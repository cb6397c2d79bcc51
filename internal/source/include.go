package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"perf/internal/sys/limits"
)

// Open reads the source at file in folder, under the given name. Its includes stay inside folder.
func Open(folder fs.FS, file, name string) (*File, error) {
	data, err := ReadFile(folder, file)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	source, err := Decode(name, data)
	if err != nil {
		return nil, err
	}
	source.folder, source.path = folder, file
	return source, nil
}

// Include opens the source that s names in an include directive.
func (s *File) Include(name string) (*File, error) {
	if s.kit != nil {
		return s.kit.include(s, name)
	}
	return s.openBeside(name)
}

func (s *File) openBeside(name string) (*File, error) {
	file, err := s.resolve(name)
	if err != nil {
		return nil, err
	}
	shown := path.Join(path.Dir(slashed(s.Name)), path.Dir(slashed(name)), path.Base(file))
	included, err := Open(s.folder, file, shown)
	if err != nil {
		return nil, err
	}
	included.Library = s.Library
	return included, nil
}

// ReadBeside returns the bytes of the file that s names, as .incbin wants them, and its path in the folder.
func (s *File) ReadBeside(name string) (data []byte, file string, err error) {
	file, err = s.resolve(name)
	if err != nil {
		return nil, "", err
	}
	data, err = ReadFile(s.folder, file)
	return data, file, err
}

func (s *File) resolve(name string) (string, error) {
	wanted := path.Join(path.Dir(s.path), slashed(name))
	if s.folder == nil || path.IsAbs(slashed(name)) || !fs.ValidPath(wanted) {
		return "", fmt.Errorf("%q lies outside the program's folder", name)
	}
	found, ok := Find(s.folder, wanted)
	if !ok {
		return "", fmt.Errorf("there is no file %q beside %s", name, s.Name)
	}
	return found, nil
}

// Find looks for a path in any letter case, as Windows would, and returns it with as much as exists spelt as it is saved.
func Find(folder fs.FS, wanted string) (found string, exists bool) {
	found, exists = ".", true
	for element := range strings.SplitSeq(wanted, "/") {
		if exists {
			element, exists = findIgnoringCase(folder, found, element)
		}
		found = path.Join(found, element)
	}
	return found, exists
}

// findIgnoringCase goes by the folder's listing. Asking for the name itself would succeed on Windows and macOS
// in any letter case, and results would then spell the file differently there.
func findIgnoringCase(folder fs.FS, directory, name string) (string, bool) {
	entries, err := fs.ReadDir(folder, directory)
	if err != nil { // a folder may be open to those who know a name in it
		_, err = fs.Stat(folder, path.Join(directory, name))
		return name, err == nil
	}
	i := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	if i < 0 {
		i = slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return strings.EqualFold(entry.Name(), name) })
	}
	if i < 0 {
		return name, false
	}
	return entries[i].Name(), true
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// ReadFile reads a regular file that is within the limit on sources.
func ReadFile(folder fs.FS, file string) ([]byte, error) {
	info, err := fs.Stat(folder, file)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathError.Err // the caller knows a better name for it
	}
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is a folder or a device, not a file")
	}
	opened, err := folder.Open(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	data, err := io.ReadAll(io.LimitReader(opened, limits.SourceBytes+1))
	if len(data) > limits.SourceBytes {
		return nil, fmt.Errorf("it is over the limit of %d MiB for a source file", limits.SourceBytes>>20)
	}
	return data, err
}

// OpenObject reads a file of machine code, for a guest that can load one. Its Text is its bytes, and it has no lines.
func OpenObject(folder fs.FS, file, name string) (*File, error) {
	data, err := ReadFile(folder, file)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return &File{Name: name, Text: string(data), Object: true, folder: folder, path: file}, nil
}
