package cc

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"perf/internal/guest/m68k/gnu"
	"perf/internal/source"
	"perf/internal/sys/limits"
	"perf/internal/sys/safefile"
)

const (
	// mainFile is the source's name for the compiler, which a student's own name could confuse.
	mainFile = "source.c"

	// nesting is where in the workspace the source lies, so that "../x.h" stays inside.
	nesting = "1/2/3/4/5/6/7/8"
)

// workspace is a temporary folder with a copy of everything that the compiler may read.
type workspace struct {
	root, folder string
	main         *source.File
	files        []*file
	bytes        int
	log          *source.Log
}

type file struct {
	name   string // from the folder, as the compiler knows it
	source *source.File
	ours   bool
}

func newWorkspace(src *source.File, log *source.Log) (*workspace, error) {
	root, err := os.MkdirTemp("", "perf-cc-")
	if err != nil {
		return nil, err
	}
	w := &workspace{root: root, folder: filepath.Join(root, nesting), main: src, log: log}
	if err := w.add(&file{name: mainFile, source: src}); err != nil {
		w.remove()
		return nil, err
	}
	return w, nil
}

func (w *workspace) remove() { _ = safefile.RemoveAll(w.root) } // a leftover in the temporary folder harms nobody

func (w *workspace) add(f *file) error {
	w.files, w.bytes = append(w.files, f), w.bytes+len(f.source.Text)
	if w.bytes > limits.ExpandedBytes {
		return w.refuse(source.Errorf(source.Pos{Source: w.main},
			"the headers are over the limit of %d MiB", limits.ExpandedBytes>>20))
	}
	target := filepath.Join(w.folder, f.name)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	return os.WriteFile(target, []byte(plainSpaces(f.source, w.log)+"\n"), 0o600)
}

func (w *workspace) find(name string) *file {
	name = path.Clean(name)
	for _, f := range w.files {
		if f.name == name {
			return f
		}
	}
	return nil
}

// mention finds the line that names a file.
func (w *workspace) mention(name string) source.Pos {
	for _, f := range w.files {
		for i, line := range f.source.Lines() {
			if column := strings.Index(line, name); column >= 0 {
				return source.Pos{Source: f.source, Line: i + 1, Column: column + 1}
			}
		}
	}
	return source.Pos{Source: w.main}
}

func (w *workspace) lineMap() gnu.LineMap {
	lines := gnu.LineMap{Main: w.main, Files: map[string]*source.File{}}
	for _, f := range w.files {
		if !f.ours {
			lines.Files[f.name], lines.Files["./"+f.name] = f.source, f.source
		}
	}
	return lines
}
