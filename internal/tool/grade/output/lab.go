package output

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
)

// KeptLab is the lab as it was when the class was graded, with its private part.
const KeptLab = "staff/lab"

// KeepLab writes a copy of the lab, unless it is there already: it may be the very lab in use.
// It returns what must go to make room.
func (f *Folder) KeepLab(files map[string][]byte) (obsolete []string, err error) {
	current := true
	for name, contents := range files {
		kept, err := os.ReadFile(filepath.Join(f.path, KeptLab, name))
		current = current && err == nil && bytes.Equal(kept, contents)
	}
	if current {
		return nil, nil
	}
	for name, contents := range files {
		if err := f.WriteBytes(path.Join(KeptLab, name), contents); err != nil {
			return nil, err
		}
	}
	return []string{KeptLab}, nil
}
