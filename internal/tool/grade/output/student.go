package output

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"perf/internal/result"
	"perf/reports"
)

func pageOf(s *result.Student) string { return path.Join(Feedback, s.Page+".html") }

// SourcesOf is the folder, within the results, that holds what was graded of a student's files.
func SourcesOf(s *result.Student) string { return path.Join(sources, s.Page) }

// FilesOf lists what the results hold about one student.
func FilesOf(s *result.Student) []string {
	if s.Page == "" {
		return nil
	}
	return []string{pageOf(s), SourcesOf(s)}
}

// A page's top depends on the class and on people, so it is written last, and again at every rerun.
// What the run showed lies below this line, and is carried over.
const detailsMark = "<!-- the run -->\n"

// WriteRun saves a page's details, as reports.Details made them, and the student's sources.
func (f *Folder) WriteRun(s *result.Student, details []byte, used map[string][]byte) error {
	if err := f.WriteBytes(pageOf(s), append([]byte(detailsMark), details...)); err != nil {
		return err
	}
	var written []string
	for _, name := range slices.Sorted(maps.Keys(used)) {
		safe := SafePath(name)
		clashes := func(other string) bool {
			a, b := strings.ToLower(other)+"/", strings.ToLower(safe)+"/"
			return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
		}
		if slices.ContainsFunc(written, clashes) {
			continue
		}
		if err := f.WriteBytes(path.Join(SourcesOf(s), safe), used[name]); err != nil {
			return err
		}
		written = append(written, safe)
	}
	return nil
}

func (f *Folder) writePage(setup *result.Setup, s *result.Student) error {
	old, err := f.read(pageOf(s))
	if err != nil {
		return err
	}
	_, details, _ := bytes.Cut(old, []byte(detailsMark))
	if s.Submission == nil {
		details = nil
	}
	return f.Write(pageOf(s), func(w io.Writer) error {
		err := reports.Feedback(w, setup, s)
		_, markErr := io.WriteString(w, detailsMark)
		_, detailsErr := w.Write(details)
		return errors.Join(err, markErr, detailsErr)
	})
}

// SameSources reports whether what has just been graded for one student is, but for its names, what was graded before for another.
func (f *Folder) SameSources(was, now *result.Student) bool {
	before := contentsOf(filepath.Join(f.path, SourcesOf(was)))
	return len(before) > 0 && slices.Equal(before, contentsOf(filepath.Join(f.stage, SourcesOf(now))))
}

func contentsOf(folder string) (texts []string) {
	files := os.DirFS(folder)
	_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
		if text, err := fs.ReadFile(files, name); err == nil { // what cannot be read matches nothing
			texts = append(texts, string(text))
		}
		return nil
	})
	slices.Sort(texts)
	return texts
}
