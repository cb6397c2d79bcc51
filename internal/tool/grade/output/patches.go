package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"perf/internal/source"
)

// Patches are the staff's corrected copies, which lie in a folder for each student and each submission of theirs.
type Patches struct {
	*Folder
	New map[string][]string // files that were named for this run, by student
}

// Of returns those for a submission, after keeping any new ones.
func (p Patches) Of(id, hash string) (files map[string][]byte, doubt string, err error) {
	own := path.Join(patched, Stem(id))
	folder := path.Join(own, fmt.Sprintf("%.10s", hash))
	files = map[string][]byte{}
	keep := func(file string) (err error) {
		if files[filepath.Base(file)], err = source.ReadFile(os.DirFS(filepath.Dir(file)), filepath.Base(file)); err != nil {
			return fmt.Errorf("cannot read the patch %s: %w", file, err)
		}
		return nil
	}
	kept, err := os.ReadDir(filepath.Join(p.path, folder))
	if errors.Is(err, fs.ErrNotExist) {
		if others, _ := os.ReadDir(filepath.Join(p.path, own)); len(others) > 0 && p.New[id] == nil {
			doubt = "the file has changed since it was patched, so the patch is not used"
		}
		err = nil
	}
	for _, entry := range kept {
		if !strings.HasPrefix(entry.Name(), ".") {
			err = errors.Join(err, keep(filepath.Join(p.path, folder, entry.Name())))
		}
	}
	for _, file := range p.New[id] {
		err = errors.Join(err, keep(file), p.WriteBytes(path.Join(folder, filepath.Base(file)), files[filepath.Base(file)]))
	}
	return files, doubt, err
}
