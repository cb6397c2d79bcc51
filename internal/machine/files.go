package machine

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"perf/internal/asm"
	"perf/internal/limits"
)

// Files is what a guest's file services can reach: one folder to read, overlaid by what the run has written.
// Nothing here touches the disk's contents; whoever started the run may save Written afterwards.
type Files struct {
	Folder fs.FS // nil for an empty one

	written map[string]*[]byte
	size    int
	read    map[string]*[]byte
}

// OpenMode says what opening a file is for.
type OpenMode uint8

// The ways to open a file.
const (
	ForReading   OpenMode = iota
	ForWriting            // from empty
	ForAppending          // created if it is missing
	ForUpdating           // from its start; it must exist
)

// File is an open file. It needs no closing.
type File struct {
	Position int // may be set, to seek

	files    *Files
	data     *[]byte
	writable bool
}

var errFileLimit = &Stop{Status: Limit, Message: fmt.Sprintf("the program wrote more than the limit of %d MiB to files", limits.FileBytes>>20)}

func (f *Files) reset() { *f = Files{Folder: f.Folder} }

// Open opens a file by a name relative to the folder. An error is for the guest to report in its own way.
func (f *Files) Open(name string, mode OpenMode) (*File, error) {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if !fs.ValidPath(name) || name == "." || strings.Contains(name, ":") || len(f.written) >= limits.OpenFiles {
		return nil, fs.ErrPermission
	}
	data, err := f.contents(name)
	if err != nil && (mode == ForReading || mode == ForUpdating) {
		return nil, err
	}
	file := &File{files: f, data: data, writable: mode != ForReading}
	if file.writable && f.written[name] == nil {
		if f.written == nil {
			f.written = map[string]*[]byte{}
		}
		file.data = new(bytes.Clone(*data))
		f.written[name] = file.data
	}
	switch mode {
	case ForWriting:
		*file.data = nil
	case ForAppending:
		file.Position = file.Size()
	}
	return file, nil
}

func (f *Files) contents(name string) (*[]byte, error) {
	for _, known := range []map[string]*[]byte{f.written, f.read} {
		if known[name] != nil {
			return known[name], nil
		}
	}
	if f.Folder == nil {
		return new([]byte), fs.ErrNotExist
	}
	data, err := asm.ReadFile(f.Folder, name)
	if err == nil {
		if f.read == nil {
			f.read = map[string]*[]byte{}
		}
		f.read[name] = &data
	}
	return &data, err
}

// Written returns the files that the run has created or changed.
func (f *Files) Written() map[string][]byte {
	written := make(map[string][]byte, len(f.written))
	for name, data := range f.written {
		written[name] = *data
	}
	return written
}

// Size returns the file's length.
func (f *File) Size() int { return len(*f.data) }

func (f *File) Read(into []byte) (int, error) {
	if f.Position < 0 || f.Position >= f.Size() {
		return 0, io.EOF
	}
	n := copy(into, (*f.data)[f.Position:])
	f.Position += n
	return n, nil
}

// Write fails with a [Stop] at the limit on files, which the guest should pass on.
func (f *File) Write(data []byte) (int, error) {
	if !f.writable || f.Position < 0 {
		return 0, fs.ErrPermission
	}
	growth := max(0, f.Position+len(data)-f.Size())
	if f.files.size += growth; f.files.size > limits.FileBytes {
		return 0, errFileLimit
	}
	*f.data = append(*f.data, make([]byte, growth)...)
	f.Position += copy((*f.data)[f.Position:], data)
	return len(data), nil
}
